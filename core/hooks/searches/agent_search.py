"""An agent's search, in terms that our own search can repeat."""

import re
from dataclasses import dataclass, field

from truthdeck.core.hooks.shell import Unsure

RIPGREP_IGNORE_FILES = (".ignore", ".rgignore")

# The commonest of ripgrep's file types. A search with another one is not repeated.
_TYPES = {
    "c": "c,h",
    "cpp": "C,H,h,cpp,hpp,cxx,hxx,cc,hh,inl",
    "css": "css,scss",
    "html": "html,htm,ejs",
    "java": "java,jsp,properties",
    "js": "js,jsx,cjs,mjs,vue",
    "kotlin": "kt,kts",
    "ruby": "rb,gemspec",
    "rust": "rs",
    "sh": "sh,bash,zsh",
    "yaml": "yaml,yml",
    **dict.fromkeys(("cs", "csharp"), "cs"),
    **dict.fromkeys(("md", "markdown"), "md,markdown,mdx"),
    **dict.fromkeys(("py", "python"), "py,pyi"),
    **dict.fromkeys(("ts", "typescript"), "ts,tsx,cts,mts"),
    **{name: name for name in ("go", "json", "lua", "php", "sql", "swift", "toml", "txt", "xml")},
}


@dataclass
class AgentSearch:
    tool: str
    folder: str
    """Where relative paths and globs start."""
    written: list[str] = field(default_factory=list)
    """The patterns as the agent gave them."""
    pattern: str = ""
    """The same in our syntax. For file names it is empty, and `names` has the globs."""
    names: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    globs: list[str] = field(default_factory=list)
    switches: set[str] = field(default_factory=set)
    """The fields of our search request that are on."""
    unknown: tuple[str, ...] = ()
    """Kinds of file that this tool may or may not skip: `hidden`, `ignored`."""
    ignore_files: tuple[str, ...] = ()
    """Those that the tool follows besides `.gitignore`."""
    recursive: bool = True
    kinds: tuple[str, ...] = ("file",)
    """What a search for names lists: `file`, `folder`."""
    depth: int | None = None
    tracked_only: bool = False
    shows_hits: bool = True
    """False if `-q` or a filter could have hidden hits, so that no output proves nothing."""


def type_glob(name: str) -> str:
    if name not in _TYPES:
        raise Unsure
    return f"*.{{{_TYPES[name]}}}" if "," in _TYPES[name] else f"*.{_TYPES[name]}"


def from_posix(pattern: str, *, extended: bool) -> str:
    """A regex in GNU grep's basic or extended syntax, rewritten in ripgrep's."""
    pieces: list[str] = []
    tokens = re.findall(r"(?s)\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|.", pattern)
    for at, token in enumerate(tokens):
        starts = not pieces or pieces[-1] in ("(", "|", "^")
        if len(token) > 2:
            token = "[" + re.sub(r"\\|\[(?!:\w+:\])|&|~|^\](?=.)", r"\\\g<0>", token[1:])
        elif token[-1] in "(){}|+?" and not extended:
            token = token[1] if len(token) == 2 else f"\\{token}"
        elif re.fullmatch(r"\\[^\WwWsSbB1-9]|\\[`']", token):
            raise Unsure  # `\d` is a digit to some greps, and the letter d to others.
        elif (
            not extended and token == "$" and tokens[at + 1 : at + 2] not in ([], [r"\)"], [r"\|"])
        ):
            token = r"\$"
        elif not extended and (token == "*" if starts else token == "^"):
            token = f"\\{token}"
        pieces.append(token)
    return "".join(pieces)
