"""Draw a sketch as SVG, on its own green baize and narrow enough for a phone."""

from collections.abc import Sequence
from io import StringIO
from math import ceil
from xml.etree.ElementTree import Element, tostring

from rich.console import Console
from rich.text import Text

from dicespec.engine.parts.picture import Face, Place, Row, Sketch, shortened
from dicespec.play.pictures.canvas import CHALK, INK, add, at, box, die, label, span

_MARGIN = 12
_WIDTH = 360
_MOST_ACROSS = 18
_BAIZE, _WELL, _FAINT, _BANKNOTE = "#173d31", "#0f2c23", "#b5cfc3", "#d7ecc6"


def draw(sketch: Sketch, description: str) -> str:
    """Return the SVG. It has no ids, styles or scripts, so a page can hold any number inline."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    add(root, "title", sketch.title)
    add(root, "desc", description)
    baize = add(root, "rect", width="100%", height="100%", rx=10, fill=_BAIZE)
    pen = _Pen(root)

    pen.caption(sketch.title, sketch.aside, indent=0)
    bands = ceil(len(sketch.places) / _MOST_ACROSS)
    across = ceil(len(sketch.places) / bands)
    for first in range(0, len(sketch.places), across):
        places = sketch.places[first : first + across]
        pen.heads(places, _WIDTH / across)
        for row in sketch.rows:
            pen.owner(row, with_facts=first == 0)
            pen.pieces(places, row.pieces[first : first + across], row.paint, _WIDTH / across)
    pen.y += 4
    for note in sketch.notes:
        pen.paragraph(note, 10, _FAINT)
    pen.y += 2
    pen.paragraph(sketch.status, 12, CHALK)
    pen.dice(sketch.roll)

    width, height = str(_WIDTH + 2 * _MARGIN), str(ceil(pen.y) + 2 * _MARGIN)
    baize.attrib.update(width=width, height=height)
    root.attrib.update(viewBox=f"0 0 {width} {height}", width=width, height=height)
    root.set("style", "max-width:100%;height:auto")
    return tostring(root, encoding="unicode")


class _Pen:
    """Draws one strip under another. ``y`` is the top of the next."""

    def __init__(self, root: Element) -> None:
        self.page = at(root, _MARGIN, _MARGIN)
        self.page.set("font-family", "system-ui, Arial, sans-serif")
        self.y = 0.0

    def caption(self, name: str, aside: str, indent: float) -> None:
        name = shortened(name, 36)
        shares_the_line = indent + span(name, 13) + span(aside, 9.5) <= _WIDTH
        room = _WIDTH - indent - span(aside, 9.5) * shares_the_line
        # An inner <svg> clips a name that is wider than it was thought to be.
        clip = add(self.page, "svg", x=indent, y=self.y, width=room, height=17)
        add(clip, "text", name, y=12, font_size=12, font_weight="bold", fill=CHALK)
        self.y += 17 if shares_the_line else 30
        if aside:
            size = min(10.5, 1.15 * _WIDTH / span(aside, 1))
            corner = at(self.page, _WIDTH, self.y - 5)
            add(corner, "text", aside, font_size=size, fill=_FAINT, text_anchor="end")

    def owner(self, row: Row, *, with_facts: bool) -> None:
        swatch = at(self.page, 5, self.y + 8)
        if row.marked:
            add(swatch, "path", d="M-5 -6L6 0L-5 6Z", fill=row.paint)
        else:
            add(swatch, "circle", r=3.5, fill=row.paint)
        facts = (f"{fact.lower()} {value}" for fact, value in row.facts.items() if with_facts)
        self.caption(row.name, " · ".join(facts), indent=15)

    def heads(self, places: Sequence[Place], step: float) -> None:
        self.y += 4
        for index, place in enumerate(places):
            x = (index + 0.5) * step
            if place.letter:
                label(at(self.page, x, self.y + 5), place.label, step, _FAINT, 10)
                label(at(self.page, x, self.y + 17), place.letter, step, place.paint, 10)
            elif place.label.isdigit():
                die(at(self.page, x, self.y + 12), int(place.label), CHALK, 24)
            else:
                sign = at(self.page, x, self.y + 12)
                box(sign, 36, 24, CHALK, rx=5)
                label(sign, place.label, 32)
            for depth, bill in enumerate(place.bills):
                note = at(self.page, x, self.y + 36 + 17 * depth)
                box(note, step - 10, 15, _BANKNOTE, rx=1.5)
                label(note, bill, step - 12)
        self.y += 25 if places[0].letter else 30 + 17 * max(len(place.bills) for place in places)

    def pieces(
        self, places: Sequence[Place], pieces: Sequence[str], paint: str, step: float
    ) -> None:
        for index, (place, piece) in enumerate(zip(places, pieces, strict=True)):
            cell = at(self.page, (index + 0.5) * step, self.y + 11)
            box(cell, step - 2, 22, place.paint or _WELL)
            if piece and place.letter:
                add(cell, "circle", r=8, fill=INK, stroke=paint, stroke_width=1.5)
                label(cell, piece, 14, CHALK)
            elif piece:
                box(cell, 36, 18, paint, rx=4)
                label(cell, f"\N{MULTIPLICATION SIGN}{piece}", 34, size=12)
        self.y += 26

    def paragraph(self, text: str, size: float, paint: str) -> None:
        for line in Text(text).wrap(Console(file=StringIO()), int(_WIDTH / span("n", size))):
            self.y += size + 3
            add(self.page, "text", line.plain.strip(), y=self.y - 3, font_size=size, fill=paint)

    def dice(self, roll: Sequence[Face]) -> None:
        if not roll:
            return
        step = min(27, _WIDTH / len(roll))
        for index, face in enumerate(roll):
            x = (index + 0.5) * step - 1
            die(at(self.page, x, self.y + 15), face.pips, face.paint, step - 3)
            if face.mark:
                label(at(self.page, x, self.y + 34), face.mark, step, CHALK, 10)
        self.y += 38 if any(face.mark for face in roll) else 27
