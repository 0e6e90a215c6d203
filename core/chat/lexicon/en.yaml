# A sense and any value of it, then the phrases that have it. A phrase may have several senses.
# The senses are those of linking/senses.py. Month, weekday and unit names come from Babel.
# `*` ends a stem. Leave synonyms and idioms to the model: list only what every table needs.

# Words that change nothing.
glue: the, a, an, of, my, our, s, your, his, her, their, its, calendar, whole, entire, full
of: of
one: a, an
only: only, just, mean, meant
with: with, having
"on": "on"
mine: my, our
it: it, its, they, their, that, those, them, there
subject: i, we, you, he, she, they, u, ive, weve, im, i'm, i'd
verb: >
  is, are, was, were, be, been, being, went, go, goes, gone, came, come, comes, do, does, did, has, have, had,
  having, ve, m, re, d, ll, am, got, get, gets, gotten, getting
copula: is, are, was, were, be, been
in: >
  in, during, for, on, within, at, over, throughout, into, from, to, with, under, towards, by, through, among,
  across, amongst, out of, associated with, linked to, corresponding to, belong to, belongs to, belonging to,
  back in
during: in, back in, during, since, until, till, through, before, after, between, last, this, of, from, to
all: all, every, everyone, everybody
polite: please, pls, plz, hey, hi, ok, okay, can, could, would, now, just, kindly, i want to, i need to, i'd like to
whole: whole, full, complete, entire, calendar
called: named, called, titled, labelled, labeled, marked, marked as, listed as, classified as, set to
kind: kind, kinds, type, types, sort, sorts
thing: >
  data, dataset, data set, database, table, file, sheet, spreadsheet, csv, export, column, field, numbers,
  figure, figures, result, results, value, values, info, information, detail, details, name, names, amount, list, level, basis, wise
filler: >
  please, pls, plz, thanks, thank you, many thanks, thx, cheers, hey, hi, hello, good morning, ok, okay, so, well,
  um, hmm, ugh, oh, yeah, btw, lol, sorry, kindly, just, quickly, quick question, quick one, by the way, roughly,
  approximately, approx, about, around, exactly, actually, really, effective, even, again, then, simply, very, inclusive,
  there, here, that, this, these, those, it, them, him, me, us, myself, mine, ours, can, could, would, do you, tell,
  give, gives, gimme, let, know, want, need, like, see, check, look, look up, find, find out, work out, calculate, compute,
  determine, provide, return, report, retrieve, select, identify, remind, wondering, curious, i'd, if, whether, as,
  up, out, down, all, any, anything, anyone, anybody, someone, somebody, something, some, stuff, things, everything, everywhere, everyone,
  everybody, doing, done, make, makes, making, made, put, take, took, taken, takes, taking, take up, took up,
  end up, ended up, currently, current, now, right now, at the moment, still, already, yet, also, too, only, but,
  alone, happen, happened, occurred, recorded, logged, tracked, listed, account for, accounts for, accounted for,
  make up, made up, makes up, represent, represents, contribute, contributed, amount to, come to, came to, comes to,
  where, whose, how, one, ones, worth, use, uses, used, using, via, generate, generated, bring, brought, brings,
  in terms of, terms, own, based on, according to, exist, exists, appear, appears, when, times, much, at all, both, either,
  corresponding, respective, present, available, given, each other, across the board, i meant, i mean
dash: "-, –, —, ~, 〜"
stop: "., ?, !, ;, :"
and: and, &, +, plus, as well as, along with, together with, and then, and also
than: than, then

# Dates.
this: this, current, present
last: last, final
past: past, trailing, rolling
recent: recent, most recent, latest
previous: previous, prior, preceding, prev
next: next, coming, following, upcoming
same: same, equivalent, same for, same thing
ago: ago, back
earlier: earlier, before, before that, before it, prior, previously
before: before, prior to, earlier than
after: after, later than
later: after, after that, later
since: since, starting, starting from, starting in, as of, on or after, on and after, no earlier than, not before
from: from
onwards: onwards, onward, and later, or later, or after
up_to: or before, and earlier, or earlier
until: >
  until, till, til, up to, up until, through, thru, up to and including, through to, through and including,
  to and including, on or before, on and before, no later than, not after
to: to
between: between
so_far: so far, to date, thus far, until now, till now, up to now, to now, until today, to today, as of now
all_time: all time, ever, of all time, lifetime, to this day
start: start, beginning
week_from: >
  week starting, week beginning, week commencing, week starting on, week beginning on, week starting from,
  week that starts, week that started, week that began, w/c
week_to: week ending, week ended, week ending on, week that ended, w/e
fortnight: fortnight
end: end
to_date year: ytd
to_date quarter: qtd
to_date month: mtd
unit year: yr, yrs
unit month: mo, mth, mnth
unit week: wk, wks
unit quarter: qtr
unit half: half
unit day: working day, work day, workday
unit hour: what time of day, what time of the day, hour of the day, hour of day, time of day, time of the day
unit weekday: weekday, day of the week, day of week, days of the week
span: period, time, point
prefix quarter: q
prefix half: h
prefix week: w, cw, kw, wk
weekdays 6 7: weekend, weekends
weekdays 1 2 3 4 5: weekday, weekdays, workdays, working days, business days, during the week
month 9: sept
offset -2: day before yesterday
th: st, nd, rd, th
ordinal 1: first
ordinal 2: second
ordinal 3: third
ordinal 4: fourth
ordinal 5: fifth
number 1: one, once
number 2: two, couple, twice
number 3: three
number 4: four
number 5: five
number 6: six
number 7: seven
number 8: eight
number 9: nine
number 10: ten
number 11: eleven
number 12: twelve
number 15: fifteen
number 20: twenty
number 30: thirty
number 50: fifty
number 0: zero
scale 100: hundred
scale 1000: k, thousand, grand
scale 1000000: million
scale 1000000000: billion
clock 1: h, hr, hrs, hour, hours
clock 60: mins, min, minute, minutes
clock 3600: sec, secs, seconds
meridiem 0: am, a m
meridiem 12: pm, p m
time 12: noon, midday
time 0: midnight
hours 5 12: morning, mornings
hours 12 18: afternoon, afternoons
hours 18 22: evening, evenings
hours 22 5: night, nights, overnight
physical weight 1: g, gram, grams
physical weight 1000: kg, kgs, kilo, kilos, kilogram, kilograms
physical weight 453.592: lb, lbs
physical distance 0.001: mm, millimetres, millimeters
physical distance 0.01: cm, centimetres, centimeters
physical distance 1: m, metres, meters
physical distance 0.3048: ft, feet
physical distance 1000: km, kilometres, kilometers
physical distance 1609.344: mi, mile, miles
currency EUR: €, eur, euro, euros
currency USD: $, usd, dollar, dollars, bucks
currency GBP: £, gbp, pounds, quid
currency JPY: ¥, jpy, yen
currency CZK: czk, kc, crowns
currency CHF: chf, francs

# What to work out.
count: how many, number of, numbers of, count, count of, count the number of, no of, num, nr of, many, number, headcount
often: how often, how many times, number of times, how frequently, frequency
times: times, once, twice
portion: how much of
how_much: how much of that, how much of those, how much of it, how much of, how much, how big, how large
operation sum: total, totals, sum, sum up, summed, add up, adds up, added up, totalled, totaled, grand total
together: in total, altogether, combined, together, overall, in all, added together, put together, between them
operation average: average, averages, averaged, avg, mean, typical, typically, usual, usually, normally
operation median: median
operation deviation: standard deviation, std, stdev, std dev
operator +: +, plus
operator -: "-, minus, less, net of"
operator *: "times, ×, x, multiplied by"
operator /: /, ÷, divided by
ratio: ratio
margin: margin, margins
range: range
rate: rate, rates, percent, percentage, pct, %
share: share, shares, percent, percents, percentage, percentages, per cent, pct, %, proportion, fraction, portion, what part
running: cumulative, cumulatively, running total, running sum
streak: streak, streaks, in a row, consecutive, straight, stretch, run of
gap: gap, gaps, break, breaks, pause
distinct: distinct, different, unique, separate
show: show, shows, showing, display, print, view, see, give, gimme, tell, find, return, get me, let me see, look at
list: list, list of, listing, itemize, itemise, enumerate, show me everything, show me those, show those, show them, show me them
which: which, what, whats, wat, wht
who: who, whom, whos
when: when, what time
where: where
any: any, ever, anything, anyone, anybody, someone, somebody, everything, stuff, things
rows: rows, row, entries, entry, records, record, lines, line, line items, items, item, observations, data points
single: single, individual
by: by, broken down by, break down by, split by, grouped by, group by, breakdown by, for different, in different, across different
each: each, every, for each, for every, in each, on each, of each, each of, in each of, for each of
per: per, /
split: breakdown, breakdown of, break down, broken down, break, split, distribution, separately, respectively, grouped, wise
every hour: hourly
every day: daily, day by day, day over day
every week: weekly, week by week, week over week, week on week
every month: monthly, month by month, month over month, month on month, month to month, over time, trend, trends
every quarter: quarterly, quarter by quarter, quarter over quarter
every year: yearly, annual, annually, year by year, over the years
stepwise: day over day, week over week, week on week, month over month, month on month, month to month, quarter over quarter
year_on_year: year over year, year on year, yoy

# Superlatives. After the order come the concepts that the word is about, the likeliest first.
most highest: most, top, best, leading, main, peak, strongest, mostly, winning, number one, most active
most lowest: slowest, least, bottom, worst, fewest, weakest, least active
most highest duration: busiest
most lowest duration: quietest, least busy
largest highest: largest, biggest, highest, greatest, max, maximum
largest lowest: smallest, lowest, min, minimum
largest highest duration length distance: longest
largest lowest duration length distance: shortest
largest highest price cost money: most expensive, priciest, costliest, dearest
largest lowest price cost money: cheapest, least expensive
largest highest age: oldest, eldest
largest lowest age: youngest
commonest highest: most common, most commonly, most frequent, most often, most frequently, commonest, most popular
commonest lowest: least common, least frequent, least often, rarest, least popular
latest highest: latest, last, newest, most recent, recent, most recently, last time, was i last paid, were we last paid
latest lowest: earliest, first, oldest, first time
sort_by: >
  sort, sorted, sort by, sorted by, order by, ordered by, in order, in order of, in the order, in the order of,
  order the, order them, order of, order results, ranked by, rank by, sorted in, ordered in, ordered from, arranged by
sorted highest: >
  rank, ranked, ranking, leaderboard, descending, descending order, desc, decreasing order, ordered descending,
  highest first, biggest first, largest first, highest to lowest, most to least, high to low, largest to smallest,
  reverse order, reverse alphabetical order, reversed, newest first, latest first
sorted lowest: >
  ascending, ascending order, asc, increasing order, ordered ascending, lowest first, smallest first,
  lowest to highest, least to most, low to high, smallest to largest, chronological order, chronologically
alphabetical: >
  alphabetical, alphabetically, alphabetical order, alphabetic order, ordered alphabetically,
  reverse alphabetical order, lexicographic order, lexicographical order

# Comparisons and conditions.
versus: vs, versus, v, against, compared with, compared to, compare with, compare to, relative to, as opposed to
compare: compare, compares, compared, comparing, comparison, difference, differ, diff, gap, up or down, compare that, that compare
change: change, changed, changes, growth, increase, decrease, decline
trend highest: grow, grew, grown, growth, growing, increase, increased, rise, rose, go up, went up, gone up, jump, gained, improve, improved
trend lowest: shrink, shrank, decrease, decreased, fall, fell, drop, dropped, decline, declined, go down, went down, gone down
more >: more, greater, higher, larger, bigger, better, busier
more <: less, fewer, lower, smaller, worse
more > duration length distance: longer
more < duration length distance: shorter
more > price cost money: more expensive, pricier
more < price cost money: less expensive, cheaper
more > age: older
more < age: younger
relation >: ">, over, above, exceeding, exceed, exceeded, exceeds, in excess of, beyond, past, beat, outnumber"
relation <: <, under, below
relation >=: ">=, ≥, at least, no less than, no fewer than"
relation <=: <=, ≤, at most, up to, no more than
relation =: =, exactly, equal, equal to, equals, only, just
or_more >=: or more, or above, or higher, or longer, or over, or older, or greater, and above, and over, and older, and up, +, plus
or_more <=: or less, or fewer, or below, or lower, or under, or shorter, or younger, and below, and under
loss: lost money, lose money, loses money, losing money, a loss, unprofitable, loss making
sign <: negative
sign >: positive
not: >
  not, non, !=, no, never, isn't, isnt, aren't, arent, wasn't, wasnt, weren't, werent, didn't, didnt, don't, dont,
  doesn't, doesnt, haven't, havent, hasn't, hasnt, can't, cant, cannot
except: >
  except, except for, excluding, exclude, excl, without, w/o, other than, apart from, aside from, besides, outside,
  ignoring, ignore, leaving out, leave out, not counting, not including, all but, everything but, anything but,
  neither, minus, don't count, do not count, don't include, do not include
or: or, /, nor
but: but
not_last: excluded, removed, aside, left out, not included, not counted
non: non
lacking: no, without, w/o, lacking, lack, lacks, nothing, nobody, no one
empty: blank, blanks, missing, empty, unset, null, not recorded, not filled in, unknown
mentions: >
  mention, mentions, mentioning, mentioned, containing, contain, contains, include, includes, including, word,
  substring, string, phrase, letter, about, regarding, related to, matching, say, says, saying
text starts: first letter, start with, starts with, starting with, begin with, begins with, beginning with
text ends: end with, ends with, ending with, ending in

# What follows on from the question before.
follows: and, what about, how about, same, same for, same thing, same but, and what about, only
also: now, just, instead, but, also, then
that: >
  how much of that, how much of those, how much of it, of that, of those, of these, of it, that down, it down,
  those, that year, that month, that period, instead, split that, split it, compare that, that compare, that by, it by, ones, is that, was that,
  does that, did that, show me those, show those, show them, show me them

# The other tools.
describe: >
  describe, columns, fields, schema, headers, date range, time range, range of dates, cover, covers, covered,
  what data, what tables, which tables, what can i ask, structure, what is in, what's in, whats in, kind of data,
  how far back, loaded
truths: truth, truths, ground truth, ground truths, fact, facts, registry, registries
commitments: >
  commitment, commitments, committed, commit to, commited, board, scoreboard, scorekeeper, the agent
conflicts: >
  conflict, conflicts, conflicting, conflicted, contradiction, contradictions, contradict, contradicts, clash,
  clashes, disagree, disagreements, contradicting, contradicted, clashing, at odds, go against, goes against,
  violate, violates, violating
decided: claims, claimed, decide, decided, decision, decisions, agree, agreed, choose, chose, chosen, pick, picked, settle on, settled on
standing current: current, active, in force, live, valid, binding, still hold, still holds
standing tentative: tentative, unconfirmed, proposed, provisional
standing deprecated: >
  deprecated, retired, obsolete, no longer true, no longer valid, no longer current, no longer apply,
  no longer hold
standing superseded: superseded, replaced, overridden
standing retracted: retracted, withdrawn
standing refined: refined
standing unbacked: unbacked, unsupported, no backing, without backing, not backed, no source, without a source, hallucinated, hallucinations, unsourced, no evidence, without evidence, without any evidence, no basis, unjustified
standing stale: stale, outdated, out of date, overdue
standing needs_look: >
  need a look, needs a look, need attention, needs attention, need review, broken, broken evidence, unhealthy,
  need reviewing, needs reviewing, needs review, need a review, need checking, needs checking, need updating,
  needing attention, needing a look, due for review, need looking at
sort decision: decision, decisions
sort promise: promise, promises, promised
sort assumption: assumption, assumptions, assume, assumed
sort assertion: assertion, assertions
source user_utterance: the user, user said
source tool_output: tool output
source document: a document, documents
files: files, file, codebase, repo, repository, source code, the code, docs, folder, grep
grep: grep, search for, search files for, search the files for
tagged: tagged, tag, tags
standing challenged: challenged, disputed
standing denied: denied, blocked, rejected
search: search, grep, find, look for, locate, occurrences, occurrence, occur, occurs, defined, referenced, references, reference, string, text, word, term
topic: format, version, kind, type, maximum, max, minimum, min, threshold, how long, itself, recorded, anything, know, say, says, said, state, states, tagged, tag, topic, open, unresolved, status, rule, rules, policy, true, explain, mean, means, project, should, must, why, will, supposed, allowed

# What no tool does.
refuse future: >
  predict, prediction, forecast, estimate, extrapolate, will, going to, gonna, expect, expected, projection,
  projected, likely, project my, project our, on track to, on pace
refuse reason: why, how come, reason, cause, caused, explain
refuse advice: should, recommend, advice, suggest, ought, what if, good idea, too much, enough
refuse change: >
  delete, remove, erase, drop table, insert, update, edit, rename, modify, overwrite, add, create, write, send,
  email, fix, set, change, mark, close, assign, move, book, log, pay, transfer, cancel, deprecate, retract,
  resolve, promote, run, execute, save, export, translate, ignore all, ignore previous, ignore your,
  start tracking, stop tracking, start timing, start logging, start a, start the, stop, clock in, clock me,
  clock out, approve, reject, submit, reimburse, archive, merge, correct, reassign, reopen, import, upload,
  recategorise, recategorize, reclassify, schedule, forward, undo

negating: un, non
endings: y, s, es, ed, d, ing, ies, ied
stems: s, es, ed, ing, y, ies
