"""Run the benchmarks and print a Markdown table: `make bench [ONLY="truths board"]`.

Each `bench_*.py` here has `figures(folder, scale)`, which builds its input in `folder` at `scale`
times the stated size and yields `Figure`s.
"""

import argparse
import importlib
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "support"))


def amount(value, unit):
    if unit == "s" and value < 1:
        return f"{value * 1000:.3g} ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def row(figure):
    peer = f"{amount(figure.peer, figure.unit)} ({figure.peer_name})" if figure.peer else ""
    ratio = f"{figure.ratio:.2g}" if figure.peer else ""
    targets = []
    if figure.ratio_at_most is not None:
        targets.append(f"ratio ≤ {figure.ratio_at_most:g}")
    if figure.at_most is not None:
        targets.append(f"≤ {amount(figure.at_most, figure.unit)}")
    verdict = f"{', '.join(targets)}: {'met' if figure.met else '**missed**'}" if targets else ""
    return f"| {figure.name} | {amount(figure.ours, figure.unit)} | {peer} | {ratio} | {verdict} |"


def print_figures(name, scales):
    print(f"\n### {name.capitalize()}\n")
    print("| Measure | truthdeck | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for scale in scales:
        with tempfile.TemporaryDirectory() as folder:
            for figure in importlib.import_module(f"bench_{name}").figures(Path(folder), scale):
                print(row(figure), flush=True)


def main():
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(known)}")
    parser.add_argument("--scale", type=float, action="append", help="default: 1 and 0.1")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(known):
        parser.error(f"no benchmark is named {min(unknown)}; choose from {', '.join(known)}")
    failed = []
    # Each gets its own process, since it may change the environment, and one may fail.
    for name in arguments.only or known:
        child = Process(target=print_figures, args=(name, arguments.scale or (1, 0.1)))
        child.start()
        child.join()
        if child.exitcode:
            failed.append(name)
    if failed:
        sys.exit(f"These benchmarks did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
