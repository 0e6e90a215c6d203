"""The truth list's empty-state message: why it is empty, and which keys help."""

from collections.abc import Callable, Sequence

from textual.content import Content

from truthdeck.core.text import counted, first_few, relative
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.truths.search.run import Found
from truthdeck.tui.text import INFO, MUTED, WARN, line, lines, offer, sentence


def rule_files(library: Library) -> list[str]:
    """The files that an import would read. This walks the project."""
    from truthdeck.core.truths.importing.sources import source_files

    files = source_files(Places(library).coverage, library.root)
    return [relative(file, library.root) for file in files]


def empty_list(
    library: Library, found: Found, rule_files: Sequence[str], key: Callable[[str], str]
) -> Content:
    cause = (f"{sentence(found.cause)}.", "bold")
    if found.hidden:
        clear = offer(key("clear"), "clears the filters")
        return lines(cause, "", clear, offer(key("filter"), "changes them"))
    if library.truths:
        match = offer(key("match"), "allows for typos, or other matching")
        return lines(cause, "", match, offer(key("clear"), "clears the search"))
    if library.problems:
        problems = (line(f"▲ {problem}", WARN) for problem in library.problems[:3])
        return lines(cause, "", *problems, "", offer(key("open"), "opens the file at that line"))
    if library.registries:
        looked = f"Looked in {', '.join(registry.name for registry in library.registries)}."
    else:
        cause = ("No registry in this project yet.", "bold")
        looked = (
            f"Looked in {library.root} for ground_truths.yaml, for YAML with `statements` under"
            " registries/, and at the paths in truthdeck.toml."
        )
    return lines(
        cause,
        "A ground truth is a fact that agents must respect, kept in a YAML file with its evidence.",
        "",
        _import_offer(rule_files, key("import")) if rule_files else None,
        offer(key("add"), "adds the first truth"),
        None if library.registries else offer(key("init"), "starts a registry"),
        "",
        (looked, MUTED),
    )


def _import_offer(files: Sequence[str], key: str) -> Content:
    found = f"Found {counted(len(files), 'file')} with rules or decisions: "
    named = line(f"{found}{first_few(files)}.", INFO)
    return lines(named, "", offer(key, "imports them: take, edit or skip each rule with one key"))
