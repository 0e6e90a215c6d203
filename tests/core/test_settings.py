import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.settings import DataSource, Settings, load_settings
from truthdeck.core.tables.save_settings import save_data_settings


def test_the_project_overlays_the_user_key_by_key(root, write, user_home):
    (user_home / "settings.toml").write_text(
        '[board]\nbell = false\ntoast = false\n[[data]]\npath = "mine.csv"\n'
    )
    write("truthdeck.toml", '[board]\ntoast = true\n[data]\npath = "ours.csv"\n')
    settings, problems = load_settings(root)
    assert (settings.board.bell, settings.board.toast, problems) == (False, True, ())
    assert [source.path for source in settings.data] == ["mine.csv", "ours.csv"]


def test_a_bad_key_is_named_and_the_rest_hold(root, write):
    write(
        "truthdeck.toml",
        '[truths]\nstale_after_days = "soon"\nregistries = "facts.yaml"\n\n'
        '[board]\nbel = false\n\n[[data]]\npath = "a.csv"\ndate_order = "dym"\n',
    )
    settings, problems = load_settings(root)
    assert [(p.path, p.line, p.message.split(":")[0]) for p in problems] == [
        ("truthdeck.toml", 2, "truths.stale_after_days"),
        ("truthdeck.toml", 6, "board.bel"),
        ("truthdeck.toml", 10, "data.date_order"),
    ]
    assert (settings.truths.stale_after_days, settings.truths.registries) == (90, ("facts.yaml",))
    assert settings.data[0].path == "a.csv"


def test_a_syntax_error_gives_its_line(root, write):
    write("truthdeck.toml", "[board]\nbell = \n")
    settings, [problem] = load_settings(root)
    assert (settings, problem.line) == (Settings(), 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_settings_saved_on_windows_read_the_same(root, write, encoding):
    write("truthdeck.toml", '[calendar]\r\nweek_start = "Sunday"\r\n'.encode(encoding))
    settings, problems = load_settings(root)
    assert (settings.calendar.week_start, problems) == ("sunday", ())


KEYS = st.sampled_from([*vars(Settings()), "path", "synonyms", "timezone", "registries", "x"])
VALUES = st.recursive(
    st.sampled_from(['"x"', '""', '"../x"', "-1", "true", "1.5", "2024-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(
            lambda table: "{" + ", ".join(f"{k} = {v}" for k, v in table.items()) + "}"
        )
    ),
)


@given(user=st.dictionaries(KEYS, VALUES), project=st.dictionaries(KEYS, VALUES))
def test_no_nonsense_hides_a_good_setting(root, write, user_home, user, project):
    def toml(table):
        return "".join(f"{key} = {value}\n" for key, value in table.items())

    (user_home / "settings.toml").write_text(toml(user))
    write("truthdeck.toml", toml(project | {"board": "{bell = false}"}))
    assert load_settings(root)[0].board.bell is False


def test_the_cache_gives_the_same_settings_without_pydantic(root, write):
    write("truthdeck.toml", '[keys.app]\nquit = "x"\n[[data]]\npath = "a"\nsynonyms.b = "c"\nx = 1')
    fresh = load_settings(root)
    code = (
        "import sys, pathlib; from truthdeck.core.settings import load_settings;"
        "print(load_settings(pathlib.Path(sys.argv[1])), 'pydantic' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, root], text=True)
    assert printed == f"{fresh} False\n"
    write("truthdeck.toml", '[keys.app]\nquit = "y"\n')
    assert load_settings(root)[0].keys == {"app": {"quit": ("y",)}}


def test_limits_on_values_are_checked(root, write):
    write("truthdeck.toml", '[truths]\nstale_after_days = 0\n[[data]]\npath = ""\n')
    settings, problems = load_settings(root)
    assert (settings, problems[0].line, problems[1].line) == (Settings(), 2, 4)


def test_only_the_user_can_loosen_the_boundary(root, write, user_home):
    loose = '[agents]\nshare_secret_files = true\n[files]\nallow_outside = "/"\n'
    write("truthdeck.toml", loose)
    settings, problems = load_settings(root)
    assert (settings, [problem.line for problem in problems]) == (Settings(), [2, 4])
    (user_home / "settings.toml").write_text(loose)
    assert load_settings(root)[0].agents.share_secret_files


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# mine\r\n[board]\r\nbell = false # quiet\r\n",
        '[[data]]\npath = "a.csv" # mine\nunits = { Fee = "EUR" }\n\n[board]\nbell = false\n',
        '[[data]]\npath = "a.csv"\n[data.units]\nFee = "EUR" # mine\n[[data]]\npath = "b.csv"',
        '[data]\npath = "b.csv" # mine\n',
        'data = [{ path = "b.csv" }] # mine\n',
    ],
)
def test_a_saved_key_joins_what_is_there(root, write, before):
    path = write("truthdeck.toml", before.encode())
    others = [source for source in load_settings(root)[0].data if source.path != "a.csv"]
    save_data_settings(root, DataSource("a.csv"), {"units": {"Time spent": "minutes"}})
    save_data_settings(root, DataSource("a.csv"), {"date_order": "dmy", "ignore": ["x"]})
    save_data_settings(root, DataSource("a.csv"), {"ignore": ["x", "y"]})
    settings, problems = load_settings(root)
    [saved] = [source for source in settings.data if source not in others]
    assert (saved.units["Time spent"], saved.date_order, problems) == ("minutes", "dmy", ())
    assert ("Fee" in saved.units, len(settings.data)) == ("Fee" in before, len(others) + 1)
    assert saved.ignore == ("x", "y")
    assert path.read_text().count("# mine") == before.count("# mine")
