# Slovak. The senses are those of en.yaml.
glue: môj, moje, moja, mojich, náš, naše, našich, celý, celom, celé
subject: som, sme, si, ste, ja, my
verb: je, sú, bol, bola, bolo, boli, mal, mala, mali, malo, mám, máme, má, majú, išlo, tvorí, tvoril*
in: v, vo, za, na, pre, počas, u, z, zo, s, so, pri, o, k, cez, od
filler: sa, mi, nám, prosím, ďakujem, ahoj, povedz, asi, približne, všetk*, to, tam, ešte, už, len, teraz, ako, dokopy, mať, urobil*, zabral*, venoval*, priniesl*, priniesol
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
ordinal 1: prvý, prvom, prvého, prvá
ordinal 2: druhý, druhom, druhého, druhá
ordinal 3: tretí, treťom, tretieho
ordinal 4: štvrtý, štvrtom, štvrtého
number 2: dva, dve, dvoch, dvoma
number 3: tri, traja, troch, tromi
number 4: štyri
number 5: päť, piatich
count: koľko, počet, koľkých
often: koľkokrát, ako často
how_much: koľko
operation sum: súčet, celkov*
together: spolu, celkom, celkovo, dokopy
operation average: priemer*
distinct: rôzn*, unikátn*
show: ukáž, zobraz, vypíš, zoznam, daj
which: ktor*, aký, aká, aké, akí, akom, akú, čo, čom
who: kto, komu, koho
when: kedy
where: kde
rows: záznam*, riadk*, položk*, položiek
by: podľa, po, pre každ*, každ*, jednotliv*
per: na
every day: denne, denn*
every week: týždenn*
every month: mesačn*
every year: ročn*
share: podiel, percent*, %
most highest: najviac, top, najlepš*, najsilnejš*
most lowest: najmenej, najhorš*, najslabš*
largest highest: najväčš*, najvyšš*, maximáln*
largest lowest: najmenš*, najnižš*, minimáln*
longest highest: najdlhš*
longest lowest: najkratš*
dearest highest: najdrahš*
commonest highest: najčastejš*
latest highest: naposledy, posledn*
versus: oproti, voči, verzus, v porovnaní s, v porovnaní so
compare: porovn*, rozdiel
change: zmen*
more >: viac, dlhš*, väčš*, vyšš*
more <: menej, kratš*, menš*, nižš*
relation >: nad
relation <: pod
relation >=: aspoň
not: nie
except: bez, okrem, mimo
also always: a, a čo, a čo tak
that: toho, nich
truths: pravd*, fakt*
commitments: záväz*
topic: pravidl*
conflicts: konflikt*
refuse future: bude, budem, budeme, predpovedz, odhadni
refuse reason: prečo
refuse change: vymaž, zmaž, pridaj, uprav, pošli, napíš
negating: ne
endings: a, e, i, u, y, o, om, ov, ou, ovi, och, ami, ach, mi, ie, ia, iu, ii, ím, ých, é, ej
stems: a, e, o, y, i, ie, ia, ý, é
