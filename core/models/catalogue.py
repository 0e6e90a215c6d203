"""The models that have names, and where a model's file lives."""

import os
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.settings import home

DEFAULT = "tiny"
NO_MODEL = "none"
SUFFIX = ".gguf"


@dataclass(frozen=True)
class Entry:
    """A model on the hub."""

    name: str
    repository: str
    file: str | None
    """The published GGUF. Without one, the safetensors weights are converted here."""
    download_bytes: int = 0
    file_bytes: int = 0
    about: str = ""


_MB = 1_000_000
CATALOGUE = {
    entry.name: entry
    for entry in (
        Entry(
            "tiny",
            "HuggingFaceTB/SmolLM2-360M-Instruct",
            None,
            726 * _MB,
            386 * _MB,
            "SmolLM2 360M: the default, quick on any CPU",
        ),
        Entry(
            "standard",
            "unsloth/Qwen3-4B-Instruct-2507-GGUF",
            "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
            2500 * _MB,
            2500 * _MB,
            "Qwen3 4B: chains several calls; not measured by us",
        ),
        Entry(
            "large",
            "Qwen/Qwen3-8B-GGUF",
            "Qwen3-8B-Q4_K_M.gguf",
            5000 * _MB,
            5000 * _MB,
            "Qwen3 8B: reasons first; not measured by us",
        ),
        Entry(
            "smollm2-135m",
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            None,
            271 * _MB,
            145 * _MB,
            "SmolLM2 135M: a baseline for comparisons",
        ),
        Entry(
            "smollm2-1.7b",
            "HuggingFaceTB/SmolLM2-1.7B-Instruct",
            None,
            3425 * _MB,
            1820 * _MB,
            "SmolLM2 1.7B: the default's larger sibling",
        ),
    )
}


def folder() -> Path:
    return home() / "models"


def is_server(spec: str) -> bool:
    return "://" in spec


def file_of(spec: str) -> Path:
    """The file that a name or a path stands for, whether or not it exists."""
    if "/" in spec or spec.lower().endswith(SUFFIX):
        return Path(os.path.abspath(os.path.expanduser(spec)))
    return folder() / f"{spec}{SUFFIX}"


def canonical(spec: str) -> str:
    """One spelling for a model, which means the same from any folder."""
    if spec == NO_MODEL or is_server(spec):
        return spec
    file = file_of(spec)
    return file.stem if file.parent == folder() and file.suffix == SUFFIX else str(file)


def short_name(spec: str) -> str:
    return spec if spec == NO_MODEL or is_server(spec) else file_of(spec).name.removesuffix(SUFFIX)


def downloaded() -> list[str]:
    return sorted(file.stem for file in folder().glob(f"*{SUFFIX}") if os.path.isfile(file))
