"""From what the user typed to a model that starts on first use."""

import os
from importlib.util import find_spec
from pathlib import Path

from truthdeck.core.models import catalogue
from truthdeck.core.models.cached import CachedModel
from truthdeck.core.models.model import Model, ModelError, OnProgress, unreported

_MAGIC = b"GGUF"


def open_model(spec: str, on_progress: OnProgress | None = None, *, cached: bool = False) -> Model:
    """The model for a name, a GGUF file or a local server's address. Raises ModelError.

    With `cached`, a file's replies are kept on disk. A server's never are: its model can change.
    """
    if catalogue.is_server(spec):
        from truthdeck.core.models.server import ServerModel

        return ServerModel(spec)
    if cause := missing(spec):
        raise ModelError(cause)
    from truthdeck.core.models.child_process import ChildModel

    file = catalogue.file_of(spec)
    model = ChildModel(catalogue.short_name(spec), file, on_progress or unreported)
    return CachedModel(model, catalogue.cache_folder(file) / "replies") if cached else model


def pinned(spec: str) -> str:
    """The spelling under which results are kept. A server is asked which model it serves."""
    if catalogue.is_server(spec):
        from truthdeck.core.models.server import ServerModel

        return ServerModel(spec).pinned
    return catalogue.canonical(spec)


def has_runtime() -> bool:
    return find_spec("llama_cpp") is not None


def missing(spec: str) -> str | None:
    """What keeps a model from running and how to fix it, as far as is known without loading."""
    if spec == catalogue.NO_MODEL or catalogue.is_server(spec):
        return None
    causes = [_file_missing(spec)]
    if not has_runtime():
        causes.append(
            "llama-cpp-python is not installed; in a clone of truthdeck, run `make install` "
            "or `pip install '.[llm]'`"
        )
    return ". Also, ".join(filter(None, causes)) or None


def _file_missing(spec: str) -> str | None:
    file = catalogue.file_of(spec)
    if os.path.exists(file):
        return not_gguf(file)
    if spec in catalogue.CATALOGUE:
        return f"the model {spec} is not downloaded; run `truthdeck model pull {spec}`"
    if file.parent == catalogue.folder():
        return f"no model is named {spec!r}; see `truthdeck model list`"
    return f"{spec}: no such model file; `truthdeck model pull` downloads one from the hub"


def not_gguf(file: Path) -> str | None:
    """Why a file cannot be a model, if its first bytes tell."""
    if not os.path.isfile(file):
        return f"{file} is not a file; name a .gguf file"
    try:
        with file.open("rb") as opened:
            magic = opened.read(len(_MAGIC))
    except OSError as error:
        return f"{file} cannot be read: {error.strerror}"
    return None if magic == _MAGIC else f"{file} is not a GGUF model file"
