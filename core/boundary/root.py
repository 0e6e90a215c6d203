"""Find the project that encloses a folder. Imports only `os`, since every hook event needs it."""

import os

_MARKERS = ("ground_truths.yaml", "ground_truths.yml", ".scorekeeper")
_STICKY = 0o1000


def find_root(start: str) -> str:
    """The nearest folder with `truthdeck.toml` or `.git`, else with a registry or a store.

    Failing all those, it is `start`. The search stops below the home folder and below shared
    folders such as /tmp, which are not a project just because a file was left there.
    """
    folders = [os.path.realpath(start)]
    home = os.path.realpath(os.path.expanduser("~"))
    while not _has(folders[-1], "truthdeck.toml", ".git"):
        parent = os.path.dirname(folders[-1])
        if parent in (folders[-1], home) or _is_shared(parent):
            return next(filter(_has_truths, folders), folders[0])
        folders.append(parent)
    return folders[-1]


def _has(folder: str, *names: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)


def _has_truths(folder: str) -> bool:
    try:
        names = os.listdir(os.path.join(folder, "registries"))
    except OSError:
        names = []
    return _has(folder, *_MARKERS) or any(name.endswith((".yaml", ".yml")) for name in names)


def _is_shared(folder: str) -> bool:
    try:
        return bool(os.stat(folder).st_mode & _STICKY)
    except OSError:
        return False
