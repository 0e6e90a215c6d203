"""Resolve the paths where a search starts, and decide what it may never read."""

import os
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.boundary.secret_files import is_secret_file
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.safe_read import file_identity
from truthdeck.core.search.files.ignore_files import GIT
from truthdeck.core.search.request import Request
from truthdeck.core.text import relative


@dataclass(frozen=True)
class Start:
    """A file or folder that a request names."""

    shown: str
    """Relative to the project folder. Empty for the folder itself."""
    real: Path


class AllowedPaths:
    def __init__(self, root: Path, request: Request) -> None:
        self.root = Path(os.path.realpath(root))
        self._request = request
        self._withheld = {os.path.realpath(self.root / path) for path in request.withheld}
        self._identities = {known for path in self._withheld if (known := file_identity(path))}
        self.withholds_any = bool(request.withheld) or request.withhold_secrets

    def allows(self, real: Path) -> bool:
        """A confined search may not enter `.git` either: it holds copies of withheld files."""
        if not self._request.confined:
            return True
        if not real.is_relative_to(self.root):
            return False
        return GIT not in (part.lower() for part in real.relative_to(self.root).parts)

    def withholds(self, real: str) -> bool:
        """Compare names, which survive a save, and inodes, which reveal a hard link."""
        if self._request.withhold_secrets and is_secret_file(real.removeprefix(str(self.root))):
            return not os.path.isdir(real) or real in self._withheld
        return real in self._withheld or bool(
            self._identities and file_identity(real) in self._identities
        )

    def withholds_within(self, real: Path) -> bool:
        """Whether this, or any folder that holds it, is withheld."""
        return self.withholds_any and any(self.withholds(str(p)) for p in (real, *real.parents))

    def starts(self) -> list[Start]:
        """The request's paths, without those that another one covers."""
        named = {start.real: start for start in map(self._start, self._request.paths or (".",))}
        return [start for real, start in named.items() if named.keys().isdisjoint(real.parents)]

    def _start(self, given: str) -> Start:
        if "\0" in given:
            raise TruthdeckError("a path cannot contain a NUL character; remove it")
        path = self.root / given
        if not os.path.lexists(path):
            path = self.root / os.path.expanduser(given)
        real = Path(os.path.realpath(path))
        # Asked first, so that the error says nothing about what exists outside.
        if not self.allows(real):
            raise TruthdeckError(f"{given} is outside the project's files; name a path inside")
        try:
            os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            raise TruthdeckError(self._missing(given, path)) from None
        except OSError as error:
            raise TruthdeckError(f"{given}: {error.strerror}; name another path") from error
        as_named = Path(os.path.normpath(path))
        if not (as_named.is_relative_to(self.root) and os.path.realpath(as_named) == str(real)):
            as_named = real
        return Start("" if as_named == self.root else relative(as_named, self.root), real)

    def _missing(self, given: str, path: Path) -> str:
        cause = f"{given} does not exist" + ("" if os.path.isabs(given) else f" in {self.root}")
        if os.path.islink(path):
            return f"{given} is a broken link; fix it, or name another path"
        if any(mark in given for mark in "*?["):
            return f"{cause}; to filter by name, give it as a glob (-g)"
        if near := self._nearest(path):
            return f"{cause}; did you mean {near}?"
        return f"{cause}; check the path, or leave it out to search the whole project"

    def _nearest(self, path: Path) -> str | None:
        from rapidfuzz import fuzz, process

        found = Path(path.anchor)
        for part in path.parts[1:]:
            if not os.path.exists(found / part):
                real = Path(os.path.realpath(found))
                if not self.allows(real) or not os.access(real, os.R_OK) or not real.is_dir():
                    return None
                close = process.extractOne(
                    part, os.listdir(real), scorer=fuzz.ratio, processor=str.lower, score_cutoff=60
                )
                if not close:
                    return None
                part = close[0]
            found /= part
        if not self.allows(Path(os.path.realpath(found))):
            return None
        return relative(found, self.root) if found.is_relative_to(self.root) else str(found)
