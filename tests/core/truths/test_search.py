import pytest
from truths_samples import SHOP, library_of, registry_of

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.search.run import Filters, search, show
from truthdeck.core.truths.search.score import match_elsewhere
from truthdeck.core.word_match import spans, terms_of


@pytest.fixture
def holding(root, write):
    def holding(*entries):
        write("ground_truths.yaml", registry_of(*entries))
        return library_of(root)

    return holding


@pytest.fixture
def shop(root, write):
    write("ground_truths.yaml", SHOP)
    write("billing/ground_truths.yaml", registry_of("statement: Invoices list their orders."))
    return library_of(root)


def ids(found):
    return [truth.id for truth in found.truths]


def test_fields_rank_by_their_weights(holding):
    library = holding(
        "agent_guidance: {avoid: [kiwi]}",
        "evidence: [kiwi.py]",
        "tags: [kiwi]",
        "rationale: For kiwi.",
        "statement: It is kiwi.",
        "id: GT-KIWI-6",
        "",
    )
    found = search(library, "kiwi")
    assert ids(found) == ["GT-KIWI-6", "GT-T-5", "GT-T-4", "GT-T-3", "GT-T-2", "GT-T-1"]
    assert list(map(int, found.scores)) == [6, 5, 4, 3, 2, 1]
    assert (found.scope.searched, found.scope.hits) == (7, 6)


def test_ties_go_to_what_holds_now(holding):
    library = holding("status: deprecated", "status: tentative", "", "")
    assert ids(search(library, "fact")) == ["GT-T-3", "GT-T-4", "GT-T-2", "GT-T-1"]


def test_an_id_finds_its_truth_first_and_no_longer_id(holding):
    library = holding("id: GT-T-10", "statement: See GT-T-1.\nrationale: GT-T-1", "id: GT-T-1")
    assert ids(search(library, "gt-t-1")) == ["GT-T-1", "GT-T-2"]
    assert "GT-T-10" in ids(search(library, "gt-t-1", typing=True))


@pytest.mark.parametrize(
    ("statement", "query", "marked"),
    [
        ("Le Café ferme.", "CAFE", ["Café"]),
        ("Le Cafe\u0301 ferme.", "café", ["Cafe\u0301"]),
        ("Die Straße endet.", "strasse endet", ["Straße", "endet"]),
        ("Příliš žluťoučký", "zlutoucky", ["žluťoučký"]),
        ("注文はデータベースに保存する", "データベース", ["データベース"]),
        ("注文はデータ ベースに保存する", "データベース", ["データ ベース"]),
        ("注文はﾃﾞｰﾀに保存", "データ", ["ﾃﾞｰﾀ"]),
        ("Use C++ (a.*b).", "c++ (a.*b)", ["C++", "(a.*b)"]),
    ],
)
def test_text_is_found_and_marked_whatever_its_case_accents_or_script(
    holding, statement, query, marked
):
    found = search(holding(f"statement: {statement}", ""), query)
    assert ids(found) == ["GT-T-1"]
    assert [statement[start:end] for start, end in spans(statement, found.terms)] == marked


def test_a_match_outside_the_statement_is_shown_where_it_is(shop):
    (truth,) = search(shop, "migration").truths
    assert match_elsewhere(truth, terms_of("migration")) == (
        "guidance",
        "…schema through a migration.",
    )


@pytest.mark.parametrize(
    ("query", "mode", "hint"),
    [
        ("postgersql", "words", "no truth contains `postgersql`; --similar"),
        ("GT-SHOP-009", "words", "no truth has the id GT-SHOP-009 among 4 truths"),
        ("refunds postgresql", "words", "no truth contains them all"),
        ("stored orders", "exact", "not as this phrase"),
        ("zebra", "similar", "or anything like it"),
        ("what is a zebra", "any", "any of these words"),
    ],
)
def test_a_zero_has_its_denominator_and_a_hint(shop, query, mode, hint):
    found = search(shop, query, mode=mode)
    assert (found.truths, found.scope.searched) == ((), 4)
    assert hint in found.hint


def test_similar_results_are_labelled_and_come_last(holding):
    library = holding("statement: Use a ledger.\ntags: [ledger]", "source: A legder.", "")
    printed = search(library, "legder", mode="similar").to_json()["truths"]
    assert [(t["id"], t["match"]) for t in printed] == [("GT-T-2", "exact"), ("GT-T-1", "similar")]


@pytest.mark.parametrize("question", ["Where do we store an order?", "what about refunding"])
def test_a_question_finds_truths_by_its_subjects(shop, question):
    best = "GT-SHOP-001" if "order" in question else "GT-SHOP-002"
    assert ids(search(shop, question, mode="any"))[0] == best


@pytest.mark.parametrize(
    ("filters", "expected", "reason"),
    [
        (
            Filters(statuses=["Tentative", "deprecated"]),
            ["GT-SHOP-002", "GT-SHOP-003"],
            "by status",
        ),
        (Filters(scopes=["platform"]), ["GT-SHOP-001"], "by scope"),
        (Filters(tags=["PAYMENTS"]), ["GT-SHOP-002"], "by tag"),
        (Filters(registries=["billing"]), ["GT-T-1"], "in other registries"),
        (Filters(needs_look=()), [], "needing no look"),
    ],
)
def test_a_filter_counts_what_it_leaves_out(shop, filters, expected, reason):
    found = search(shop, "", filters)
    assert ids(found) == expected
    assert found.scope.reasons == {reason: 4 - len(expected)}


def test_a_zero_says_how_many_matches_the_filters_hid(shop):
    found = search(shop, "orders", Filters(statuses=["tentative"]))
    assert (found.truths, found.hidden) == ((), 3)
    assert "the filters hid 3 truths" in found.hint


def test_a_limit_keeps_the_full_count(shop):
    scope = search(shop, "orders", limit=1).scope
    assert (scope.hits, scope.shown) == (3, 1)


def test_an_unknown_registry_is_an_error_that_lists_the_known(shop):
    with pytest.raises(TruthdeckError, match=r"there are: billing/ground_truths\.yaml"):
        search(shop, "", Filters(registries=["nope"]))


def test_an_unknown_id_points_to_a_file_that_could_not_be_read(root, write):
    assert "no registry was found" in show(library_of(root), "GT-1").hint
    write("ground_truths.yaml", "statements: [")
    assert "may be in a file that cannot be read" in show(library_of(root), "GT-1").hint
