"""What a user can do in the Chat pane. The keys with ctrl also work while typing."""

from truthdeck.tui.actions import Action

ACTIONS = (
    Action("stop", "escape", "Stop the answer in progress", "stop"),
    Action("ask", "i,slash", "Type a question", "ask"),
    Action("open", "enter", "Show every row of the result, or run the model's SQL draft", "open"),
    Action("edit", "e,ctrl+e", "Edit the call or the SQL, and run it", "edit"),
    Action("correct", "f,ctrl+f", "Correct what a word was taken to mean", yields=True),
    Action("keep", "K,ctrl+k", "Keep a word's meaning as a synonym", yields=True),
    Action("again", "r,ctrl+r", "Run the call again on the data as it is now"),
    Action("data", "d,ctrl+o", "Open or close a data file", "data"),
    Action("models", "m,ctrl+t", "Download, evaluate or switch models", "models"),
    Action("download", "p,f6", "Download the missing model, or cancel that", yields=True),
    Action("copy", "y,ctrl+y", "Copy the result as CSV", "copy"),
    Action("copy_answer", "Y", "Copy the answer with its call and scope"),
    Action("save", "s,ctrl+s", "Save the result as a CSV file", "save"),
    Action("confirm", "c,ctrl+g", "Confirm the answer into your golden set", "confirm"),
    Action("describe", "D", "Show how the data was read"),
    Action("new", "n,ctrl+n", "Start a new conversation", "new"),
)
