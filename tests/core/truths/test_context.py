import pytest
from truths_samples import SHOP, library_of

from truthdeck.core.errors import FileError
from truthdeck.core.truths.rendering.agent_context import compose
from truthdeck.core.truths.rendering.sync import sync


@pytest.fixture
def composed(root, write):
    write("reference/ground_truths.yaml", SHOP)
    write("decisions/2-cache.md", "# Cache\r\n\r\nValkey.\r\n".encode("utf-16"))
    write("decisions/1-database.md", "# Database\n")

    def composed(knowledge):
        text = f"name: Reviewer\ncontext_composition:\n  domain_knowledge: {knowledge}\n"
        return compose(write("agents/reviewer.yaml", text), root)

    return composed


def test_one_document_says_what_it_included_and_left_out(root, write, composed):
    write("decisions/diagram.png", b"\x89PNG")
    write("decisions/empty.md", "\n")
    write("decisions/.drafts/secret.md", "Draft")
    sync(library_of(root))
    context = composed("[reference/, decisions, decisions/1-database.md]\n  examples: [x]")
    assert [part.path for part in context.included] == [
        "reference/ground_truths.yaml",
        "decisions/1-database.md",
        "decisions/2-cache.md",
    ]
    for told in (
        "reference/ground_truths.yaml: 2 of 3 truths shown; left out: 1 deprecated",
        "reference/GROUND_TRUTHS.md: generated from a registry",
        "decisions/diagram.png: neither Markdown nor a registry",
        "decisions/empty.md: empty",
        "decisions/.drafts: a hidden or linked folder",
        "`context_composition.examples` is not read",
        "Orders are stored in PostgreSQL. (GT-SHOP-001)",
        "# Cache\n\nValkey.",
    ):
        assert context.document.count(told) == 1
    assert (context.scope.searched, context.scope.present, context.is_whole) == (3, 7, True)


@pytest.mark.parametrize(
    "knowledge",
    [
        "decisions",
        "[../decisions/]",
        "['decisions/*.md']",
        "['decisions\\1-database.md', decisions/2-cache.md]",
        "[{path: decisions, why: history}]",
        "{records: [decisions]}",
    ],
)
def test_paths_are_read_as_people_list_them(composed, knowledge):
    assert len(composed(knowledge).included) == 2


def test_a_missing_path_is_an_error_at_its_line(composed):
    with pytest.raises(FileError, match=r"reviewer\.yaml:5: lists what does not exist: gone\.md"):
        composed("\n    - decisions\n    - gone.md")


def test_an_agent_with_no_knowledge_is_an_error(composed):
    with pytest.raises(FileError, match="lists nothing"):
        composed("[]")


def test_a_file_that_cannot_be_read_is_named_in_the_document(write, composed):
    write("reference/ground_truths.yaml", "statements: [")
    context = composed("[reference/ground_truths.yaml, decisions]")
    assert not context.is_whole
    assert "reference/ground_truths.yaml:2: invalid YAML" in context.document
