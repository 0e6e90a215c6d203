"""Choices and JSON Schemas as GBNF, the grammar notation of llama.cpp."""

import json
from collections.abc import Mapping, Sequence
from typing import Any


def literal(text: str) -> str:
    escaped = (f"\\x{ord(c):02X}" if c in '"\\' or c < " " else c for c in text)
    return f'"{"".join(escaped)}"'


def of_choices(choices: Sequence[str]) -> str:
    return f"root ::= {' | '.join(map(literal, choices))}"


def of_schema(schema: Mapping[str, Any]) -> str:
    from llama_cpp import llama_grammar

    untyped: Any = llama_grammar
    converter = untyped.SchemaConverter(
        prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False
    )
    # The library leaves backslashes unescaped, so a label with a quote would break the grammar.
    converter._format_literal = literal
    converter._generate_constant_rule = lambda value: literal(json.dumps(value, ensure_ascii=False))
    converter.visit(converter.resolve_refs(schema, "schema"), "")
    return str(converter.format_grammar())
