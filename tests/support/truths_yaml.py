"""Random YAML in the styles that people write, for fuzzing the reader and the splicer."""

from pathlib import Path

import yaml

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import parse_yaml

PATH = Path("registry.yaml")
TEXTS = [
    *("plain", "two words", "a: b", "#x", "x #y", "- z", "[", "a, b", "{}", "it's", '"q"', "?"),
    *("no", "1.10", "null", "~", "2025-01-02", "*a", "&a", "!t", "|", ">", "%", "@", "\\", "<<"),
    *(
        "日本語",
        "é😀",
        "one\ntwo",
        "one\n\n  two",
        "tab\there",
        "\x1b[0m",
        "\u2028x",
        "word " * 30 + ".",
    ),
]


def random_value(chance, depth=0):
    kind = chance.random() if depth < 2 else 1
    size = chance.randint(1, 4)
    if kind < 0.3:
        return [random_value(chance, depth + 1 + (chance.random() < 0.8)) for _ in range(size)]
    if kind < 0.45:
        return {key: random_value(chance, depth + 1) for key in chance.sample("pqrstu", size)}
    return chance.choice(TEXTS)


def random_entry(chance):
    return {key: random_value(chance) for key in chance.sample("abcdefg", chance.randint(1, 5))}


def untidy_yaml(chance, document):
    """PyYAML's text with random styles, then comments and empty lines wherever they do no harm."""
    node = yaml.SafeDumper(None, sort_keys=False).represent_data(document)

    def restyle(node, flow_chance):
        if isinstance(node, yaml.ScalarNode):
            node.style = chance.choice([None, None, None, "'", '"', "|", ">"])
            return
        node.flow_style = chance.random() < flow_chance
        for child in node.value:
            restyle(child[1] if isinstance(child, tuple) else child, 0.25)

    restyle(node, 0.05)
    options = {"indent": chance.choice([2, 4]), "width": chance.choice([30, 80, 999])}
    text = yaml.serialize(node, allow_unicode=True, explicit_start=chance.random() < 0.2, **options)
    for number in range(12):
        lines = text.split("\n")
        at = chance.randrange(len(lines))
        own_line = f"{' ' * chance.randint(0, 8)}# note {number}\n{lines[at]}"
        lines[at] = chance.choice([own_line, f"{lines[at]}  # note {number}", f"\n{lines[at]}"])
        if reads_as("\n".join(lines), document):
            text = "\n".join(lines)
    if chance.random() < 0.3:
        text = text.rstrip("\n")
    return text.replace("\n", "\r\n") if chance.random() < 0.3 else text


def reads_as(text, document):
    try:
        return parse_yaml(text, PATH) == document
    except FileError:
        return False
