"""Getting a model into the user's state: from the catalogue, from the hub, or from a path.

Work in progress lives in a folder of its own, and a model gets its name only when it is whole.
"""

from __future__ import annotations

import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from truthdeck.core.errors import FileError
from truthdeck.core.models import catalogue, memory
from truthdeck.core.models.catalogue import Entry, Weights
from truthdeck.core.models.digest import file_digest
from truthdeck.core.models.load import has_runtime, not_gguf
from truthdeck.core.models.model import ModelError, OnProgress, Progress, unreported
from truthdeck.core.models.quantize import quantize
from truthdeck.core.text import byte_size

if TYPE_CHECKING:
    from truthdeck.core.models.hub import Remote

_HUB_ADDRESS = re.compile(r"(?:https?://)?(?:huggingface\.co|hf\.co)/|hf://")
_HUB_NAME = re.compile(
    r"(?P<repository>\w[\w.-]*/\w[\w.-]*)"
    r"(?:(?:/(?:blob|resolve)/main)?/(?P<file>[^?]+\.gguf)(?:\?.*)?|:(?P<quantisation>\w+)|/)?"
)
_SPLIT = re.compile(r"-\d{5}-of-\d{5}\.gguf$")


@dataclass(frozen=True)
class Pull:
    """What pulling a model would do. With nothing to download or link, it is there already."""

    name: str
    file_bytes: int
    remotes: tuple[Remote, ...] = ()
    converts: Weights | None = None
    local: Path | None = None

    @property
    def needed(self) -> bool:
        return bool(self.remotes or self.local)

    @property
    def download_bytes(self) -> int:
        return sum(remote.size for remote in self.remotes)

    @property
    def fits(self) -> bool:
        return memory.fits(self.file_bytes)

    def __str__(self) -> str:
        needs, has = memory.needed_bytes(self.file_bytes), memory.total_bytes()
        size = f"{byte_size(self.file_bytes)} on disk"
        if self.remotes:
            size = f"{byte_size(self.download_bytes)} to download, {size}"
        verdict = "fits" if self.fits else "does not fit"
        room = f"needs about {byte_size(needs)} of memory and {verdict} in {byte_size(has)}"
        return f"{self.name}: {size}; {room}"


def plan(spec: str, *, again: bool = False) -> Pull:
    """Find a model and its size. One that is already here costs no network, unless `again`."""
    if spec not in catalogue.CATALOGUE and os.path.exists(os.path.expanduser(spec)):
        return _plan_link(Path(spec).expanduser().absolute(), again)
    if spec in catalogue.downloaded() and spec not in catalogue.CATALOGUE and not again:
        return Pull(spec, catalogue.file_of(spec).stat().st_size)
    entry = catalogue.CATALOGUE.get(spec) or _on_the_hub(spec)
    file = catalogue.file_of(entry.name)
    if not again and not not_gguf(file):
        return Pull(entry.name, file.stat().st_size)
    from truthdeck.core.models import hub

    weights = entry.weights
    if entry.gguf:
        try:
            remote = hub.find(*entry.gguf)
            return Pull(entry.name, remote.size, (remote,))
        except hub.Refused:
            if not (weights and has_runtime()):
                raise
    assert weights
    files = ("config.json", "tokenizer.json", *weights.files)
    remotes = tuple(hub.find(weights.repository, name) for name in files)
    return Pull(entry.name, entry.file_bytes, remotes, converts=weights)


def is_on_the_hub(address: str) -> bool:
    return bool(_HUB_ADDRESS.match(address))


def _plan_link(source: Path, again: bool) -> Pull:
    if cause := not_gguf(source):
        raise ModelError(cause)
    name = _name_of(source.name)
    file = catalogue.file_of(name)
    if file.exists() and file.samefile(source):
        return Pull(name, source.stat().st_size)
    if file.exists() and not again:
        raise ModelError(f"another model is named {name}; --force replaces it")
    return Pull(name, source.stat().st_size, local=source)


def _name_of(file: str) -> str:
    name = re.sub(r"(?i)(\.gguf)+$", "", PurePosixPath(file).name)
    return f"{name}-own" if name in (*catalogue.CATALOGUE, catalogue.NO_MODEL, "") else name


def _on_the_hub(spec: str) -> Entry:
    prefix = _HUB_ADDRESS.match(spec)
    named = _HUB_NAME.fullmatch(spec[prefix.end() :] if prefix else spec)
    if not named or named["repository"].endswith(catalogue.SUFFIX):
        raise ModelError(
            f"{spec!r} is not a model. Name one of {', '.join(catalogue.CATALOGUE)}, "
            "a GGUF on the hub as OWNER/REPOSITORY/FILE.gguf, or a file on this machine"
        )
    repository = named["repository"]
    file = named["file"] or _one_file(repository, named["quantisation"])
    if _SPLIT.search(file):
        raise ModelError(f"{file} is one part of a split model; choose a model in a single file")
    name = _name_of(file)
    # Many repositories call their file model.gguf or ggml-model-q4_0.gguf.
    family = re.sub(r"(?i)[-_.]gguf$", "", repository.partition("/")[2])
    if name.lower().startswith(("model", "ggml-model", "unsloth")):
        name = f"{family}-{name}"
    return Entry(name, (repository, file))


def _one_file(repository: str, quantisation: str | None) -> str:
    from truthdeck.core.models import hub

    files = [file for file in hub.gguf_files(repository) if "mmproj" not in file]
    if not files:
        raise ModelError(f"{repository} holds no GGUF file; look for {repository}-GGUF")
    ending = re.compile(rf"(?i)(^|[-_.]){quantisation or 'Q4_K_M'}\.gguf$")
    matching = files if len(files) == 1 and not quantisation else list(filter(ending.search, files))
    if len(matching) != 1:
        raise ModelError(f"name one file, as {repository}/FILE: {', '.join(matching or files)}")
    return matching[0]


def carry_out(pull: Pull, on_progress: OnProgress = unreported) -> Path:
    """Download, check and convert a model, and return its file."""
    file = catalogue.file_of(pull.name)
    if not pull.needed:
        return file
    try:
        with _work_folder(pull.name) as folder:
            if pull.local:
                made = folder / "link"
                made.unlink(missing_ok=True)
                made.symlink_to(pull.local.resolve())
            else:
                made = _download(pull, folder, on_progress)
            os.replace(made, file)
            shutil.rmtree(folder)
    except OSError as error:
        raise FileError(file, f"was not written: {error.strerror or error}") from error
    on_progress(Progress(f"Hashing {pull.name}"))
    file_digest(file)
    return file


@contextmanager
def _work_folder(name: str) -> Iterator[Path]:
    folder = catalogue.folder() / ".partial" / name
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ModelError(f"another truthdeck is downloading {name}; wait for it") from None
        yield folder
    finally:
        os.close(descriptor)


def _download(pull: Pull, folder: Path, on_progress: OnProgress) -> Path:
    from truthdeck.core.models import hub

    _clear_and_check_space(pull, folder)
    parts: dict[str, Path] = {}
    before = 0

    def on_bytes(done: int) -> None:
        on_progress(Progress(f"Downloading {pull.name}", before + done, pull.download_bytes, True))

    for remote in pull.remotes:
        parts[remote.file] = hub.fetch(remote, folder, on_bytes)
        before += remote.size
    if pull.converts:
        from truthdeck.core.models.convert import convert

        converted, compressed = folder / "converted", folder / "compressed"
        convert(pull.name, parts, converted, on_progress, bits=16 if pull.converts.four_bit else 8)
        if not pull.converts.four_bit:
            return converted
        quantize(pull.name, converted, compressed, pull.file_bytes, on_progress)
        return compressed
    [(name, part)] = parts.items()
    if not_gguf(part):
        part.unlink()
        raise ModelError(f"{name} is not a GGUF model file")
    return part


def _clear_and_check_space(pull: Pull, folder: Path) -> None:
    for left_over in set(folder.iterdir()) - {remote.partial(folder) for remote in pull.remotes}:
        left_over.unlink()
    received = sum(remote.received(folder) for remote in pull.remotes)
    needed = pull.download_bytes - received
    if pull.converts:
        needed += pull.file_bytes + (pull.download_bytes if pull.converts.four_bit else 0)
    if needed > (free := shutil.disk_usage(folder).free):
        raise ModelError(
            f"{pull.name} needs {byte_size(needed)} in {catalogue.folder()}, where "
            f"{byte_size(free)} is free; make room, or move it with TRUTHDECK_HOME"
        )
