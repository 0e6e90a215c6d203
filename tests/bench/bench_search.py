"""Search, beside plain ripgrep on the same generated tree."""

import asyncio
import os
import random
import shutil
import statistics
import subprocess
import time

from measuring import TRUTHDECK, Figure, command_seconds, peak_megabytes
from screen import workbench

FILES = 100_000
FILES_A_FOLDER = 20
RUNS = 5
NEEDLE = "quokka_ledger"


def build(root, files):
    """A repository of 2 kB source files. A few are hidden, ignored or binary. 1 in 200 hits."""
    chance = random.Random(5)
    words = [
        "".join(chance.choices("etaoinshrdlucm_", k=chance.randint(2, 9))) for _ in range(3000)
    ]
    lines = [" ".join(chance.choices(words, k=7)) for _ in range(5000)]
    root.mkdir()
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / ".gitignore").write_text("*.log\n*.py[cod]\nbuild/\n/dist\nnode_modules/\n.env*\n")
    for number in range(files):
        index = number // FILES_A_FOLDER
        name = {17: ".cache", 33: "build"}.get(index % 50, f"module{index % 50}")
        folder = root / f"area{index // 500}" / f"package{index // 50}" / name
        if number % FILES_A_FOLDER == 0:
            folder.mkdir(parents=True)
        body = chance.choices(lines, k=44)
        if number % 200 == 7:
            body[20] = f"total = {NEEDLE}({number})"
        suffix = {101: "log", 303: "png"}.get(number % 500, "py")
        text = "\0" * (suffix == "png") + "\n".join(body) + "\n"
        (folder / f"file{number}.{suffix}").write_text(text)
    # The pane keeps the listing of a folder only once the folder has settled.
    time.sleep(2)


def in_turns(root, *commands):
    """Median wall times. The commands take turns, so that a busy spell slows them all."""
    rounds = [[command_seconds(each, root, runs=1) for each in commands] for _ in range(RUNS)]
    return map(statistics.median, zip(*rounds, strict=True))


async def in_the_pane(root, plain):
    """The time from a new query to its first hits drawn and to its final count, and rg's."""
    rounds = []
    async with workbench(root, pane="search") as user:
        await user.idle()
        pane = user.app.deck.panes["search"]
        field, rows, bar = (pane.query(name).first() for name in ("Field", "Rows", "Coverage"))
        for _ in range(RUNS):
            start = time.perf_counter()
            field.value = NEEDLE
            while not rows.selected:
                await asyncio.sleep(0.005)
            drawn = asyncio.Event()
            rows.call_after_refresh(drawn.set)
            await drawn.wait()
            first = time.perf_counter() - start
            while bar.running:
                await asyncio.sleep(0.005)
            whole = time.perf_counter() - start
            await user.see(f"total = {NEEDLE}")
            field.value = ""
            await user.see("Type to search")
            await user.idle()
            rounds.append((first, whole, command_seconds(plain, root, runs=1)))
    return map(statistics.median, zip(*rounds, strict=True))


def figures(folder, scale):
    assert shutil.which("rg"), "this benchmark needs ripgrep"
    os.environ["TRUTHDECK_HOME"] = str(folder / "home")
    # An installed copy is compiled once, and not at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    root, files = folder / "project", int(FILES * scale)
    build(root, files)
    yield from measured(root, files)


def measured(root, files):
    size = f"{files:,} files"

    def figure(name, ours, peer, target=None, peer_name="rg", unit="s"):
        # At a smaller size, starting Python outweighs the search.
        target = target if files == FILES else None
        return Figure(f"{name}, {size}", ours, unit, peer, peer_name, ratio_at_most=target)

    search, plain = [*TRUTHDECK, "search"], ["rg", "--no-config", "-n", NEEDLE, "."]
    builtin = [*search, "--engine", "builtin", NEEDLE]
    peer, ours, own = in_turns(root, plain, [*search, NEEDLE], builtin)
    yield figure("`search`, a literal, exact counts", ours, peer, 1.6)
    yield figure("`search`, a literal, built-in matcher", own, peer, 5)

    regex = r"\w+_ledger\(\d+"
    peer, ours = in_turns(root, ["rg", "--no-config", "-n", regex, "."], [*search, regex])
    yield figure("`search`, a regex, exact counts", ours, peer, 1.6)

    peer, ours = in_turns(root, ["rg", "--no-config", "wombat", "."], [*search, "wombat"])
    yield figure("`search`, no hits, with the second look", ours, peer)

    first, whole, peer = asyncio.run(in_the_pane(root, plain))
    yield figure("Pane: a repeated query", whole, peer, 1.2)
    yield Figure(f"Pane: first hits drawn, {size}", first, at_most=0.2)

    few = peak_megabytes([*search, NEEDLE], root)
    # About a quarter of the 44 lines of each file.
    lines = f"about {files * 10:,} hits"
    for name, flags in (("counted", []), ("printed", ["--no-limit"])):
        many = peak_megabytes([*search, *flags, "^[etao]"], root)
        yield figure(f"Peak memory, {lines} {name}", many, few, 1.5, "a rare word", "MB")
