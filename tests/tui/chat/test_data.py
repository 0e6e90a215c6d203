"""Opening data, and keeping up with it."""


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
