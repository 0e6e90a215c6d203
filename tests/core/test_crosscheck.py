import pytest
from board_stores import DB, Agent

from truthdeck.core.crosscheck import crosscheck, propose_truth, shared_pins
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.workspace.project import Project


def registry(pins, status="current"):
    return (
        "statements:\n"
        "  - id: GT-DB-001\n"
        f"    status: {status}\n"
        "    scope: platform\n"
        "    statement: Orders are kept in PostgreSQL.\n"
        f"    pins: {pins}\n"
    )


def against(root):
    project = Project(root)
    return crosscheck(project.board(), project.library())


def test_only_the_side_that_differs_contradicts_the_truth(root, write):
    write("ground_truths.yaml", registry("{persistence.primary_db: postgresql}"))
    kept, drift = Agent(root).drifts()
    [found] = against(root)
    assert (
        str(found) == f"{drift} pins persistence.primary_db=mongodb, and GT-DB-001 says postgresql"
    )
    project = Project(root)
    met = shared_pins(project.board().commitments, project.library())
    assert [(m.commitment.id, m.agrees) for m in met] == [(kept, True), (drift, False)]


@pytest.mark.parametrize("status", ["tentative", "deprecated"])
def test_a_truth_that_is_not_current_contradicts_nothing(root, write, status):
    write("ground_truths.yaml", registry("{persistence.primary_db: postgresql}", status))
    Agent(root).drifts()
    assert against(root) == ()


def test_a_commitment_that_has_ended_contradicts_nothing(root, write):
    write("ground_truths.yaml", registry("{persistence.primary_db: postgresql}"))
    agent = Agent(root)
    agent.says("Orders go to MongoDB", f"{DB}=mongodb")
    assert len(against(root)) == 1
    agent.says("Orders go to PostgreSQL after all", f"{DB}=postgresql")
    assert against(root) == ()


@pytest.mark.parametrize(
    ("pins", "same", "other"),
    [
        ("{Db: PostgreSQL}", "db=postgresql", "db=postgres"),
        ("{'attr:db': pg}", "db = pg", "db=mysql"),
        ("{python: 3.10}", "python=3.10", "python=3.1"),
        ("{retries: 3}", "retries=3", "retries=30"),
        ("{tls: true}", "tls=True", "tls=false"),
        ("{country: no}", "country=NO", "country=false"),
        ("{url: 'a=b'}", "url=a=b", "url=a"),
    ],
)
def test_values_are_compared_as_written_apart_from_case(root, write, pins, same, other):
    write("ground_truths.yaml", registry(pins))
    agent = Agent(root)
    agent.says("This one agrees", f"attr:{same}")
    differs = agent.says("This one differs", f"attr:{other}", source="none")
    assert [found.commitment.id for found in against(root)] == [differs]


def test_a_backed_commitment_becomes_a_tentative_truth_once(root, write):
    before = registry("{cache: redis}")
    path = write("ground_truths.yaml", before)
    id_ = Agent(root).says("Jobs: run on\nRabbitMQ # now", "topic:queue", "attr:broker=rabbitmq")
    project = Project(root)
    commitment = project.board().find(id_)
    propose_truth(commitment, project.library())
    library = project.library()
    truth = library.truths[-1]
    assert (truth.status, truth.summary) == ("tentative", "Jobs: run on RabbitMQ # now")
    assert (dict(truth.pins), list(truth.tags)) == ({"broker": "rabbitmq"}, ["queue"])
    assert [(root / evidence).is_file() for evidence in truth.evidence] == [True]
    assert path.read_text().startswith(before) and not library.problems
    with pytest.raises(TruthdeckError, match=f"already the truth {truth.name}"):
        propose_truth(commitment, library)


def test_an_unbacked_or_ended_commitment_cannot_become_a_truth(root, write):
    path = write("ground_truths.yaml", registry("{cache: redis}"))
    before, agent = path.read_text(), Agent(root)
    ended, guess = agent.drifts()
    agent.edit(ended, status="retracted")
    project = Project(root)
    for id_, cause in ((ended, "is retracted"), (guess, "is unbacked")):
        with pytest.raises(TruthdeckError, match=cause):
            propose_truth(project.board().find(id_), project.library())
    assert path.read_text() == before
