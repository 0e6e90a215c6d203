"""Quantize a GGUF file to Q4_K_M. llama.cpp cannot be interrupted, so it runs as a process."""

import ctypes
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from truthdeck.core.models.model import ModelError, OnProgress, Progress


def quantize(name: str, source: Path, target: Path, size: int, on_progress: OnProgress) -> None:
    """`size` is about how large the result will be."""
    command = [sys.executable, "-P", "-m", __name__, str(source), str(target)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            written = target.stat().st_size if target.exists() else 0
            on_progress(Progress(f"Compressing {name}", min(written, size), size, in_bytes=True))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    finally:
        process.kill()
    if process.wait():
        raise ModelError(f"llama.cpp could not compress {name}; check the free memory and disk")


if __name__ == "__main__":
    import llama_cpp

    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    paths = [bytes(Path(path)) for path in sys.argv[1:]]
    sys.exit(llama_cpp.llama_model_quantize(paths[0], paths[1], ctypes.byref(options)))
