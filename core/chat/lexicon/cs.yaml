# Czech. The senses are those of en.yaml.
glue: můj, moje, mých, mé, náš, naše, našich, celý, celém, celé
subject: jsem, jsme, jsi, jste, já, my
verb: je, jsou, byl, byla, bylo, byly, byli, měl, měla, měli, mělo, mám, máme, má, mají, šlo, tvoří, tvořil*
in: v, ve, za, na, pro, během, u, z, ze, s, při, o, k, přes, od
filler: se, si, mi, nám, prosím, děkuji, díky, ahoj, řekni, asi, přibližně, všech*, vše, to, tam, ještě, už, jen, teď, jak, udělal*, zabral*, věnoval*, přinesl*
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
ordinal 1: první, prvním, prvního
ordinal 2: druhý, druhé, druhém, druhého
ordinal 3: třetí, třetím, třetího
ordinal 4: čtvrtý, čtvrté, čtvrtém, čtvrtého
number 2: dva, dvě, dvou, dvěma
number 3: tři, třech, tří, třemi
number 4: čtyři
number 5: pět, pěti
currency CZK: korun
count: kolik, počet, kolika
often: kolikrát, jak často
how_much: kolik
operation sum: součet, celkov*
together: celkem, dohromady
operation average: průměr*
distinct: různ*, unikátn*
show: ukaž, zobraz, vypiš, seznam, dej
which: kter*, jaký, jaká, jaké, jací, jakém, jakou, co, čem
who: kdo, komu, koho
when: kdy
where: kde
rows: záznam*, řádk*, položk*, položek
by: podle, dle, po, každ*, jednotliv*
per: na
every day: denně, denn*
every week: týdenn*, týdně
every month: měsíčn*
every year: ročn*
share: podíl, procent*, %
most highest: nejvíc*, top, nejlepš*, nejsilnějš*
most lowest: nejméně, nejmíň, nejhorš*, nejslabš*
largest highest: největš*, nejvyšš*, maximáln*
largest lowest: nejmenš*, nejnižš*, minimáln*
longest highest: nejdelš*
longest lowest: nejkratš*
dearest highest: nejdražš*
commonest highest: nejčastěj*
latest highest: naposledy, posledn*
versus: oproti, proti, vůči, ve srovnání s, v porovnání s
compare: porovn*, srovn*, rozdíl
change: změn*
more >: více, víc, delš*, větš*, vyšš*
more <: méně, míň, kratš*, menš*, nižš*
relation >: nad, přes
relation <: pod
relation >=: alespoň, aspoň
not: ne
except: bez, kromě, mimo
also always: a, a co, a co třeba
that: toho, nich
truths: pravd*, fakt*
commitments: závaz*
topic: pravidl*
conflicts: konflikt*
refuse future: bude, budu, budeme, předpověz, odhadni
refuse reason: proč
refuse change: smaž, vymaž, přidej, uprav, pošli, napiš
negating: ne
endings: a, e, i, u, y, o, em, ou, ovi, ech, ami, ach, ích, mi, ím, ých, ém
stems: a, e, o, y, i, í, ý, é
