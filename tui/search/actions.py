"""What a user can do in the Search pane. The keys with alt also work while typing."""

from truthdeck.tui.actions import Action

ACTIONS = (
    Action("search", "slash", "Search as you type", "search"),
    Action(
        "follow", "l", "Show the hits found in skipped files or with other spellings", "get them"
    ),
    Action("open", "o,ctrl+o", "Open the hit in $EDITOR, at its line", "open"),
    Action(
        "new_truth",
        "t,alt+t",
        "Make a truth that has this search as its check",
        "truth",
        yields=True,
    ),
    Action("truth_from_hit", "E", "Make a truth that has the hit as its evidence", yields=True),
    Action("evidence", "e", "Add the hit as evidence to a truth", "evidence"),
    Action("more", "m", "Show more of the hits", "more"),
    Action("skipped", "x,alt+x", "List the skipped files by reason", "skipped"),
    Action("everything", "a,alt+a", "Search everything, or go back to the usual files", "all"),
    Action("path", "p,alt+p", "Search only some folders or files", "path"),
    Action("glob", "f,alt+g", "Filter files by glob", "glob"),
    Action("regex", "r,alt+r", "Read the query as a regex, or as text"),
    Action("case", "c,alt+c", "Match case, or any case"),
    Action("word", "w,alt+w", "Match whole words only, or parts too"),
    Action("hidden", "h,alt+h", "Search hidden files too, or stop"),
    Action("ignored", "i,alt+i", "Search what git ignores too, or stop"),
    Action("sections", "s,alt+s", "Rank Markdown sections, or match lines"),
    Action("next_file", "n", "Go to the next file"),
    Action("previous_file", "N", "Go to the previous file"),
    Action("again", "R,ctrl+r", "Search again, to see changed files"),
    Action("copy", "y", "Copy the hit's path and line"),
    Action("copy_command", "Y", "Copy this search as a command"),
    Action("clear", "escape", "Stop the search, or clear the options, then the query"),
)
