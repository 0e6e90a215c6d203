"""What the user can do in the Board pane."""

from truthdeck.tui.actions import Action

ACTIONS = (
    Action("resolve", "r", "Resolve the conflict, or the contradiction of a truth", "resolve"),
    Action("install", "i", "Preview and install the hooks", "hooks", yields=True),
    Action("next_conflict", "n", "Go to the next conflict or contradiction"),
    Action("filter", "slash", "Filter by text, or by status:, kind:, source:, topic:…", "filter"),
    Action("pick_filter", "f", "Pick a status, kind, source, topic, session, store or mark"),
    Action("live_only", "l", "Hide the commitments that have ended, or show them"),
    Action("unattended", "U", "List what was written as the user with no terminal"),
    Action("switch", "tab,shift+tab", "Move between the timeline and the events", "events"),
    Action("earlier", "left_square_bracket", "Step back one event in time", "back"),
    Action("later", "right_square_bracket", "Step forward one event in time"),
    Action("now", "escape", "Return to now, or clear the filter"),
    Action("assert", "a", "Assert a claim", "assert"),
    Action("supersede", "s,e", "Supersede the commitment with a claim of your own", "supersede"),
    Action("retract", "w,delete", "Retract the commitment", "retract"),
    Action("challenge", "c", "Challenge the commitment", "challenge"),
    Action("repair", "R", "Repair records left conflicted with no live rival"),
    Action("finish", "F", "Finish an interrupted write"),
    Action("truth", "x", "Go to the truth that pins the same key", "truth"),
    Action("propose", "p", "Make the commitment a tentative truth"),
    Action("pin", "P", "Put the current truths' pins on the board", yields=True),
    Action("guard", "h", "Show what guards the agent, and which pins are enforced"),
    Action("digest", "d", "Show the digest that the agent gets"),
    Action("legend", "L", "Explain the lines and signs", "legend"),
    Action("open", "o", "Open the record, or the file at fault, in your editor"),
    Action("copy", "y", "Copy the commitment's id and claim"),
)

WRITES = {
    "resolve",
    "assert",
    "supersede",
    "retract",
    "challenge",
    "repair",
    "finish",
    "propose",
    "pin",
}
"""Not offered on a board of the past."""
NEED_A_STORE = ("assert", "pin", "digest", "pick_filter", "live_only", "unattended")
