"""Themes: the shipped ones, and the user's own YAML files."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from textual.color import Color, ColorParseError
from textual.theme import BUILTIN_THEMES, Theme

from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.safe_read import Stamp, stamp
from truthdeck.core.files.yaml import line_of, parse_yaml, read_yaml
from truthdeck.core.settings import Settings, home, setting_problem

DEFAULT_THEME = "dark"


def _known_colour(value: str) -> str:
    try:
        Color.parse(value)
    except ColorParseError:
        raise ValueError(f"`{value}` is not a colour") from None
    return value


Colour = Annotated[str, AfterValidator(_known_colour)]


class _Palette(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["1"] = "1"
    dark: bool = True
    background: Colour
    surface: Colour
    panel: Colour
    foreground: Colour
    muted: Colour
    border: Colour
    primary: Colour
    secondary: Colour
    accent: Colour
    success: Colour
    warning: Colour
    error: Colour


def user_theme_stamps() -> dict[Path, Stamp | None]:
    return {path: stamp(path) for path in sorted((home() / "themes").glob("[!.]*.y*ml"))}


def load_themes(root: Path, settings: Settings) -> tuple[dict[str, Theme], list[Problem]]:
    """Every theme by name. A user's theme takes the colours it leaves out from dark or light."""
    palettes = {
        Path(file.name).stem: _Palette(**parse_yaml(file.read_text("utf-8"), Path(file.name)))
        for file in files("truthdeck.themes").iterdir()
        if file.name.endswith(".yaml")
    }
    bases = {True: palettes["dark"], False: palettes["light"]}
    problems = []
    for path in user_theme_stamps():
        try:
            palettes[path.stem] = _user_palette(path, bases)
        except FileError as error:
            problems.append(Problem(str(path), error.line, error.message))
    if settings.screen.theme not in (None, *palettes):
        cause = f"no such theme; there are {', '.join(sorted(palettes))}"
        problems.append(setting_problem(root, ("screen", "theme"), cause))
    return {name: _theme(name, palettes[name]) for name in sorted(palettes)}, problems


def _user_palette(path: Path, bases: dict[bool, _Palette]) -> _Palette:
    document = read_yaml(path)
    if not isinstance(document, dict):
        raise FileError(path, "a theme is a mapping of names to colours")
    try:
        dark = _Palette(**{**bases[True].model_dump(), **document}).dark
        return _Palette(**{**bases[dark].model_dump(), **document})
    except ValidationError as errors:
        error = errors.errors()[0]
        cause = error["msg"].removeprefix("Value error, ")
        if error["input"] is None:
            cause = 'has no value; quote a colour such as "#ff8800", or YAML reads a comment'
        message = f"{error['loc'][0]}: {cause}"
        raise FileError(path, message, line_of(document, error["loc"])) from errors


def _tinted(background: str, colour: str) -> str:
    if background.startswith("ansi_"):
        return background
    return Color.parse(background).blend(Color.parse(colour), 0.14).hex


def _theme(name: str, palette: _Palette) -> Theme:
    native = palette.background.startswith("ansi_")
    scrollbars = ("scrollbar-background", "scrollbar-background-hover", "scrollbar-corner-color")
    variables = {
        **BUILTIN_THEMES["ansi-dark"].variables,
        **dict.fromkeys(scrollbars, palette.background),
        "text": palette.foreground,
        "text-muted": palette.muted,
        "text-disabled": palette.border if native else palette.muted,
        "border": palette.primary,
        "border-blurred": palette.border,
        "diff-added": _tinted(palette.background, palette.success),
        "diff-removed": _tinted(palette.background, palette.error),
        "scrollbar": palette.border,
        "scrollbar-hover": palette.muted,
        "input-cursor-background": palette.foreground,
        "input-cursor-foreground": palette.background,
        "input-cursor-text-style": "reverse" if native else "none",
    }
    if not native:
        selections = ("input-selection-background", "screen-selection-background")
        variables |= dict.fromkeys(selections, palette.primary)
        selected = ("input-selection-foreground", "screen-selection-foreground")
        variables |= dict.fromkeys(selected, palette.background)
    colours = palette.model_dump(exclude={"format", "muted", "border"})
    return Theme(name=name, ansi=native, variables=variables, **colours)
