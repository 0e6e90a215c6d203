# Czech. The senses are those of en.yaml.
glue: můj, moje, mých, mé, náš, naše, našich, celý, celém, celé
subject: jsem, jsme, jsi, jste, já, my, mě, mne, mně, ty
verb: je, jsou, byl, byla, bylo, byly, byli, měl, měla, měli, mělo, mám, máme, má, mají, šlo, tvoří, tvořil*
in: v, ve, za, na, pro, během, u, z, ze, s, při, o, k, přes, od
filler: >
  se, si, mi, nám, prosím, děkuji, díky, ahoj, řekni, asi, přibližně, všech*, vše, to, tam, ještě, už, jen,
  teď, jak, udělal*, zabral*, věnoval*, přinesl*, potřebuji, potřebuju, potřeboval*, chci, chtěl*, bych, bys,
  by, vědět, víš, můžeš, můžete, mohl, mohla, říct, říci, řekněte, zjisti, zjistit, zajímá, zajímalo, podívej,
  vidět, přehled, souhrn, vlastně, přesně, zhruba, cca, tak, tedy, teda, dobře, dobrý den, čau, děkuju, dík,
  prosím tě, prosím vás, vůbec, pouze, jenom, tady, ten, ta, vyšlo, vyšly, padlo, dal, dala, dali, vyřídil*,
  rozvezl*, dovezl*, doručil*, zaznamenan*, evidovan*, hodně, dělá, činí, činil*, představuj*, připad*, období
thing: účet, účtu, tabulk*, tabulce, výkaz*, datech
any: nějak*, něco
mentions: ohledně, týká, týkají*, zmiňuj*, obsahuj*
and: a, i
or: nebo, či
than: než
this: tento, tomto, toto, tohoto, tenhle, aktuáln*, letošn*
last: minul*, loňsk*
past: posledn*, uplynul*
previous: předchoz*, předešl*, předcházejíc*
next: příšt*, následujíc*
same: stejn*
ago_first: před
earlier: předtím, dříve
before: před
after: po
since: od
from: od
until: do, až
between: mezi
so_far: dosud, zatím, doposud
start: začátku
end: konce
unit day: dni, dne, dnech, dní, dnem
unit week: týdn*
unit month: měsíc*
unit quarter: čtvrtlet*, kvartál*
unit half: pololet*
unit year: roce, roku, rokem, letech
unit weekday: den v týdnu, dne v týdnu
this_year: letos
last_year: loni, vloni
weekdays 6 7: víkend*
weekdays 1 2 3 4 5: pracovní dny, pracovních dnech, všední dny, všedních dnech
ordinal 1: první, prvním, prvního
ordinal 2: druhý, druhé, druhém, druhého
ordinal 3: třetí, třetím, třetího
ordinal 4: čtvrtý, čtvrté, čtvrtém, čtvrtého
number 2: dva, dvě, dvou, dvěma
number 3: tři, třech, tří, třemi
number 4: čtyři
number 5: pět, pěti
number 6: šest, šesti
number 10: deset, deseti
clock 60: minut, minuty
currency CZK: korun
currency GBP: liber
count: kolik, počet, kolika
often: kolikrát, jak často
times: krát
how_much: kolik
operation sum: součet, celkov*, spočítej, sečti, vypočítej
together: celkem, dohromady
operation average: průměr*
operation median: medián*
distinct: různ*, unikátn*
show: ukaž, zobraz, vypiš, seznam, dej, ukažte, zobrazte, ukázat, zobrazit, vypsat
which: kter*, jaký, jaká, jaké, jací, jakém, jakou, co, čem, na čem, za co, na co
what_on: na čem, za co, na co
who: kdo, komu, koho
when: kdy
where: kde
rows: záznam*, řádk*, položk*, položek
by: podle, dle, po, každ*, jednotliv*
per: na
split: rozepiš, rozděl, rozpis, rozdělen*, zvlášť
every day: denně, denn*
every week: týdenn*, týdně
every month: měsíčn*
every year: ročn*
share: podíl, procent*, %
most highest: >
  nejvíc*, top, nejlepš*, nejsilnějš*, nejrušnějš*, nejvytíženějš*, nejprodávanějš*, nejúspěšnějš*,
  nejproduktivnějš*, nejlépe, nejlíp
most lowest: nejméně, nejmíň, nejhorš*, nejslabš*
largest highest: největš*, nejvyšš*, maximáln*
largest lowest: nejmenš*, nejnižš*, minimáln*
largest highest duration length distance: nejdelš*
largest lowest duration length distance: nejkratš*
largest highest price cost money: nejdražš*
largest lowest price cost money: nejlevnějš*
commonest highest: nejčastěj*
latest highest: naposledy, posledn*
sorted highest: seřaď, seřazen*, žebříček, pořadí
versus: oproti, proti, vůči, ve srovnání s, v porovnání s
compare: porovn*, srovn*, rozdíl
change: změn*
trend highest: vzrostl*, narostl*, stoupl*, nárůst
trend lowest: klesl*, pokles*
more >: více, víc, delš*, větš*, vyšš*
more <: méně, míň, kratš*, menš*, nižš*
relation >: nad, přes
relation <: pod
relation >=: alespoň, aspoň
not: ne
except: bez, kromě, mimo, vynech, nepočítej, s výjimkou, vyjma
follows: a, a co, a co třeba
that: toho, nich
truths: pravd*, fakt*
commitments: závaz*
decided: rozhodl*, rozhodnut*, dohodl*
standing current: platné, platí
standing stale: zastaral*
standing deprecated: neplatn*
topic: pravidl*
conflicts: konflikt*, rozpor*
refuse future: bude, budu, budeme, předpověz, odhadni
refuse reason: proč
refuse change: smaž, vymaž, přidej, uprav, pošli, napiš, odstraň, zapiš, změň, oprav, vytvoř, přejmenuj
negating: ne
endings: a, e, i, u, y, o, em, ou, ovi, ech, ami, ach, ích, mi, ím, ých, ém
stems: a, e, o, y, i, í, ý, é
