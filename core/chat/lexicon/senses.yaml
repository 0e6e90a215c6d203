# Sets of senses that linking and planning treat alike.

# A word with one of these may be left over when a query is complete.
harmless: >
  filler thing aside polite glue subject verb in between all any one and or dash also that which show
  by per split together single all_time so_far counter how_much portion rows mentions hint

# A word with only these is taken as the table's own value, where it is one.
yielding: >
  filler thing aside polite purpose asking deed state title hint flow rows measure dimension dated currency
  refuse standing sort source topic tagged describe truths commitments conflicts decided files search
  fresh show sign greeting occasion

# A word with one of these is never taken for a part of a name: `new` is not New York.
own_meaning: hint rows measure dimension dated filler show fresh

# A short word is not mended into one of these, which would drop it or change the tool.
risky: mentions filler thing aside conflicts truths commitments refuse describe

# After a word with one of these, a name may stand.
governing: in except versus than

# A name that is mistaken for a word with one of these would be passed by.
passable: filler thing aside polite glue subject verb in show same clock
