# Spanish. The senses are those of en.yaml.
glue: el, la, los, las, de, del, mi, mis, nuestr*, un, una
subject: yo, nosotros
verb: es, son, fue, fueron, he, hemos, ha, hay, hubo, tuve, tuvimos, tuvo, tiene, tengo, tenemos
in: en, para, durante, con, a, al
filler: por favor, gracias, hola, dime, dame, me, se, todo, todos, todas, trabaj*, registr*
and: "y"
or: o
than: que, de
this: este, esta
last: último, última
last_after: pasado, pasada, anterior
past: últimos, últimas
since: desde
from: desde, de
until: hasta, a
between: entre
unit year: ano, anos
ordinal 1: primer, primero
ordinal 2: segundo
ordinal 3: tercer, tercero
ordinal 4: cuarto
count: cuántos, cuántas, número de
how_much: cuánto, cuánta
together: en total
operation average: promedio, media
show: muestra, muéstrame
which: qué, cuál, cuáles
who: quién
rows: registros, entradas, filas
by: por, según, cada
share: porcentaje
most highest: más, mayor, mejor, mejores
most lowest: menos, menor, peor
versus: frente a, comparado con
compare: compara, comparar, diferencia
more >: más
more <: menos
not: "no"
except: sin, excepto, salvo
follows: "y"
refuse reason: por qué
refuse change: borra, elimina, añade, cambia
endings: s, es
stems: s, es
