# Slovak. The senses are those of en.yaml.
glue: môj, moje, moja, mojich, náš, naše, našich, celý, celom, celé
subject: som, sme, si, ste, ja, my, mne, ma, ty
verb: je, sú, bol, bola, bolo, boli, mal, mala, mali, malo, mám, máme, má, majú, išlo, tvorí, tvoril*
in: v, vo, za, na, pre, počas, u, z, zo, s, so, pri, o, k, cez, od
filler: >
  sa, mi, nám, prosím, ďakujem, ahoj, povedz, asi, približne, všetk*, to, tam, ešte, už, len, teraz, ako,
  dokopy, mať, urobil*, zabral*, venoval*, priniesl*, priniesol, potrebujem, potreboval*, chcem, chcel*, by,
  vedieť, vieš, viete, môžeš, môžete, mohol, mohla, povedať, povedzte, zisti, zistiť, zaujíma*, pozri, vidieť,
  prehľad, súhrn, vlastne, presne, zhruba, cca, tak, teda, dobre, dobrý deň, čau, vďaka, dík, prosím ťa,
  prosím vás, vôbec, iba, tu, ten, tá, tie, spravil*, vyšlo, vyšli, padlo, dal, dala, dali, vybavil*,
  rozviezol, doviezol, doručil*, zaznamenan*, evidovan*, veľa, robí, činí, predstavuj*, pripad*, období,
  obdobie
thing: účet, účtu, účte, tabuľk*, výkaz*, dátach
any: nejak*, niečo
mentions: ohľadom, ohľadne, týka*, spomína*, obsahuj*
and: a, aj, i
or: alebo, či
than: ako, než
this: tento, tomto, toto, tohto, aktuáln*
last: minul*, vlaňajš*
past: posledn*, uplynul*
previous: predchádzajúc*, predošl*
next: budúc*, nasledujúc*
same: rovnak*
ago_first: pred
earlier: predtým, skôr
before: pred
after: po
since: od
from: od
until: do, až
between: medzi
so_far: doteraz, zatiaľ, dosiaľ
start: začiatku
end: konca
unit day: dni, dňa, dňoch, dní, dňom
unit week: týždň*
unit month: mesiac*
unit quarter: štvrťrok*, kvartál*
unit half: polrok*
unit year: roku, roka, roko*
unit weekday: deň v týždni, dňa v týždni
last_year: vlani
weekdays 6 7: víkend*
weekdays 1 2 3 4 5: pracovné dni, pracovných dňoch, cez týždeň
ordinal 1: prvý, prvom, prvého, prvá
ordinal 2: druhý, druhom, druhého, druhá
ordinal 3: tretí, treťom, tretieho
ordinal 4: štvrtý, štvrtom, štvrtého
number 2: dva, dve, dvoch, dvoma
number 3: tri, traja, troch, tromi
number 4: štyri
number 5: päť, piatich
number 6: šesť, šiestich
number 10: desať, desiatich
clock 60: minút, minúty
currency EUR: eur, eurá, eurách
count: koľko, počet, koľkých
often: koľkokrát, ako často
times: krát
how_much: koľko
operation sum: súčet, celkov*, spočítaj, sčítaj, zrátaj, vypočítaj
together: spolu, celkom, celkovo, dokopy
operation average: priemer*
operation median: medián*
distinct: rôzn*, unikátn*
show: ukáž, zobraz, vypíš, zoznam, daj, ukážte, zobrazte, ukázať, zobraziť, vypísať
which: ktor*, aký, aká, aké, akí, akom, akú, čo, čom, na čom, za čo, na čo
what_on: na čom, za čo, na čo
who: kto, komu, koho
when: kedy
where: kde
rows: záznam*, riadk*, položk*, položiek
by: podľa, po, pre každ*, každ*, jednotliv*
per: na
split: rozpíš, rozdeľ, rozpis, rozdelen*, zvlášť, osobitne
every day: denne, denn*
every week: týždenn*
every month: mesačn*, po mesiacoch, vývoj v čase
every year: ročn*
share: podiel, percent*, %
most highest: >
  najviac, top, najlepš*, najsilnejš*, najrušnejš*, najvyťaženejš*, najpredávanejš*, najúspešnejš*,
  najproduktívnejš*
most lowest: najmenej, najhorš*, najslabš*
largest highest: najväčš*, najvyšš*, maximáln*
largest lowest: najmenš*, najnižš*, minimáln*
largest highest duration length distance: najdlhš*
largest lowest duration length distance: najkratš*
largest highest price cost money: najdrahš*
largest lowest price cost money: najlacnejš*
commonest highest: najčastejš*
latest highest: naposledy, posledn*
sorted highest: zoraď, zoraden*, rebríček, poradie
versus: oproti, voči, verzus, v porovnaní s, v porovnaní so
compare: porovn*, rozdiel
change: zmen*
trend highest: narástl*, vzrástl*, stúpl*, nárast
trend lowest: klesl*, pokles*
more >: viac, dlhš*, väčš*, vyšš*
more <: menej, kratš*, menš*, nižš*
relation >: nad
relation <: pod
relation >=: aspoň
not: nie
except: bez, okrem, mimo, vynechaj, nepočítaj, nerátaj, s výnimkou
follows: a, a čo, a čo tak
that: toho, nich
truths: pravd*, fakt*
commitments: záväz*
decided: rozhodl*, rozhodnut*, dohodl*
standing current: platia, platné
standing stale: zastaran*
standing deprecated: neplatn*
topic: pravidl*
conflicts: konflikt*, rozpor*
refuse future: bude, budem, budeme, predpovedz, odhadni
refuse reason: prečo
refuse change: vymaž, zmaž, pridaj, uprav, pošli, napíš, odstráň, zapíš, zmeň, oprav, vytvor, premenuj
negating: ne
endings: a, e, i, u, y, o, om, ov, ou, ovi, och, ami, ach, mi, ie, ia, iu, ii, ím, ých, é, ej
stems: a, e, o, y, i, ie, ia, ý, é
