# A sense, or a sense and its value, then the phrases that have it. A phrase may have several.
# Month, weekday and unit names come from Babel. `*` ends a stem.

# Words that change nothing. `glue` may stand inside a date; `subject` comes before a verb.
glue: the, a, an, of, my, our, s, your, his, her, their, its, calendar, whole, entire, full
of: of
one: a, an
state: >
  invoiced, billed, full time, full price, who approved, who rejected, who reviewed, time off, hours off,
  day off, days off, withdraw, withdrew, lost, to be, still to, yet to, left to
only: only, mean, meant, talking about, interested in, care about, referring to
purpose: >
  boss, manager, accountant, board, deck, slides, presentation, tax return, qbr, taxes, auditor, bookkeeper,
  cfo, ceo, supervisor, investors, board meeting, own sanity, peace of mind, reference
asking: asking, asks, asked, wants to know, would like to know, needs to know, question from
with: with
did: did
deed: open
"on": on
mine: my, our
first_person: i, my, ive
it: it, its, they, their, that, those, them, there
subject: i, we, you, he, she, they, u, ive, weve, im, i'm, i'd
verb: >
  is, are, was, were, be, been, being, went, go, goes, gone, came, come, comes, do, does, did, has, have, had,
  having, ve, m, re, d, ll, am, got, get, gets, gotten, getting
in: >
  associated with, linked to, tied to, allocated to, attributed to, handled by, done by, done on, done for,
  classified as, categorised as, categorized as, flagged as, listed as, listed under, labelled as, labeled as,
  in, during, for, on, within, at, over, throughout, into, from, to, with, under, towards, toward, by, through,
  over the course of, in the course of, across all of, dated, back in
during: in, back in, during, since, until, till, through, before, after, between, last, this, of, from, to
all: all, every
polite: please, pls, plz, hey, hi, ok, okay, can, could, would, now, just, go ahead and, i want to, i need to, i'd like to
fresh: new
aside: >
  sure, cool, great, nice, good, fine, right, both, either, done, processed, flagged, handled, held, linked,
  required, needed, used, listed, marked, classified, categorised, categorized, allocated, ended, managed,
  owned, own, tied, associated, attributed, involved, produced, achieved, reached, landed, arrived, checked,
  seen, wanted, possible, exact, absolute, quick, labelled, labeled, classed, named, called, related,
  delivered, served, answered, deliver
greeting: morning, afternoon, evening
occasion: trip, visit, run, shop
copula: is, are, was, were, be, been
whole: whole, full, complete, entire, calendar
running: cumulative, cumulatively, running total
clock_time: this time, what time, o'clock, noon, mornings, afternoons, evenings, nights, night, tonight
thing: >
  volume,  data, table, file, sheet, spreadsheet, log, logs, report, numbers, figures, figure, stats, results, result,
  team, company, the business, chart, graph, summary, overview, export, csv, timesheet, books, statement,
  account, bank, tracker, rundown, recap, picture, info, information, level, basis, wise
filler: >
  please, pls, plz, thanks, thank you, thx, ty, cheers, hey, hi, hello, yo, ok, okay, k, so, well, um, uh, hmm,
  hm, ugh, oh, ah, aw, eh, huh, oof, oops, wow, yeah, yep, alright, anyway, anyways, btw, fyi, tbh, asap, omg,
  lol, haha, sorry, wait, jeez, gosh, geez, yikes, kindly, good morning, mate, dude, bro, man, buddy, folks,
  guys, damn, damned, heck, hell, the hell, on earth, bloody, freaking, frickin, effing, just, quickly,
  real quick, quick question, quick one, question, one more, one more thing, another question, by the way,
  out of curiosity, out of interest, for the record, i mean, i meant, i guess, i think, you know, honestly,
  seriously, literally, roughly, approximately, approx, about, around, ballpark, ish, give or take,
  more or less, exactly, precisely, actually, really, even, again, then, simply, specifically, basically,
  kind of, sort of, kinda, sorta, maybe, perhaps, possibly, generally, in general, absolutely, very, by far,
  inclusive, inclusively, side by side, there, here, that, this, these, those, it, them, me, us, myself,
  ourselves, itself, themselves, mine, ours, can, could, would, may i, may we, might, do you, able, help, tell,
  give, gimme, let, lets, lemme, know, want, wanna, need, like, love, see, saw, check, look, looks, looked,
  looking, look up, look at, find, find out, figure out, work out, works out, worked out, calculate, compute,
  determine, provide, fetch, return the, retrieve, pull, pulled, pull up, bring up, grab, remind, remember,
  wondering, wonder, curious, interested, idea, i'd, id, im, if, whether, as, up, out, down, off, all, any,
  anything, some, stuff, things, thing, everything, everyone, everybody, anyone, anybody, no matter,
  regardless, doing, make, makes, making, made, put, puts, putting, take, took, taken, takes, taking, take up,
  took up, taken up, taking up, end up, ended up, ends up, wind up, wound up, manage, everywhere, anywhere,
  given, gave, ask, asking, asks, asked, burn, burned, burnt, currently, current, kept me, keeps me, kept us,
  as a whole, touch, touched, now, right now, at the moment, at present, presently, nowadays, still, already,
  yet, also, too, only, but, alone, happen, happened, happens, occurred, recorded, record, entered, registered,
  logged, tracked, booked, marked as, set to, filed under, belong, belongs, belonging, fall under, falls under,
  fell under, account for, accounts for, accounted for, accounting for, make up, made up, makes up, represent,
  represents, represented, constitute, constitutes, contribute, contributes, contributed, amount to,
  amounted to, amounts to, come to, came to, comes to, where, whose, how, one, ones, way, worth, use, uses,
  using, via, handle, handles, process, generate, generated, generates, generating, produce, produces, yield,
  yielded, achieve, reach, hit, bring, brought, brings, bringing, drove, drive, drives, rack up, racked up,
  racking up, rack, racked, ran up, run up, chalk up, chalked up, accumulate, accumulated, accrue, accrued,
  incur, incurred, allocate, land, lands, arrive, roll in, rolled in, pour, poured, fare, fared, going, hold,
  holds, terms, in terms of, based on, according to, when it comes to, as far as, measured, sitting, sit, sits,
  stand, stands, stood, lying, appear, appears, appeared, show up, showed up, exist, exists, contain, contains,
  plot, draw, visualize, visualise, summarize, summarise, perform, performed, performs, performing, when,
  times, much, lot, lots, require, involve, involves, turned out, turn out, left us, stack, shape up,
  shaping up, good afternoon, good evening, dear, assistant, many thanks, thanks a lot, thanks in advance,
  much appreciated, appreciate, appreciate it, regards, kind regards, best regards, greetings, howdy, hiya,
  heya, excuse me, pardon, apologies, sorry to bother you, if you don't mind, would you mind, if possible,
  when you get a chance, be so kind, do me a favour, do me a favor, humour me, humor me, settle an argument,
  settle a bet, settle something, sanity check, double check, confirm, verify, silly question, dumb question,
  stupid question, random question, last question, last one, next question, follow up question, i forget,
  i forgot, i can't remember, not sure, any idea, any chance, no idea, never mind, nevermind, scratch that,
  let's see, rough, rough idea, nearly, where are we with, where are we on, where are we at, where am i at,
  where am i with, where am i on, where do we stand, where do i stand, ran, crunch, whip up, spit out, dig up,
  dig out, run the numbers, walk me through, in the end, at all, after all, all in, as a team, as a household,
  between us, on record, on the clock, on the books, on file, or so, or thereabouts, dealt with, deal with,
  carry, carries, carried, carrying, managed to, responsible for, in the way of, i'd love, hoping, trying to,
  tho, though, pal, sir, friend, would you mind checking, mind checking, just checking, for month end close,
  for the month end close, for year end close, each other, one another, give me, get me, across the board,
  quick q, before i forget, at a glance, for the status report, for my status report, for the weekly report,
  for the monthly report, while you're at it, while i'm here, for starters, first of all, first off,
  to start with, last but not least, finally, lastly, to be honest, to be clear, to be precise, to be exact,
  to be sure, turn out to be, come out to be, happen to be
dash: "-, –, —, ~, 〜"
and: and, &, +, plus, as well as, along with, and then, and also
or: or, /
than: than, then

# Dates.
this: this, current, present
last: last, final
past: past, trailing, rolling, recent, most recent, latest
previous: previous, prior, preceding, prev
next: next, coming, following, upcoming
same: same, corresponding, equivalent, same for, same thing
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
unit weekday: weekday, day of the week, day of week, days of the week
span: period, time, point
prefix quarter: q
prefix half: h
prefix week: w, cw, kw, wk
weekdays 6 7: weekend, weekends
weekdays 1 2 3 4 5: weekdays, workdays, working days, business days, during the week
month 9: sept
offset -2: day before yesterday
th: st, nd, rd, th
ordinal 1: first
ordinal 2: second
ordinal 3: third
ordinal 4: fourth
ordinal 5: fifth
number 1: one
number 2: two, couple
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
clock 1: h, hr, hrs, hour, hours
clock 60: mins, min, minute, minutes
currency EUR: €, eur, euro, euros
currency USD: $, usd, dollar, dollars, bucks
currency GBP: £, gbp, pounds, quid
currency JPY: ¥, jpy, yen
currency CZK: czk, kc, crowns
currency CHF: chf, francs

# What to work out.
count: how many, number of, count, no of, num, nr of, many, total number of, tally of
often: how often, how many times, number of times, how frequently
times: times
portion: how much of
how_much: >
  how much of that, how much of those, how much of it, how much of, how much, how big, how large, the damage,
  total damage
operation sum: >
  aggregate, totalling, totaling, summed, added up, add together, total, totals, sum, sum up, add up, adds up,
  totalled, totaled, tally, grand total, tot up, totted up, tallied, tally up, total up
together: >
  in total, altogether, combined, together, overall, in all, all up, all told, one number, single number,
  one figure, single figure, one total, added together, put together, lumped together
operation average: average, averages, averaged, avg, mean, typical, typically, usual, usually, normally, last on average
operation median: median
distinct: distinct, different, unique, separate
show: pull up, bring up, let me see, look at, shows, showing, show, display, print, view, see, give me, get me, gimme
list: >
  list, list of, listing, itemize, itemise, enumerate, show me everything, show everything, what was i doing,
  what did i do on, what did i buy, show me those, show those, show them, show me them
which: which, what, whats, wat, wht
who: who, whom, whos
when: when
where: where
any: any, ever, anything, everything, stuff, things
rows: readings, measurements, observations, data points, rows, row, entries, entry, records, record, lines, line, line items, items, item
single: single, individual
by: >
  by, for each, for every, in each, on each, each, every, across, broken down by, break down by, split by,
  grouped by, group by, breakdown by, cut by, sliced by, slice by, segmented by, bucketed by, divided up by,
  itemised by, itemized by, each of, in each of, for each of
spanning: every, across, for every
each_of: each of, in each of, for each of
per: per, /, each
split: breakdown, breakdown of, break down, broken down, break, split, distribution, separately, respectively, grouped, spread, each, wise
every day: daily, day by day
every week: weekly, week by week, week over week, week on week
every month: monthly, month by month, month over month, month on month, month to month, over time, trend, trends, trending, trended
every quarter: quarterly, quarter by quarter
every year: yearly, annual, annually, year by year
year_on_year: year over year, year on year, yoy
share: share, shares, percent, percents, percentage, percentages, per cent, pct, %, proportion, fraction, portion, what part

# Rankings. `most` is about totals; `largest` may be about one row.
most highest: >
  winning, wins, win, won out, winner, leads, led, lead, leader, ahead, on top, came out on top, dominates,
  dominated, star, favourite, favorite, bulk, record high, most, top, best, busiest, busy, leading, main, peak,
  strongest, mostly, number one, most active, most productive, biggest chunk, lion's share, hardest,
  largest number of, highest number of, greatest number of, biggest number of
most lowest: >
  slowest selling, losing, lagging, laggard, poorest, least, bottom, worst, fewest, quietest, weakest,
  least busy, least active, least productive, smallest number of, lowest number of
largest highest: largest, biggest, highest, greatest, max, maximum, heaviest
largest lowest: smallest, lowest, min, minimum, lightest
longest highest: longest, slowest
longest lowest: shortest, fastest, quickest
slack: slowest
dearest highest: most expensive, priciest, costliest, dearest
dearest lowest: cheapest, least expensive
commonest highest: most common, most frequent, most often, most frequently, commonest, most popular
commonest lowest: least common, least frequent, least often, rarest, least popular
latest highest: >
  latest, last, newest, most recent, recent, most recently, last time, was i last paid, were we last paid,
  last get paid
latest lowest: earliest, first, oldest, first time, did i start, did we start, did i begin
sorted highest: >
  rank, ranked, ranking, sort, sorted, order by, ordered by, sorted by, leaderboard, descending,
  highest first, biggest first, largest first, highest to lowest, most to least, high to low
sorted lowest: ascending, lowest first, smallest first, lowest to highest, least to most, low to high

# Comparisons and conditions.
versus: ahead of, behind, stack up against, next to, vs, versus, v, against, compared with, compared to, compare with, compare to, relative to, as opposed to
compare: >
  compare, compares, compared, comparing, comparison, difference, differ, diff, gap, delta, stack up, up or down,
  compare that, compare it, compare those, that compare
change: change, changed, changes, changing
change highest: grow, grew, grown, growth, growing, increase, increased, rise, rose, go up, went up, gone up, gain, gained, improve, improved
change lowest: shrink, shrank, decrease, decreased, fall, fell, drop, dropped, decline, declined, go down, went down, gone down
more >: more expensive, pricier, costlier, more, greater, higher, larger, bigger, longer, better, busier
more <: less expensive, quieter, less, fewer, lower, smaller, shorter, worse, cheaper
relation >: ">, over, above, exceeding, exceed, exceeded, exceeds, in excess of, beyond, past, upwards of, north of, topped, topping, surpassed, surpassing"
relation <: <, under, below
relation >=: ">=, ≥, at least, minimum of, no less than"
relation <=: <=, ≤, at most, up to, within, maximum of, no more than
relation =: =, exactly, equal to, equals
or_more >=: or more, or above, or higher, or longer, or over, and above, and over, and up, +, plus
or_more <=: or less, or fewer, or below, or lower, or under, or shorter, and below, and under
sign <: negative
sign >: positive
not: >
  not, non, !=, no, isn't, isnt, aren't, arent, wasn't, wasnt, weren't, werent, didn't, didnt, don't, dont,
  doesn't, doesnt, haven't, havent, hasn't, hasnt, can't, cant, cannot, couldn't, couldnt
except: >
  except, excluded, excluding, exclude, excl, without, w/o, other than, apart from, aside from, besides,
  outside, ignoring, ignore, leaving out, leave out, not counting, not including, all but, everything but,
  anything but, everyone but, neither, nor, minus, skip, skipping, omit, omitting, leaving, leave off,
  disregard, disregarding, barring, take out, taking out, strip out, filter out, don't count, dont count,
  do not count, don't include, dont include, do not include, without counting, without including,
  with the exception of, except for
but: but
not_last: excluded, removed, aside, left out, taken out, omitted, not included, not counted
non: non, minus
lacking: no, without, w/o, lacking, not assigned to, not in any, lack, lacks
empty: blank, missing, empty, unset
mentions: >
  mention, mentions, mentioning, mentioned, containing, contain, contains, with the word, the word,
  about, regarding, related to, matching, involving, says, saying

# What follows on from the question before.
also always: and, what about, how about, same, same for, same thing, same but, and what about, only
also: now, just, instead, but, also, then
that: >
  how much of that, how much of those, how much of it, of that, of those, of these, of them, of it, that down,
  it down, compare it, compare those, those, them, they, he, she, instead, split that, split it, compare that, that compare, that by,
  it by, ones, is that, was that, does that, did that, show me those, show those, show them, show me them

# The other tools.
describe: >
  describe, columns, column, fields, schema, headers, date range, time range, range of dates, cover,
  covers, covered, what data, what tables, which tables, what can i ask, structure, what is in,
  what's in, whats in, kind of data, how far back, loaded, dataset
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
refuse advice: should, recommend, advise, advice, suggest, ought, what if, good idea, too much, enough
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
