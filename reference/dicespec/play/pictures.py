"""Pictures of a table: plain text, colour for a terminal, and SVG.

Each takes the players' names in seat order. No picture says anything by colour alone.
All three have one layout, which is lines of cells on a grid of characters.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING
from unicodedata import category, east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from attrs import frozen

from dicespec.core.game import State
from dicespec.engine.views import Cell, Sketch, seat_names
from dicespec.games import game_at
from dicespec.kits import kit_of

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType, RenderResult

__all__ = ["svg", "terminal", "text"]

_PAGE, _SHORTEST_NAME, _LONGEST_NAME = 80, 12, 40
_BAIZE, _INK, _CHALK = "#173d31", "#14201b", "#f4f1e8"
# In an SVG: the width of a character, the height of a line, the side of a die, and the margin.
_ACROSS, _DOWN, _DIE, _MARGIN = 8, 24, 22, 12
# Where the pips of each face lie on a 3 by 3 grid.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}

_Line = list[Cell]


def text(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as plain text, at most 80 columns wide. ``str(state)`` gives this."""
    lines = _lines(_sketch(state, names), _PAGE)
    return "\n".join("".join(cell.text for cell in line) for line in lines)


def terminal(state: State, names: Sequence[str] = ()) -> "RenderableType":
    """Draw a state for a Rich console, in as many columns and colours as it has."""
    return _Renderable(_sketch(state, names))


def svg(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as an SVG document, which may also be put inline in a light or dark page."""
    # It has no ids, style sheets or scripts, which could clash with a page's own.
    sketch = _sketch(state, names)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _add(root, "title").text = sketch.title
    _add(root, "desc").text = text(state, names)
    baize = _add(root, "rect", rx=10, fill=_BAIZE)
    page = _add(root, "g", font_family="monospace", font_size=13, text_anchor="middle")
    ends = [_draw(page, line, _DOWN * row) for row, line in enumerate(_lines(sketch, _PAGE), 1)]
    width, height = str(max(ends) + _MARGIN), str(_DOWN * (len(ends) + 1))
    baize.attrib.update(width=width, height=height)
    root.attrib.update(viewBox=f"0 0 {width} {height}", width=width, height=height)
    root.set("style", "max-width:100%;height:auto")
    return tostring(root, encoding="unicode")


def _sketch(state: State, names: Sequence[str]) -> Sketch:
    views, safe = kit_of(game_at(state)).views, seat_names(names, state.setup.players)
    return views.sketch(state, [_shortened(name, _LONGEST_NAME) for name in safe])


# The layout


def _lines(sketch: Sketch, most: int) -> Iterator[_Line]:
    """Lay a sketch out in lines of at most so many characters."""
    yield from _paragraph(f"{sketch.title} ({sketch.aside})", most)
    for line in _table(sketch, most):
        if shown := [n for n, cell in enumerate(line) if cell.text.strip()]:
            yield line[: shown[-1] + 1]
    for note in sketch.notes:
        yield from _paragraph(note, most)
    yield from _paragraph(sketch.status, most, sketch.roll)


def _table(sketch: Sketch, most: int) -> Iterator[_Line]:
    """Set the places and the facts in columns. Those that do not fit go on in a band below."""
    rows, depth, columns = sketch.rows, max(map(len, sketch.places)), []
    for n, place in enumerate(sketch.places):
        pieces = (Cell(row.pieces[n], row.paint) if row.pieces[n] else Cell(".") for row in rows)
        columns.append(_column(place, depth, pieces, gap=1))
    for fact in rows[0].facts:
        figures = (Cell(row.facts.get(fact, "")) for row in rows)
        columns.append(_column([Cell(fact)], depth, figures, gap=2))
    widths = [_length(column[0]) for column in columns]
    spare = most - len("> ") - sum(widths)
    room = spare if spare >= _SHORTEST_NAME else max(most // 4, _SHORTEST_NAME)
    labels: list[_Line] = [[]] * depth
    for row in rows:
        name = Cell(_shortened(row.name, room), row.paint)
        labels.append([Cell("> " if row.marked else "  "), name])
    indent = max(map(_length, labels))
    for band in _folded(widths, most - indent):
        for label, *parts in zip(labels, *columns[band], strict=True):
            yield [*label, Cell(" " * (indent - _length(label))), *chain(*parts)]


def _column(head: Sequence[Cell], depth: int, body: Iterable[Cell], gap: int) -> list[_Line]:
    cells = [*head, *[Cell("")] * (depth - len(head)), *body]
    wide = gap + max(_width(cell.text) for cell in cells)
    return [[Cell(" " * (wide - _width(cell.text))), cell] for cell in cells]


def _paragraph(prose: str, most: int, dice: Sequence[Cell] = ()) -> Iterator[_Line]:
    words = [*map(Cell, prose.split(" ")), *dice]
    for line in _folded([1 + _width(word.text) for word in words], 1 + most):
        yield [cell for word in words[line] for cell in (Cell(" "), word)][1:]


def _folded(widths: Sequence[int], most: int) -> Iterator[slice]:
    """Part things of these widths into runs that each fit."""
    start = 0
    for end in range(1, len(widths)):
        if sum(widths[start : end + 1]) > most:
            yield slice(start, end)
            start = end
    yield slice(start, None)


def _length(line: _Line) -> int:
    return sum(_width(cell.text) for cell in line)


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal."""
    spacing = (letter for letter in text if category(letter) not in {"Mn", "Mc", "Me", "Cf"})
    return sum(1 + (east_asian_width(letter) in {"W", "F"}) for letter in spacing)


def _shortened(name: str, most: int) -> str:
    if _width(name) <= most:
        return name
    fits = max(n for n in range(len(name)) if _width(name[:n]) <= most - 3)
    return name[:fits].rstrip() + "..."


# Colour


@frozen
class _Renderable:
    sketch: Sketch

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        for line in _lines(self.sketch, options.max_width):
            # Giving both colours keeps the text legible on a light terminal and on a dark one.
            spans = ((cell.text, cell.paint and f"{_INK} on {cell.paint}") for cell in line)
            yield console.render_str("").append_tokens(spans)


def _draw(page: Element, line: _Line, y: int) -> int:
    """Draw a line along ``y``, and return where it ends."""
    x = _MARGIN
    for cell in line:
        if cell.pips:
            _die(page, cell, x, y)
            # The die takes the room of "[1]", and leaves only the mark of its kind to write.
            x, cell = x + 3 * _ACROSS, Cell(cell.text.strip(f"[{cell.pips}]"))  # noqa: PLW2901
        wide = _ACROSS * _width(cell.text)
        if cell.paint:
            _add(page, "rect", x=x - 2, y=y - 10, width=wide + 4, height=20, rx=3, fill=cell.paint)
        if cell.text.strip():
            ink = _INK if cell.paint else _CHALK
            _add(page, "text", x=x + wide // 2, y=y + 5, fill=ink).text = cell.text
        x += wide
    return x


def _die(page: Element, die: Cell, x: int, y: int) -> None:
    _add(page, "rect", x=x + 1, y=y - _DIE // 2, width=_DIE, height=_DIE, rx=4, fill=die.paint)
    for spot in _PIPS[die.pips]:
        down, across = divmod(int(spot), 3)
        _add(page, "circle", cx=x + 6 + 6 * across, cy=y - 6 + 6 * down, r=2, fill=_INK)


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    """Add an element. ``font_size`` stands for ``font-size``."""
    return SubElement(parent, tag, {k.replace("_", "-"): str(v) for k, v in attributes.items()})
