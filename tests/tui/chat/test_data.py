"""Opening data, answering its questions, and keeping up with it."""

from screen import workbench

UNCLEAR_DATES = "Date,Hours\n01/02/2025,1\n03/04/2025,2\n02/01/2025,4\n04/03/2025,8\n"
UNCLEAR_TIMES = "Project,Duration\nAtlas,42:30\nAtlas,10:00\n"


async def test_a_question_that_blocks_an_answer_is_answered_with_one_key(chat, write, root):
    write("hours.csv", UNCLEAR_DATES)
    async with chat() as user:
        await user.ask("hours in January 2025")
        await user.see("A question about hours")
        await user.press("1")
        await user.see("4 h Hours", "Saved in truthdeck.toml")
    async with chat() as user:
        await user.ask("hours in February 2025")
        await user.see("1 h Hours")


async def test_an_assumption_is_asked_about_once_and_can_be_settled_later(chat, write):
    write("hours.csv", UNCLEAR_TIMES)
    async with chat() as user:
        await user.ask("total duration")
        await user.see("A question about hours")
        await user.press("escape")
        await user.ask("duration for Atlas")
        await user.see("52.5 h", "Project is Atlas", "1 Answer:")
        await user.idle()
        assert not user.sees("A question about")
        await user.press("1", "enter", "2")
        await user.see("0.88 h")
        assert not user.sees("1 Answer:")


async def test_typed_paths_start_from_the_users_folder(write, root):
    write("truthdeck.toml", "")
    write("exports/a.csv", "Project,Hours\nAtlas,2\n")
    write("exports/b.csv", "Client,Cost\nNorvale,3\n")
    async with workbench(root / "exports", pane="chat", data=["a.csv"], model="none") as user:
        await user.see("Chat about a")
        await user.press("ctrl+o")
        await user.see("✓ exports/a.csv")
        await user.press(*"another", "enter", *"b.csv", "enter")
        await user.see("Chat about b, a")


async def test_with_no_table_open_the_projects_files_are_offered_and_remembered(chat, log, write):
    write("node_modules/x/data.csv", "a,b\n1,2\n")
    write(".cache/hidden.csv", "a,b\n1,2\n")
    async with chat(data=()) as user:
        await user.see("No table is open", "1 Open hours.csv", "2 Open a file by its path")
        await user.press("1", "enter")
        await user.see("5 of 5 rows searched", "hours by project in March 2025")
    async with chat(data=()) as user:
        await user.see("5 of 5 rows searched")
        await user.press("ctrl+o")
        await user.see("✓ hours.csv")
        await user.press("enter")
        await user.see("No table is open")


async def test_a_glob_is_opened_by_its_path_and_a_wrong_path_says_why(chat, write):
    write("exports/hours-1.csv", "Date,Hours\n2025-01-06,2\n")
    write("exports/hours-2.csv", "Date,Hours\n2025-02-06,3\n")
    async with chat(data=()) as user:
        await user.press("ctrl+o")
        await user.see("exports/hours-2.csv")
        await user.ask("another")
        await user.see("Path")
        await user.ask("exports/none.csv")
        await user.see("✗ exports/none.csv")
        await user.press("ctrl+u")
        await user.ask("exports/hours-*.csv")
        await user.see("2 rows · 2025-01-06 to 2025-02-06")


async def test_a_changed_file_marks_its_answers_and_the_call_runs_again(chat, log):
    async with chat() as user:
        await user.ask("total hours for Cinder")
        await user.see("3 h Hours", "made without a model")
        await user.type("half typed")
        log.write_text(log.read_text() + "2025-04-01,Cinder,Norvale,4\n")
        await user.see("The data has changed since. ctrl+r", "half typed")
        await user.press("ctrl+r")
        await user.see("run again", "7 h Hours", "6 of 6 rows searched")
        assert user.text.count("The data has changed") == 1


async def test_a_source_added_to_the_settings_is_read_and_a_bad_one_clears(chat, log, write):
    async with chat(data=()) as user:
        write("bad.json", '[{"a": 1},')
        write("truthdeck.toml", '[[data]]\npath = "hours.csv"\n[[data]]\npath = "bad.json"\n')
        await user.see("5 of 5 rows searched", "▲ bad.json")
        write("bad.json", '[{"a": 1}]')
        await user.see("6 of 6 rows searched")
        assert not user.sees("▲")
