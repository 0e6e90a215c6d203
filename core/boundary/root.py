"""Find the project that encloses a folder. Imports only `os`, since every hook event needs it."""

import os

STORE = ".scorekeeper"
REGISTRY_NAMES = ("ground_truths.yaml", "ground_truths.yml")
YAML_SUFFIXES = (".yaml", ".yml")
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


def upward(path: str) -> list[str]:
    """An absolute path, and then each folder above it."""
    paths = [path]
    while (parent := os.path.dirname(paths[-1])) != paths[-1]:
        paths.append(parent)
    return paths


def git_top(folder: str) -> str | None:
    """The top of the git worktree that holds a folder."""
    return next((above for above in upward(folder) if _has(above, ".git")), None)


def _has(folder: str, *names: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)


def _has_truths(folder: str) -> bool:
    try:
        names = os.listdir(os.path.join(folder, "registries"))
    except OSError:
        names = []
    return _has(folder, STORE, *REGISTRY_NAMES) or any(
        name.endswith(YAML_SUFFIXES) for name in names
    )


def _is_shared(folder: str) -> bool:
    try:
        return bool(os.stat(folder).st_mode & _STICKY)
    except OSError:
        return False
