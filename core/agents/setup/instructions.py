"""The block in AGENTS.md, CLAUDE.md and the like that makes an agent read the rendered truths."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt

from truthdeck.core import limits
from truthdeck.core.agent_config.agents import AGENTS, CLAUDE, Agent
from truthdeck.core.agent_config.installed_hooks import read_json_settings
from truthdeck.core.agents.setup.edits import Edit, with_block
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.text import relative
from truthdeck.core.truths.paths.coverage import MANIFESTS, Coverage
from truthdeck.core.truths.registry.library import Registry

MARKERS = ("<!-- truthdeck:begin -->", "<!-- truthdeck:end -->")
_COMMON_FILE = "AGENTS.md"
_CODEX_BYTES = 32 * 1024
_INSTRUCTION_FILES = {name for agent in AGENTS.values() for name in agent.instructions}
_ADVICE = """\
If a request contradicts a truth, say so before you act. The `truthdeck` MCP server looks
up truths, your commitments and files. Each reply has a `scope`: read it before you
report that something does not exist. Leave conflicts, and verifying truths, to the user."""
_PACKAGES = """\
Some packages have truths of their own. Before you work in a package, read the instruction
file in its folder."""
_MARKDOWN = MarkdownIt()


def instruction_edits(
    root: Path, folders: Sequence[Path], agents: Sequence[Agent], registries: Sequence[Registry]
) -> list[Edit]:
    """Put each package's truths in its own instructions, and clear blocks that have no truths."""
    agents = [_as_configured(root, agent) for agent in agents]
    packages: dict[Path, list[Path]] = {root: []}
    for registry in registries:
        packages.setdefault(_package_of(root, registry), []).append(registry.rendering)
    uses_common_file = not agents or bool(_own_text(root / _COMMON_FILE))
    edits = []
    for folder, renderings in packages.items():
        closing = [_PACKAGES, _ADVICE] if len(packages) > 1 else [_ADVICE]
        files = [*_files_read(folder, agents, uses_common_file), *_files_with_block(root, folder)]
        # One file under two names is edited once, under its real name.
        files = list({os.path.realpath(f): f for f in sorted(files, key=_is_real)}.values())
        holders = {os.path.realpath(file) for file in files}
        holders -= {os.path.realpath(file) for file in files if holders & _imports(file)}
        for file in files:
            body = _body(file, renderings, closing if folder == root else [])
            if holders & _imports(file):
                body = ""
            elif _would_hide_common_file(file):
                body = f"@{_COMMON_FILE}"
            edits.append(_block_edit(file, body))
    # A folder with no truths can hold a link to one of those files, or be the target of one.
    edited = {os.path.realpath(edit.path) for edit in edits}
    stale = removal_edits(root, [folder for folder in folders if folder not in packages])
    return edits + [edit for edit in stale if os.path.realpath(edit.path) not in edited]


def removal_edits(root: Path, folders: Sequence[Path]) -> list[Edit]:
    # `.claude/CLAUDE.md` belongs to the folder above it.
    own = (folder for folder in folders if folder.name != ".claude")
    return [_block_edit(file, "") for folder in own for file in _files_with_block(root, folder)]


def not_loaded(root: Path, registries: Sequence[Registry]) -> Iterator[Registry]:
    """In a project that was set up, the registries that no instructions load: those added since."""
    for registry in registries if _files_with_block(root, root) else ():
        files = _files_with_block(root, _package_of(root, registry))
        if not any(_import_line(file, registry.rendering) in _text(file) for file in files):
            yield registry


def size_warnings(root: Path, agents: Sequence[Agent]) -> Iterator[str]:
    if (codex := AGENTS["codex"]) in agents:
        text = next(filter(None, (_text(root / name) for name in codex.instructions)), "")
        if len(text.partition(MARKERS[1])[0].encode()) > _CODEX_BYTES:
            yield "Codex reads only 32 KiB of instructions; move truthdeck's block to the top."


def _as_configured(root: Path, agent: Agent) -> Agent:
    """Gemini's settings can name other instruction files."""
    if agent.name != "gemini":
        return agent
    settings = read_json_settings(root / agent.server_files[0])
    context = settings.get("context")
    named = context.get("fileName") if isinstance(context, dict) else None
    named = named or settings.get("contextFileName")
    listed = named if isinstance(named, list) else [named]
    names = tuple(n for n in listed if isinstance(n, str) and re.fullmatch(r"[\w.-]+\.md", n))
    return agent._replace(instructions=names, new_instructions=names[0]) if names else agent


def _package_of(root: Path, registry: Registry) -> Path:
    """The nearest folder above a registry that is a package, with instructions of its own."""
    names = (*_INSTRUCTION_FILES, *MANIFESTS)
    for folder in map(Path, Coverage(str(root)).start_folders(registry.name)):
        if folder == root or not folder.is_relative_to(root):
            break
        is_marked = any(os.path.exists(folder / name) for name in names)
        if is_marked and _real_files(folder).isdisjoint(_real_files(root)):
            return folder
    return root


def _real_files(folder: Path) -> set[str]:
    return {os.path.realpath(folder / name) for name in _INSTRUCTION_FILES}


def _files_read(folder: Path, agents: Sequence[Agent], uses_common_file: bool) -> Iterator[Path]:
    if uses_common_file or os.path.lexists(folder / _COMMON_FILE):
        yield folder / _COMMON_FILE
    for agent in agents:
        existing = filter(os.path.lexists, (folder / name for name in agent.instructions))
        yield next(existing, folder / agent.new_instructions)
    # A package can have instructions for an agent of which the top folder shows no sign.
    for agent in AGENTS.values():
        if agent.name not in (each.name for each in agents):
            yield from [f for name in agent.instructions if _own_text(f := folder / name)][:1]


def _files_with_block(root: Path, folder: Path) -> list[Path]:
    names = set(_INSTRUCTION_FILES)
    if os.path.exists(root / ".gemini"):
        names.update(_as_configured(root, AGENTS["gemini"]).instructions)
    return [folder / name for name in sorted(names) if MARKERS[0] in _text(folder / name)]


def _is_real(file: Path) -> bool:
    return not file.is_symlink()


def _would_hide_common_file(file: Path) -> bool:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    is_new = file.name == CLAUDE.new_instructions and not _own_text(file)
    return is_new and bool(_own_text(file.with_name(_COMMON_FILE)))


def _import_line(file: Path, rendering: Path) -> str:
    """Claude Code and Gemini load a path after an `@`. Other agents follow the sentence."""
    return "- @" + relative(rendering, file.parent).replace(" ", "\\ ")


def _body(file: Path, renderings: Sequence[Path], closing: Sequence[str]) -> str:
    imports = "\n".join(_import_line(file, path) for path in renderings)
    reading = ["Read these before you start work, and respect what they say:", imports]
    return "\n\n".join(["## Ground truths", *(reading if renderings else []), *closing])


def _block_edit(path: Path, body: str) -> Edit:
    def change(text: str) -> str:
        new = _with_body(path, text, body)
        if body and _with_body(path, new, "") == new:
            raise FileError(path, "ends inside a code fence; close the fence")
        return new

    return Edit(path, "load the truths" if body else "remove truthdeck's block", change)


def _with_body(path: Path, text: str, body: str) -> str:
    # A lone carriage return ends a line for Markdown, but not for our count of lines.
    tokens = _MARKDOWN.parse(text.replace("\r", " "))
    code = (range(*t.map) for t in tokens if t.map and t.type in ("fence", "code_block"))
    return with_block(path, text, MARKERS, body, {line for lines in code for line in lines})


def _imports(file: Path) -> set[str]:
    """The real paths of the files that this one loads with `@`, outside code and our block."""
    if file.name.startswith("AGENTS"):  # Most agents that read it follow no imports.
        return set()
    spans = (child for token in _MARKDOWN.parse(_own_text(file)) for child in token.children or ())
    prose = " ".join(span.content for span in spans if span.type == "text")
    names = re.findall(r"(?<!\S)@([\w./-]*\w)", prose)
    return {os.path.realpath(file.parent / name) for name in names}


def _own_text(file: Path) -> str:
    """What the user wrote: a file's text without our block."""
    try:
        return _with_body(file, _text(file), "").strip()
    except FileError:
        return _text(file)


def _text(file: Path) -> str:
    """Empty for a file that is missing or unreadable. An edit to it reports the cause."""
    try:
        return read_text(file, limits.SETTINGS_BYTES).text if os.path.isfile(file) else ""
    except FileError:
        return ""
