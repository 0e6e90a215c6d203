"""Files from the Hugging Face hub: found, resumed and checked.

The hub's client throws a cut-off download away, so the transfer is done here, over its session.
"""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from truthdeck.core.models.model import Cancelled, ModelError

_ATTEMPTS = 3
_CHUNK_BYTES = 1 << 18


class Refused(ModelError):
    """The hub answered, but does not have the file or will not give it."""


@dataclass(frozen=True)
class Remote:
    repository: str
    file: str
    url: str
    size: int
    etag: str
    """The SHA-256 of a large file, or git's hash of a small one."""

    def partial(self, folder: Path) -> Path:
        """Named after the contents, so that two versions of a file are never joined."""
        return folder / f"{hashlib.sha256(self.etag.encode()).hexdigest()[:16]}.part"

    def received(self, folder: Path) -> int:
        partial = self.partial(folder)
        return partial.stat().st_size if partial.exists() else 0


def gguf_files(repository: str) -> list[str]:
    with _asking(repository):
        files = huggingface_hub.HfApi().list_repo_files(repository)
    return [file for file in files if file.lower().endswith(".gguf")]


def find(repository: str, file: str) -> Remote:
    with _asking(f"{repository}/{file}"):
        url = huggingface_hub.hf_hub_url(repository, file)
        found = huggingface_hub.get_hf_file_metadata(url)
    if found.size is None or found.etag is None:
        raise ModelError(f"the hub gave no size or checksum for {repository}/{file}")
    return Remote(repository, file, url, found.size, found.etag)


def fetch(remote: Remote, folder: Path, on_bytes: Callable[[int], None]) -> Path:
    """Download what is still missing of a file, and return it once its checksum is right."""
    partial = remote.partial(folder)
    failures = 0
    while (had := remote.received(folder)) < remote.size:
        try:
            _transfer(remote, partial, had, on_bytes)
            cause = f"{remote.file} arrived incomplete"
        except ModelError as error:
            cause = str(error)
        failures = 0 if remote.received(folder) > had else failures + 1
        if failures == _ATTEMPTS:
            raise ModelError(f"{cause}. What has arrived is kept, and the next pull resumes")
    if not _intact(remote, partial):
        partial.unlink(missing_ok=True)
        raise ModelError(f"{remote.file} does not match its checksum and was removed; pull again")
    return partial


def _transfer(remote: Remote, partial: Path, had: int, on_bytes: Callable[[int], None]) -> None:
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if had:
        headers["Range"] = f"bytes={had}-"
    timeout = huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    with (
        partial.open("ab") as file,
        _asking(f"{remote.repository}/{remote.file}"),
        huggingface_hub.get_session().stream(
            "GET", remote.url, headers=headers, timeout=timeout, follow_redirects=True
        ) as response,
    ):
        response.raise_for_status()
        if response.status_code != 206:  # The server sends the whole file.
            file.truncate(0)
            had = 0
        for chunk in response.iter_bytes(_CHUNK_BYTES):
            had += file.write(chunk)
            on_bytes(had)
            if had > remote.size:
                break
        file.flush()
        os.fsync(file.fileno())


def _intact(remote: Remote, partial: Path) -> bool:
    if not partial.exists() or partial.stat().st_size != remote.size:
        return False
    if re.fullmatch("[0-9a-f]{64}", remote.etag):
        digest = hashlib.sha256()
    elif re.fullmatch("[0-9a-f]{40}", remote.etag):
        digest = hashlib.sha1(b"blob %d\0" % remote.size)
    else:
        return True  # A mirror's own kind of tag.
    with partial.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == remote.etag


@contextmanager
def _asking(what: str) -> Iterator[None]:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It would write over the screen.
    try:
        yield
    except Cancelled:
        raise
    except Exception as error:  # The client's HTTP library, and so its errors, vary by release.
        raise _explained(what, error) from error


def _explained(what: str, error: Exception) -> ModelError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status == 404:
        return Refused(f"the hub has no {what}; check the name")
    if status in (401, 403):
        advice = "check the name, or set HF_TOKEN if it is gated"
        return Refused(f"the hub refused {what} ({status}); {advice}")
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return ModelError(f"{what} could not be downloaded: {cause}")
