import pytest
from board_stores import DB, PINNING_TRUTH, Agent


@pytest.fixture
def agent(root):
    return Agent(root)


def test_json_has_every_status_oldest_first_and_the_open_conflicts(run, agent):
    old = agent.says("The cache is Redis", "attr:cache=redis")
    new = agent.says("The cache is Valkey", "attr:cache=valkey")
    sides = agent.drifts()
    done = run("board", "--json")
    listed = [(c["id"], c["store"], c["status"]) for c in done.json["commitments"]]
    statuses = ("superseded", "active", "conflicted", "conflicted")
    assert listed == [
        (id_, ".scorekeeper", status)
        for id_, status in zip((old, new, *sides), statuses, strict=True)
    ]
    assert (done.code, [c["ids"] for c in done.json["conflicts"]]) == (0, [list(sides)])
    limited = run("board", "--json", "--status", "live", "--limit", 1).json
    assert (limited["scope"]["hits"], [c["id"] for c in limited["commitments"]]) == (3, [sides[1]])


def test_plain_text_puts_the_conflict_first_and_obeys_no_escape(run, agent):
    agent.says("Titles are \x1b]0;set\x07 [red] 日本語\u2028too", "topic:screen")
    agent.drifts()
    out = run("board").out
    assert out.index("CONFLICT on persistence.primary_db") < out.index("[red] 日本語")
    assert "★ the user said so" in out and "? no backing" in out and "gate off" in out
    assert "\x1b" not in out and out.endswith(
        "[3 of 3 commitments searched · 3 hits · in 1 store]\n"
    )


def test_check_fails_on_a_conflict_and_not_on_a_record_left_conflicted(run, agent):
    _, drift = agent.drifts()
    failed = run("board", "--check")
    assert (failed.code, "Check failed: 1 open conflict" in failed.out) == (1, True)
    agent.edit(drift, status="retracted")
    passed = run("board", "--check")
    assert (passed.code, "truthdeck board repair" in passed.out) == (0, True)


def test_check_fails_on_a_contradicted_truth(run, write, agent):
    write("ground_truths.yaml", PINNING_TRUTH)
    id_ = agent.says("Orders go to MongoDB", f"{DB}=mongodb")
    done = run("board", "--check", "--json")
    [found] = done.json["contradictions"]
    assert (done.code, found["commitment"], found["truth"]) == (1, id_, "GT-DB-001")


@pytest.mark.parametrize("name", ["ground_truths.yaml", ".scorekeeper/commitments/c-1.yaml"])
def test_check_does_not_vouch_for_a_file_that_it_could_not_read(run, write, agent, name):
    agent.says("The cache is Redis")
    write(name, "id: c-1\nstatements: [\n")
    done = run("board", "--check", "--json")
    assert (done.code, len(done.json["commitments"])) == (1, 1)
    assert [problem["path"] for problem in done.json["problems"]] == [name]


def test_no_store_and_a_lone_scoreboard_each_say_so(run, write):
    done = run("board")
    assert (done.code, "No .scorekeeper/ folder was found" in done.out) == (1, True)
    write(".scorekeeper/scoreboard.md", "# Decisions\n\n- The licence is MIT\n")
    assert "holds only scoreboard.md" in run("board").out
    assert run("board", "--check").code == 1
    assert run("board", "--json").json["guards"][0]["scoreboard_only"]


def test_the_log_numbers_the_events_that_at_goes_back_to(run, agent):
    kept, _ = agent.drifts()
    ops = [event["op"] for event in run("board", "log", "--json").json["events"]]
    assert ops == [entry["op"] for entry in agent.store.log_entries()]
    assert run("board", "log", "--op", "branch-conflict").out.startswith("2  ")
    past = run("board", "--at", 1, "--json").json
    assert [(c["id"], c["status"]) for c in past["commitments"]] == [(kept, "active")]
    assert "rebuilt from the log" in run("board", "--at", "2999-01-01").out


def test_show_gives_the_lineage_and_an_unknown_id_is_a_scoped_zero(run, agent):
    old = agent.says("The cache is Redis", "attr:cache=redis", "attr:ttl=60")
    new = agent.says("The cache is Valkey", "attr:cache=valkey", source="document")
    assert [c["id"] for c in run("board", "show", "1", "--json").json["commitments"]] == [old, new]
    out = run("board", "show", new).out
    assert "overrode the user" in out and "unpinned ttl=60" in out
    missing = run("board", "show", "c-0099", "--json")
    assert (missing.code, missing.json["scope"]["searched"], missing.json["commitments"]) == (
        1,
        2,
        [],
    )


def test_guard_and_digest_say_what_the_agent_is_held_to(run, agent):
    agent.configure("tier0_gate: block\napi_key: sk-secret\n")
    id_ = agent.says("PostgreSQL, in cents", f"{DB}=postgresql", "attr:amounts=cents")
    guard = run("board", "guard", "--json")
    assert (guard.code, [pin["enforced"] for pin in guard.json["pins"]]) == (0, [True, False])
    assert run("board", "digest", "--json").json["digest"] == agent.digest()
    agent.edit(id_, kind="wish")
    for command in ("guard", "digest"):
        broken = run("board", command)
        assert (broken.code, f"{id_}.yaml:5: `kind`" in broken.err) == (1, True)
        assert "sk-secret" not in guard.out + broken.out + broken.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--at", "9"], "there is no event 9"),
        (["--at", "lunch"], "an event's number or a time"),
        (["--store", "elsewhere"], "no store in elsewhere"),
        (["--check", "log"], "--check does not apply"),
    ],
)
def test_a_bad_request_names_its_cause(run, agent, arguments, cause):
    agent.drifts()
    done = run("board", *arguments)
    assert (done.code, cause in done.err) == (2, True)
