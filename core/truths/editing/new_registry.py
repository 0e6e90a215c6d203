"""Starting a registry."""

import os
from collections.abc import Iterable
from datetime import date
from importlib.resources import files
from pathlib import Path
from string import Template

from truthdeck.core.boundary.outside import check_path
from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import update
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.text import relative
from truthdeck.core.truths.editing.steps import Edited
from truthdeck.core.truths.editing.yaml_edit import rewrite

DEFAULT_NAME = "ground_truths.yaml"


def start_registry(root: Path, path: str | None = None, title: str | None = None) -> Path:
    """Write a registry with no truths, at a path or in a folder. It never replaces one."""
    target = root / (path or DEFAULT_NAME)
    if target.suffix not in (".yaml", ".yml"):
        target /= DEFAULT_NAME
    # Typing a path outside the project is consent, unless a symlink leads somewhere else.
    check_path(root, target, lambda real: real == Path(os.path.normpath(target)))
    subject = target.stem if target.stem != "ground_truths" else root.name
    starter = files("truthdeck.registries").joinpath("starter.yaml.sample").read_text("utf-8")
    text = Template(starter).substitute(title="untitled", today=date.today())
    document = parse_yaml(text, target)
    metadata = {**document["metadata"], "title": title or f"{subject} ground truths"}
    text, _, _ = rewrite(text, document, {**document, "metadata": metadata}, target)

    def fill(found: bytes) -> bytes:
        if found.strip():
            raise FileError(target, "exists already; add to it with `truthdeck truths add`")
        return text.encode()

    update(target, fill)
    return target


def started(path: Path, root: Path, discovered: Iterable[Path]) -> Edited:
    """The report on a new registry, which warns if discovery will not find it."""
    name = relative(path, root)
    is_found = path.resolve() in map(Path.resolve, discovered)
    unfound = f"{name} will be found once truthdeck.toml lists it under [truths] registries"
    return Edited((), f"started {name}", () if is_found else (unfound,))
