LOG = "Date,Project,Duration,Rate\n2025-03-03,Atlas,1:30,80\n2025-03-04,\x1b[2J,soon,90\n"


def test_describe_as_json(run, write):
    write("log.csv", LOG + "2025-03-05,Atlas,0:45,80\nTotal,,2:15,\n")
    done = run("data", "describe", "log.csv", "--json")
    (table,) = done.json["tables"]
    assert (done.code, table["name"], table["rows"]) == (0, "log", 3)
    keys = ("name", "type", "role", "sum", "min", "max")
    assert [tuple(column[key] for key in keys) for column in table["columns"]] == [
        ("Date", "date", "date", None, "2025-03-03", "2025-03-05"),
        ("Project", "text", "label", None, None, None),
        ("Duration", "duration", "measure", 2.25, 0.75, 1.5),
        ("Rate", "number", "rate", None, 80, 90),
    ]
    assert done.json["scope"]["skipped"] == {"totals": 1, "with an unreadable cell": 1}
    assert [(each["path"], each["line"]) for each in done.json["problems"]] == [("log.csv", 3)]


def test_describe_shows_the_configured_tables_and_obeys_no_escape(run, write):
    write("log.csv", LOG)
    write("truthdeck.toml", "[[data]]\npath = 'log.csv'\nname = 'work'")
    done = run("data", "describe")
    assert done.out.startswith("work  2 rows, 4 columns")
    assert "sum 1.5 h" in done.out and "\x1b" not in done.out
    assert "log.csv:3: Duration: `soon` is not a duration" in done.err


def test_exit_codes(run, write):
    write("empty.csv", "Date,Hours\n")
    assert run("data", "describe", "empty.csv").code == 1
    missing = run("data", "describe", "gone.csv", "--json")
    assert (missing.code, missing.json["problems"][0]["path"]) == (2, "gone.csv")
    assert run("data", "describe").code == 2


def test_broken_settings_are_named(run, write):
    write("log.csv", LOG)
    write("truthdeck.toml", "[[data]]\npath = 'log.csv'\nname = Work log")
    for files, code in (((), 2), (("log.csv",), 0), (("gone.csv",), 2)):
        done = run("data", "describe", *files)
        assert done.code == code and "truthdeck.toml:3: invalid TOML" in done.err


def test_a_question_is_shown_answered_and_not_asked_again(run, write, root):
    write("log.csv", "Date,Hours\n03/04/2025,2\n")
    assert "2  4 March 2025 (month first)" in run("data", "describe", "log.csv").out
    unanswered = run("data", "answer", "log.csv", "--json")
    assert (unanswered.code, len(unanswered.json["questions"])) == (1, 1)
    assert run("data", "answer", "log.csv", "--choose", "3").code == 2
    assert not (root / "truthdeck.toml").exists()
    assert run("data", "answer", "log.csv", "--choose", "2").code == 0
    (table,) = run("data", "describe", "--json").json["tables"]
    assert (table["columns"][0]["min"], table["questions"]) == ("2025-03-04", [])
