"""Join lookup tables into the sheets that refer to them. No row is lost or repeated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from truthdeck.core.tables.header_words import NAME, plain_words
from truthdeck.core.tables.schema import Link, Origin
from truthdeck.core.tables.sheet import ITEM, Row, Sheet, distinct_headers
from truthdeck.core.text import counted, fold

_KEY_SUFFIX = re.compile(r" ?(?:id|key|code|no)$")
_DEPTH = 3


@dataclass(frozen=True)
class _Link:
    header: str
    target: int
    key: str


def join_lookups(sheets: list[Sheet]) -> list[Sheet]:
    """The sheets with their lookups' columns. A many-to-many sheet adds a column of lists."""
    links = [list(_links(sheet, sheets)) for sheet in sheets]
    junctions = [n for n, sheet in enumerate(sheets) if _is_junction(sheet, links[n])]
    joined = [_joined(n, sheets, links, ()) for n in range(len(sheets))]
    for n in junctions:
        for own, other in (links[n], links[n][::-1]):
            if _name_header(sheets[other.target]):
                joined[own.target] = _with_list(joined[own.target], sheets, n, own, other)
    supporting = {*junctions, *(link.target for own in links for link in own)}
    return [
        replace(
            sheet,
            lookup=sheet.lookup or n in supporting,
            links=_foreign_keys(n, sheets, joined, links[n]),
        )
        for n, sheet in enumerate(joined)
    ]


def _foreign_keys(
    n: int, sheets: list[Sheet], joined: list[Sheet], links: list[_Link]
) -> tuple[Link, ...]:
    """A sheet's links under their final names, with declared keys that could not be joined."""

    def final_name(at: int, header: str) -> str:
        names = zip(sheets[at].headers, joined[at].headers, strict=False)
        return next((new for old, new in names if fold(old) == fold(header)), "")

    targets = {fold(sheet.title): at for at, sheet in enumerate(sheets)}
    found = {
        final_name(n, header): (targets[fold(table)], key)
        for header, (table, key) in sheets[n].references.items()
        if fold(table) in targets
    }
    found |= {final_name(n, link.header): (link.target, link.key) for link in links}
    return tuple(
        Link(header, sheets[at].title, final_name(at, key))
        for header, (at, key) in found.items()
        if header and final_name(at, key)
    )


def _stem(header: str) -> str:
    return _KEY_SUFFIX.sub("", plain_words(header))


def _titles_implied_by(header: str) -> set[str]:
    stem = _stem(header)
    return {stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies"}


def may_be_linked(sheets: list[Sheet]) -> set[str]:
    """The titles of the sheets whose headers name another sheet, and of those that they name."""
    return {
        title
        for sheet in sheets
        for other in sheets
        if other.title != sheet.title
        and any(plain_words(other.title) in _titles_implied_by(h) for h in sheet.headers)
        for title in (sheet.title, other.title)
    }


def _links(sheet: Sheet, sheets: list[Sheet]) -> Iterator[_Link]:
    """Declared keys, and those that names imply: `category_id` to `categories`."""
    for header in sheet.headers if sheet.rows else ():
        stem = _stem(header)
        declared, declared_key = sheet.references.get(header, ("", ""))
        titles = _titles_implied_by(header)
        for n, other in enumerate(sheets):
            title = plain_words(other.title)
            if other is sheet or title not in ({plain_words(declared)} if declared else titles):
                continue
            keys = [declared_key] if declared_key else [header, "id", f"{stem} id", "code", "name"]
            if key := _matching_key(set(sheet.values(header)), other, keys):
                yield _Link(header, n, key)
                break


def _matching_key(used: set[str], lookup: Sheet, names: list[str]) -> str | None:
    headers = {plain_words(header): header for header in lookup.headers}
    for name in names:
        if key := headers.get(plain_words(name)):
            values = [value for value in lookup.values(key) if value]
            if len(set(values)) == len(values) and used.intersection(values):
                return key
    return None


def _is_junction(sheet: Sheet, links: list[_Link]) -> bool:
    own = {header for header in sheet.headers if fold(header) != "id"}
    return len(links) == 2 and own == {link.header for link in links}


def _name_header(sheet: Sheet) -> str | None:
    named = [header for header in sheet.headers if NAME.whole(header)]
    return named[0] if named else None


def _joined(n: int, sheets: list[Sheet], links: list[list[_Link]], path: tuple[int, ...]) -> Sheet:
    sheet = sheets[n]
    for link in links[n]:
        if link.target not in path and len(path) < _DEPTH:
            sheet = _with_lookup(sheet, link, _joined(link.target, sheets, links, (*path, n)))
    return sheet


def _with_lookup(sheet: Sheet, link: _Link, lookup: Sheet) -> Sheet:
    stem, name = _stem(link.header), _name_header(lookup)
    names = [fold(value) for value in lookup.values(name)] if name else None
    keys = sheet.values(link.header)
    if stem == plain_words(link.header) and "".join(keys).replace("-", "").isdigit():
        # A column `buyer` of 1, 2, 3 becomes `buyer id`, and the buyers' names become `buyer`.
        renamed = [f"{h} id" if h == link.header else h for h in sheet.headers]
        sheet = replace(sheet, headers=distinct_headers(renamed))
    taken = {fold(header) for header in sheet.headers}
    added: dict[str, int] = {}
    for at, header in enumerate(lookup.headers):
        values = lookup.values(header)
        copies_name = header != name and [fold(value) for value in values] == names
        is_key = header == link.key or plain_words(header).endswith(" id")
        if is_key or copies_name or not any(values):
            continue
        own_name = header in lookup.origins or plain_words(header).startswith(stem)
        wanted = stem if header == name else header
        clear = header == name or own_name or not any(map(str.isdigit, "".join(values)))
        added[wanted if clear and fold(wanted) not in taken else f"{stem} {header}"] = at

    key = lookup.headers.index(link.key)
    found = {row.cells[key]: [row.cells[at] for at in added.values()] for row in lookup.rows}
    found[""] = nothing = [""] * len(added)
    note = f"{link.header} looked up in {lookup.title}"
    if missing := sum(value not in found for value in keys):
        note += f" ({counted(missing, 'row')} with no match kept)"
    extra = [found.get(value, nothing) for value in keys]
    origins = {
        new: lookup.origins.get(lookup.headers[at]) or Origin(lookup.title, lookup.headers[at])
        for new, at in added.items()
    }
    return _extended(sheet, origins, extra, note)


def _with_list(sheet: Sheet, sheets: list[Sheet], junction: int, own: _Link, other: _Link) -> Sheet:
    pairs, lookup = sheets[junction], sheets[other.target]
    named = lookup.values(_name_header(lookup) or other.key)
    names = dict(zip(lookup.values(other.key), named, strict=True))
    lists: dict[str, str] = {}
    for key, item in zip(pairs.values(own.header), pairs.values(other.header), strict=True):
        lists[key] = lists.get(key, "") + ITEM + names.get(item, item)
    extra = [[lists.get(key, "")] for key in sheet.values(own.key)]
    origins = {lookup.title: Origin(lookup.title, _name_header(lookup) or other.key)}
    return _extended(sheet, origins, extra, f"{lookup.title} listed from {pairs.title}")


def _extended(sheet: Sheet, added: dict[str, Origin], extra: list[list[str]], note: str) -> Sheet:
    headers = distinct_headers([*sheet.headers, *added])
    origins = zip(headers[len(sheet.headers) :], added.values(), strict=True)
    rows = zip(sheet.rows, extra, strict=True)
    return replace(
        sheet,
        headers=headers,
        rows=[Row(row.line, [*row.cells, *cells]) for row, cells in rows],
        origins={**sheet.origins, **dict(origins)},
        notes=(*sheet.notes, note),
    )
