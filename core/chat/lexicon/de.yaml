# German. The senses are those of en.yaml.
glue: der, die, das, den, dem, des, ein, eine, einen, einem, einer, mein*, unser*, ganzen
subject: ich, wir, du, man
verb: ist, sind, war, waren, habe, hab, haben, hat, hatte, hatten, wurde, wurden, gab, gibt, ging, gingen
in: im, in, am, an, für, bei, beim, auf, mit, aus, zu, zum, zur, während, von, vom
filler: bitte, danke, mir, uns, es, sich, denn, eigentlich, etwa, ungefähr, alle, alles, nur, noch, schon, gemacht, wie, mal
and: und
or: oder
than: als
this: dies*, aktuell*
last: letzt*, vergangen*
previous: vorig*, vorherig*
next: nächst*, kommend*
same: gleich*, selben
ago_first: vor
earlier: davor, zuvor
before: vor
after: nach
since: seit, ab
from: von, vom
until: bis
between: zwischen
so_far: bisher, bis jetzt, bis heute
start: anfang
end: ende
unit month: monat*
unit quarter: quartal*
unit half: halbjahr
unit year: jahres
unit weekday: wochentag
prior month: vormonat
prior year: vorjahr
prior week: vorwoche
month 1: jänner
weekdays 6 7: wochenende*
ordinal 1: erste*
ordinal 2: zweite*
ordinal 3: dritte*
ordinal 4: vierte*
number 2: zwei
number 3: drei
number 4: vier
number 5: fünf
count: wie viele, wieviele, anzahl
often: wie oft
how_much: wie viel, wieviel, wie hoch
operation sum: summe, gesamt*
together: insgesamt, zusammen
operation average: durchschnitt*, schnitt
distinct: verschieden*, unterschiedlich*
show: zeig*, liste
which: welch*, was, wofür
who: wer, wem, wen
when: wann
where: wo
rows: eintrag, einträge*, zeile*
by: nach, je, jede*
per: pro
every day: täglich*
every week: wöchentlich*
every month: monatlich*
every year: jährlich*
share: anteil, prozent, %
most highest: meiste*, top, beste*
most lowest: wenigste*, schlechteste*
largest highest: größte*, höchste*
largest lowest: kleinste*, niedrigste*
largest highest duration length distance: längste*
largest lowest duration length distance: kürzeste*
largest highest price cost money: teuerste*
commonest highest: häufigste*
latest highest: zuletzt, letzt*
versus: gegenüber, im vergleich zu, im vergleich zum, verglichen mit
compare: vergleich*, unterschied
more >: mehr, länger, größer, höher
more <: weniger, kürzer, kleiner, niedriger
relation >: über
relation <: unter
relation >=: mindestens
relation <=: höchstens
not: nicht, kein*
except: ohne, außer
follows: und, was ist mit
that: davon
topic: regel*
conflicts: konflikt*
refuse future: wird, werde, prognose
refuse reason: warum, wieso
refuse change: lösch*, ändere, schreib*, schick*
negating: un
endings: e, en, n, er, s, es
stems: e, en, n
