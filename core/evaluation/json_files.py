"""Read and write the versioned JSON files of results and promotions."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import read_bytes

FORMAT = 1


class Record(BaseModel):
    """Keys that a later release adds are kept."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True, protected_namespaces=())


_Kind = TypeVar("_Kind", bound=Record)


def encode(record: Record) -> bytes:
    return (
        json.dumps({"format": FORMAT, **record.model_dump(mode="json")}, indent=1).encode() + b"\n"
    )


def read(kind: type[_Kind], path: Path) -> _Kind:
    return decode(kind, read_bytes(path, limits.YAML_BYTES), path)


def decode(kind: type[_Kind], content: bytes, path: Path) -> _Kind:
    try:
        document = json.loads(content)
        version = document.pop("format")
        if version > FORMAT:
            raise FileError(path, f"has format {version}, which is newer than this truthdeck")
        return kind.model_validate(document)
    except (ValueError, ValidationError, TypeError, KeyError, AttributeError) as error:
        line = getattr(error, "lineno", None)
        raise FileError(path, "is damaged; fix it, or remove it to start again", line) from error
