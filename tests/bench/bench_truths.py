"""Truths: loading, keystrokes, start-up, edits, many registries, and refusals of hostile YAML."""

import asyncio
import statistics
import sys
import time
from functools import partial

from measuring import TRUTHDECK, Figure, command_seconds, seconds
from ruamel.yaml import YAML
from screen import workbench
from truths_samples import ALIAS_BOMB, TODAY, large_registry, library_of, registry_of

from truthdeck.core import limits
from truthdeck.core.settings import Settings
from truthdeck.core.truths.editing.operations import verify
from truthdeck.core.truths.health.report import check
from truthdeck.core.truths.registry.parse import read_registry
from truthdeck.core.truths.search.run import search
from truthdeck.core.truths.search.score import index_of

REGISTRIES = 10
QUERIES = ("every refund ledger", "GT-R3-00042", "session token cache", "because invoice")
KEYSTROKE_SECONDS = 0.05


def figures(folder, scale):
    count = round(10_000 * scale)
    root = project(folder / "large", count, REGISTRIES)
    yield from loading(root, count)
    yield from typing(root, count)
    yield from upkeep(root, count)
    yield command(folder / "small", round(200 * scale))
    yield many_registries(folder, max(round(50 * scale), 1))
    if scale == 1:
        yield from refusals(folder)


def project(root, count, registries):
    (root / "registries").mkdir(parents=True)
    for number in range(registries):
        text = large_registry(count // registries, f"GT-R{number}", seed=number)
        (root / "registries" / f"r{number}.yaml").write_text(text)
    return root


def loading(root, count):
    paths = list(root.glob("registries/*.yaml"))
    texts = [path.read_text() for path in paths]
    yield Figure(
        f"Load {count:,} truths",
        seconds(lambda: [read_registry(path, root) for path in paths], runs=3),
        peer=seconds(lambda: [YAML().load(text) for text in texts], runs=1),
        peer_name="ruamel's round-trip load",
        ratio_at_most=1 / 5,
    )


def typing(root, count):
    library = library_of(root)
    yield Figure(f"Index {count:,} truths, once", seconds(lambda: index_of(library), runs=1))
    yield Figure(
        f"Slowest keystroke's search in {count:,} truths",
        slowest_keystroke(lambda query: search(library, query, typing=True)),
        at_most=KEYSTROKE_SECONDS,
    )
    yield Figure(
        f"Slowest keystroke in the pane, searched and drawn, {count:,} truths",
        asyncio.run(slowest_in_the_pane(root)),
        at_most=KEYSTROKE_SECONDS,
    )


def slowest_keystroke(answer):
    """The queries typed a letter at a time, in rounds so that no round meets kept scores."""
    typed = [query[:end] for query in QUERIES for end in range(1, len(query) + 1)]
    rounds = [[seconds(partial(answer, query), runs=1) for query in typed] for _ in range(5)]
    return max(map(statistics.median, zip(*rounds, strict=True)))


async def slowest_in_the_pane(root):
    """Times the pane's handler and a drawing of the list. The pilot's own waits are left out."""
    async with workbench(root, pane="truths", size=(200, 50)) as user:
        pane = user.app.query_one("TruthsPane")
        await user.until(lambda: pane.snapshot.health, "the health check")
        await user.idle()
        field, rows = pane.query_one("Field"), pane.query_one("RowList")

        def keystroke(query):
            with field.prevent(field.Changed):
                field.value = query
            pane.on_input_changed()
            rows.render_lines(rows.size.region)

        return slowest_keystroke(keystroke)


def upkeep(root, count):
    library = library_of(root)
    yield Figure(
        f"Check the health of {count:,} truths",
        seconds(lambda: check(library, Settings(), TODAY), runs=1),
    )
    registry, truths = library.registries[0], iter(library.registries[0].truths)

    def round_trip():
        YAML().dump(YAML().load(registry.path), root / "dumped.yaml")

    yield Figure(
        f"Verify one truth in a registry of {len(registry.truths):,}",
        seconds(lambda: verify(library, next(truths), by="bench"), runs=3),
        peer=seconds(round_trip, runs=1),
        peer_name="ruamel's load and dump",
    )


def command(root, count):
    project(root, count, 2)
    return Figure(
        f"`truths search` on {count} truths",
        command_seconds([*TRUTHDECK, "truths", "search", "refund"], root, runs=9),
        peer=command_seconds([sys.executable, "-c", "pass"], root, 9),
        peer_name="a bare Python start",
        ratio_at_most=5,
    )


def many_registries(folder, few):
    """Each package has a registry, with a check of its own pattern over its ten files."""

    def check_seconds(count):
        root = folder / f"packages-{count}"
        for number in range(count):
            (source := root / f"p{number}" / "src").mkdir(parents=True)
            for file in range(10):
                (source / f"m{file}.py").write_text("import os\n" * 50)
            check = f"checks: [{{pattern: 'import +banned{number}', path: src, expect: absent}}]"
            (source.parent / "ground_truths.yaml").write_text(
                registry_of(f"id: P-{number}\n{check}")
            )
        return command_seconds([*TRUTHDECK, "truths", "check"], root, runs=3)

    return Figure(
        f"`truths check` on {10 * few} registries with a check each",
        check_seconds(10 * few),
        peer=check_seconds(few),
        peer_name=f"the same on {few}",
        ratio_at_most=10,
    )


def refusals(folder):
    hostile = {
        "over the size limit": "#" * (limits.YAML_BYTES + 1),
        "nested a million deep": "statements: " + "[" * 1_000_000,
        "whose aliases stand for a billion values": ALIAS_BOMB,
    }
    for name, text in hostile.items():
        path = folder / "hostile.yaml"
        path.write_text(text)
        start = time.perf_counter()
        assert "limit" in read_registry(path, folder).problems[0].message
        yield Figure(f"Refuse YAML {name}", time.perf_counter() - start, at_most=0.1)
