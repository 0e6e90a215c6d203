"""The models that have names, and where a model's file lives."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.files.safe_read import stamp
from truthdeck.core.settings import home

DEFAULT = "small"
NO_MODEL = "none"
SUFFIX = ".gguf"


@dataclass(frozen=True)
class Weights:
    """A maker's safetensors weights, which are converted on this machine."""

    repository: str
    files: tuple[str, ...] = ("tokenizer_config.json", "model.safetensors")
    """Those needed besides `config.json` and `tokenizer.json`."""
    four_bit: bool = False
    """Compress to Q4_K_M, which needs llama.cpp, instead of to 8 bits."""


@dataclass(frozen=True)
class Entry:
    """A model on the hub."""

    name: str
    gguf: tuple[str, str] | None = None
    """The repository and file name of the published GGUF."""
    weights: Weights | None = None
    """Used when there is no published GGUF, or the hub refuses it."""
    download_bytes: int = 0
    file_bytes: int = 0
    about: str = ""


_MB = 1_000_000
_SMOLLM3_FILES = (
    "chat_template.jinja",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
CATALOGUE = {
    entry.name: entry
    for entry in (
        Entry(
            "small",
            ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"),
            Weights("HuggingFaceTB/SmolLM3-3B", _SMOLLM3_FILES, four_bit=True),
            1915 * _MB,
            1915 * _MB,
            "SmolLM3 3B: the default; understands synonyms and other languages, and drafts SQL",
        ),
        Entry(
            "tiny",
            None,
            Weights("HuggingFaceTB/SmolLM2-360M-Instruct"),
            726 * _MB,
            386 * _MB,
            "SmolLM2 360M: quick on any CPU, but too small to say what words mean",
        ),
        Entry(
            "standard",
            ("unsloth/Qwen3-4B-Instruct-2507-GGUF", "Qwen3-4B-Instruct-2507-Q4_K_M.gguf"),
            None,
            2500 * _MB,
            2500 * _MB,
            "Qwen3 4B: not measured by us",
        ),
        Entry(
            "large",
            ("Qwen/Qwen3-8B-GGUF", "Qwen3-8B-Q4_K_M.gguf"),
            None,
            5000 * _MB,
            5000 * _MB,
            "Qwen3 8B: not measured by us",
        ),
        Entry(
            "smollm2-135m",
            None,
            Weights("HuggingFaceTB/SmolLM2-135M-Instruct"),
            271 * _MB,
            145 * _MB,
            "SmolLM2 135M: a baseline for comparisons",
        ),
        Entry(
            "smollm2-1.7b",
            None,
            Weights("HuggingFaceTB/SmolLM2-1.7B-Instruct"),
            3425 * _MB,
            1820 * _MB,
            "SmolLM2 1.7B: a baseline for comparisons",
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


def cache_folder(file: Path) -> Path:
    """Where a model's replies and saved prompts are kept. Another file gets another folder."""
    identity = hashlib.sha256(repr((file, stamp(file))).encode()).hexdigest()[:12]
    return home() / "cache" / "models" / identity
