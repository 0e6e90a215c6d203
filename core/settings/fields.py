"""Building blocks for settings, which pydantic understands but need not be imported for."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar


class Section:
    """Base of the settings dataclasses. Values must be JSON types or tuples, to be cached."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}


class Before:
    """Like pydantic's `BeforeValidator`."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self._convert = convert

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Any]) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_before_validator_function(self._convert, handler(source))


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


AnyCase = Before(lambda value: value.strip().lower() if isinstance(value, str) else value)
Names = Annotated[tuple[str, ...], Before(as_list)]
