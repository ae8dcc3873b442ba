"""Pictures of a table: plain text, colour for a terminal, and SVG.

Each takes the players' names in seat order. No picture says anything by colour alone.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import ceil
from typing import TYPE_CHECKING
from unicodedata import category, east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from attrs import frozen

from dicespec.core.game import State
from dicespec.engine.views import Face, Place, Row, Sketch, seat_names
from dicespec.games import game_at
from dicespec.kits import kit_of

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType, RenderResult

__all__ = ["svg", "terminal", "text"]

_SHORTEST_NAME, _LONGEST_NAME = 12, 40
_SVG = "http://www.w3.org/2000/svg"
# An SVG lies on its own green baize, and is narrow enough for a phone.
_MARGIN, _WIDTH, _MOST_ACROSS = 12, 360, 18
_BAIZE, _WELL, _FAINT, _BANKNOTE = "#173d31", "#0f2c23", "#b5cfc3", "#d7ecc6"
_INK, _CHALK = "#14201b", "#f4f1e8"
# Where the pips of each face lie on a 3 by 3 grid.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}

#: A piece of a line, and its style in Rich's words.
_Span = tuple[str, str]


def text(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as plain text, at most 80 columns wide. ``str(state)`` gives this."""
    lines = ("".join(piece for piece, _ in line) for line in _lines(_sketch(state, names), 80))
    return "\n".join(part for line in lines for part in _wrapped(line, 80))


def terminal(state: State, names: Sequence[str] = ()) -> "RenderableType":
    """Draw a state for a Rich console, in as many columns and colours as it has."""
    return _Renderable(_sketch(state, names))


def svg(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as an SVG document, which may also be put inline in a light or dark page."""
    # It has no ids, styles or scripts, which could clash with a page's own.
    sketch, root = _sketch(state, names), Element("svg", xmlns=_SVG, role="img")
    _add(root, "title", sketch.title)
    _add(root, "desc", text(state, names))
    baize = _add(root, "rect", width="100%", height="100%", rx=10, fill=_BAIZE)
    width, height = str(_WIDTH + 2 * _MARGIN), str(ceil(_Pen(root).draw(sketch)) + 2 * _MARGIN)
    baize.attrib.update(width=width, height=height)
    root.attrib.update(viewBox=f"0 0 {width} {height}", width=width, height=height)
    root.set("style", "max-width:100%;height:auto")
    return tostring(root, encoding="unicode")


def _sketch(state: State, names: Sequence[str]) -> Sketch:
    views, safe = kit_of(game_at(state)).views, seat_names(names, state.setup.players)
    return views.sketch(state, [_shortened(name, _LONGEST_NAME) for name in safe])


def _width(text: str) -> int:
    """Count the columns that a text takes in a terminal."""
    spacing = (letter for letter in text if category(letter) not in {"Mn", "Mc", "Me", "Cf"})
    return sum(1 + (east_asian_width(letter) in {"W", "F"}) for letter in spacing)


def _shortened(name: str, most: int) -> str:
    if _width(name) <= most:
        return name
    fits = max(n for n in range(len(name)) if _width(name[:n]) <= most - 3)
    return name[:fits].rstrip() + "..."


def _wrapped(text: str, most: int) -> Iterator[str]:
    line = ""
    for word in re.findall(r"\s*\S+", text):
        if line and _width(line + word) > most:
            yield line
            line, word = "", word.lstrip()  # noqa: PLW2901
        line += word
    yield line


@frozen
class _Renderable:
    sketch: Sketch

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        for line in _lines(self.sketch, options.max_width):
            yield console.render_str("").append_tokens(line)


def _lines(sketch: Sketch, most: int) -> Iterator[list[_Span]]:
    """Set a sketch in columns. Those that do not fit go on in a band below."""
    yield [(sketch.title, "bold"), (f" ({sketch.aside})", "")]
    depth = 1 + max(len(place.bills) or len(place.letter) for place in sketch.places)
    columns = []
    for head, body, gap in _columns(sketch):
        cells = [*head, *[("", "")] * (depth - len(head)), *body]
        wide = gap + max(_width(cell) for cell, _ in cells)
        columns.append((wide, [[(" " * (wide - _width(cell[0])), ""), cell] for cell in cells]))
    spare = most - len("> ") - sum(wide for wide, _ in columns)
    room = spare if spare >= _SHORTEST_NAME else max(most // 4, _SHORTEST_NAME)
    names = [_shortened(row.name, room) for row in sketch.rows]
    indent = len("> ") + max(map(_width, names))
    labels = [[(" " * indent, "")]] * depth
    for row, name in zip(sketch.rows, names, strict=True):
        padding = " " * (indent - len("> ") - _width(name))
        labels.append([("> " if row.marked else "  ", ""), (name, _on(row.paint)), (padding, "")])
    bands, used = [], most
    for wide, lines in columns:
        if used + wide > most:
            bands.append([label.copy() for label in labels])
            used = indent
        for line, spans in zip(bands[-1], lines, strict=True):
            line.extend(spans)
        used += wide
    for line in chain(*bands):
        if shown := [n for n, (piece, _) in enumerate(line) if piece.strip()]:
            yield line[: shown[-1] + 1]
    yield from ([(note, "dim")] for note in sketch.notes)
    yield [(sketch.status + "".join(f" {die.pips}{die.mark}" for die in sketch.roll), "bold")]


def _columns(sketch: Sketch) -> Iterator[tuple[list[_Span], list[_Span], int]]:
    """Yield the head and the body of each place and each fact, and the gap to leave before it."""
    for index, place in enumerate(sketch.places):
        if place.letter:
            head = [(f"{place.label:>2}", ""), (f" {place.letter}", _on(place.paint))]
        else:
            head = [(f"[{place.label}]", "bold"), *((bill, "green") for bill in place.bills)]
        pieces = (row.pieces[index] for row in sketch.rows)
        yield head, [(piece, "bold") if piece else (".", "dim") for piece in pieces], 1
    for fact in sketch.rows[0].facts:
        yield [(fact, "")], [(row.facts.get(fact, ""), "") for row in sketch.rows], 2


def _on(paint: str) -> str:
    # Giving both colours keeps the text legible on a light terminal and on a dark one.
    return f"#000000 on {paint}"


class _Pen:
    """Draws one strip of an SVG under another. ``y`` is the top of the next."""

    def __init__(self, root: Element) -> None:
        self.page, self.y = _at(root, _MARGIN, _MARGIN), 0.0
        self.page.set("font-family", "system-ui, Arial, sans-serif")

    def draw(self, sketch: Sketch) -> float:
        """Draw everything, and return its height."""
        self.caption(sketch.title, sketch.aside, indent=0)
        bands = ceil(len(sketch.places) / _MOST_ACROSS)
        across = ceil(len(sketch.places) / bands)
        for first in range(0, len(sketch.places), across):
            places = sketch.places[first : first + across]
            self.heads(places, _WIDTH / across)
            for row in sketch.rows:
                self.owner(row, with_facts=first == 0)
                self.pieces(zip(places, row.pieces[first:], strict=False), row, _WIDTH / across)
        self.y += 4
        for note in sketch.notes:
            self.paragraph(note, 10, _FAINT)
        self.y += 2
        self.paragraph(sketch.status, 12, _CHALK)
        if sketch.roll:
            self.dice(sketch.roll)
        return self.y

    def caption(self, name: str, aside: str, indent: float) -> None:
        name = _shortened(name, 36)
        shares_the_line = indent + _span(name, 13) + _span(aside, 9.5) <= _WIDTH
        room = _WIDTH - indent - _span(aside, 9.5) * shares_the_line
        # An inner <svg> clips a name that is wider than it was thought to be.
        clip = _add(self.page, "svg", x=indent, y=self.y, width=room, height=17)
        _add(clip, "text", name, y=12, font_size=12, font_weight="bold", fill=_CHALK)
        self.y += 17 if shares_the_line else 30
        if aside:
            size = min(10.5, 1.15 * _WIDTH / _span(aside, 1))
            corner = _at(self.page, _WIDTH, self.y - 5)
            _add(corner, "text", aside, font_size=size, fill=_FAINT, text_anchor="end")

    def owner(self, row: Row, *, with_facts: bool) -> None:
        swatch = _at(self.page, 5, self.y + 8)
        if row.marked:
            _add(swatch, "path", d="M-5 -6L6 0L-5 6Z", fill=row.paint)
        else:
            _add(swatch, "circle", r=3.5, fill=row.paint)
        facts = (f"{fact.lower()} {value}" for fact, value in row.facts.items() if with_facts)
        self.caption(row.name, " · ".join(facts), indent=15)

    def heads(self, places: Sequence[Place], step: float) -> None:
        self.y += 4
        for index, place in enumerate(places):
            x = (index + 0.5) * step
            if place.letter:
                _label(_at(self.page, x, self.y + 5), place.label, step, _FAINT, 10)
                _label(_at(self.page, x, self.y + 17), place.letter, step, place.paint, 10)
            elif place.label.isdigit():
                _die(_at(self.page, x, self.y + 12), int(place.label), _CHALK, 24)
            else:
                sign = _at(self.page, x, self.y + 12)
                _box(sign, 36, 24, _CHALK, rx=5)
                _label(sign, place.label, 32)
            for depth, bill in enumerate(place.bills):
                note = _at(self.page, x, self.y + 36 + 17 * depth)
                _box(note, step - 10, 15, _BANKNOTE, rx=1.5)
                _label(note, bill, step - 12)
        self.y += 25 if places[0].letter else 30 + 17 * max(len(place.bills) for place in places)

    def pieces(self, pieces: Iterable[tuple[Place, str]], row: Row, step: float) -> None:
        for index, (place, piece) in enumerate(pieces):
            cell = _at(self.page, (index + 0.5) * step, self.y + 11)
            _box(cell, step - 2, 22, place.paint or _WELL)
            if piece and place.letter:
                _add(cell, "circle", r=8, fill=_INK, stroke=row.paint, stroke_width=1.5)
                _label(cell, piece, 14, _CHALK)
            elif piece:
                _box(cell, 36, 18, row.paint, rx=4)
                _label(cell, f"\N{MULTIPLICATION SIGN}{piece}", 34, size=12)
        self.y += 26

    def paragraph(self, text: str, size: float, paint: str) -> None:
        for line in _wrapped(text, int(_WIDTH / _span("n", size))):
            self.y += size + 3
            _add(self.page, "text", line, y=self.y - 3, font_size=size, fill=paint)

    def dice(self, roll: Sequence[Face]) -> None:
        step = min(27, _WIDTH / len(roll))
        for index, face in enumerate(roll):
            x = (index + 0.5) * step - 1
            _die(_at(self.page, x, self.y + 15), face.pips, face.paint, step - 3)
            if face.mark:
                _label(_at(self.page, x, self.y + 34), face.mark, step, _CHALK, 10)
        self.y += 38 if any(face.mark for face in roll) else 27


def _add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """Add an element, whose text is escaped. ``font_size`` stands for ``font-size``."""
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    return element


def _at(parent: Element, x: float, y: float) -> Element:
    """Add a group whose origin is here. Boxes, labels and dice are centred on the origin."""
    return _add(parent, "g", transform=f"translate({x:.5g} {y:.5g})")


def _box(parent: Element, width: float, height: float, paint: str, **style: str | float) -> None:
    size = {"x": -width / 2, "y": -height / 2, "width": width, "height": height, "rx": 3}
    _add(parent, "rect", None, **size | style, fill=paint)


def _label(parent: Element, text: str, room: float, paint: str = _INK, size: float = 11) -> None:
    size = min(size, room / _span(text, 1))
    _add(parent, "text", text, y=size * 0.36, font_size=size, fill=paint, text_anchor="middle")


def _span(text: str, size: float) -> float:
    """Estimate how wide a text is, generously, since the reader's font is unknown."""
    return _width(text) * size * 0.62


def _die(parent: Element, pips: int, paint: str, size: float) -> None:
    _box(parent, size, size, paint, rx=size / 5)
    for spot in _PIPS[pips]:
        down, across = ((step - 1) * size * 0.26 for step in divmod(int(spot), 3))
        _add(parent, "circle", cx=across, cy=down, r=size * 0.095, fill=_INK)
