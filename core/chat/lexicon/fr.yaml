# French. The senses are those of en.yaml.
glue: le, la, les, l, de, d, du, des, mon, ma, mes, notre, nos, un, une
subject: je, j, nous, "on", il
verb: est, sont, ai, a, avons, ont, était, étaient, été, est ce que, y a t il, eu
in: en, pour, sur, dans, pendant, au, à, chez, avec
filler: s'il te plaît, s'il vous plaît, merci, bonjour, donne, moi, tout, tous, toutes, travaill*, passé, passées, fait
and: et
or: ou
than: que, de
this: ce, cet, cette
last_after: dernier, dernière, passé, passée, précédent, précédente
since: depuis
from: de, du
until: jusqu'à, jusqu'au, au, à
between: entre
unit year: année, années
ordinal 1: premier, première
ordinal 2: deuxième
ordinal 3: troisième
ordinal 4: quatrième
count: combien de, combien d, nombre de, nombre d
how_much: combien
together: au total, en tout
operation average: moyenne, moyen
show: montre, affiche
which: quel, quelle, quels, quelles
who: qui
rows: entrées, lignes
by: par, chaque
share: pourcentage, part
most highest: le plus, meilleur*
most lowest: le moins, pire
versus: par rapport à, par rapport au, contre
compare: compare, comparer, différence
more >: plus
more <: moins
except: sans, sauf, hors
follows: et
refuse reason: pourquoi
refuse change: supprime, efface, ajoute, modifie
endings: s
stems: s
