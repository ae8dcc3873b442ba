"""Set a sketch in columns of text."""

from collections.abc import Iterator
from io import StringIO

from attrs import frozen
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from dicespec.engine.parts.picture import Sketch, shortened

_SHORTEST_NAME = 12

Column = list[Text]
"""One line for each line of the grid, all of one width."""


@frozen
class Grid:
    """A sketch as a Rich renderable. Columns that do not fit go on in a band below."""

    sketch: Sketch

    def plain(self) -> str:
        """Return the picture without colour, for a page of 80 columns."""
        lines = Console(file=StringIO(), width=80, legacy_windows=False).render_lines(self)
        return "\n".join("".join(piece.text for piece in line).rstrip() for line in lines)

    def __rich_console__(self, _console: Console, options: ConsoleOptions) -> RenderResult:
        sketch = self.sketch
        yield Text.assemble((sketch.title, "bold"), f" ({sketch.aside})")
        columns = [*self._places(), *self._facts()]
        width = options.max_width
        spare = width - len("> ") - sum(column[0].cell_len for column in columns)
        names = self._names(spare if spare >= _SHORTEST_NAME else max(width // 4, _SHORTEST_NAME))
        for band in _bands(names, columns, width):
            for cells in zip(*band, strict=True):
                line = Text().join(cells)
                line.rstrip()
                if line:
                    yield line
        for note in sketch.notes:
            yield Text(note, "dim")
        dice = "".join(f" {die.pips}{die.mark}" for die in sketch.roll)
        yield Text(sketch.status + dice, "bold")

    def _column(self, head: Column, body: Column, gap: int) -> Column:
        depth = 1 + max(len(place.bills) or len(place.letter) for place in self.sketch.places)
        cells = [*head, *[Text()] * (depth - len(head)), *body]
        width = gap + max(cell.cell_len for cell in cells)
        return [Text.assemble(" " * (width - cell.cell_len), cell) for cell in cells]

    def _names(self, longest: int) -> Column:
        names = [shortened(row.name, longest) for row in self.sketch.rows]
        width = max(map(cell_len, names))
        body = [
            Text.assemble(
                "> " if row.marked else "  ",
                _painted(name, row.paint),
                " " * (width - cell_len(name)),
            )
            for row, name in zip(self.sketch.rows, names, strict=True)
        ]
        return self._column([], body, 0)

    def _places(self) -> Iterator[Column]:
        for index, place in enumerate(self.sketch.places):
            if place.letter:
                head = [Text(f"{place.label:>2}"), _painted(f" {place.letter}", place.paint)]
            else:
                head = [Text(f"[{place.label}]", "bold"), *(Text(b, "green") for b in place.bills)]
            pieces = [row.pieces[index] for row in self.sketch.rows]
            body = [Text(piece, "bold") if piece else Text(".", "dim") for piece in pieces]
            yield self._column(head, body, 1)

    def _facts(self) -> Iterator[Column]:
        rows = self.sketch.rows
        for fact in rows[0].facts:
            yield self._column([Text(fact)], [Text(row.facts.get(fact, "")) for row in rows], 2)


def _painted(text: str, paint: str) -> Text:
    # Giving both colours keeps the text legible on a light terminal and on a dark one.
    return Text(text, f"#000000 on {paint}")


def _bands(names: Column, columns: list[Column], width: int) -> Iterator[list[Column]]:
    band = [names]
    for column in columns:
        if len(band) > 1 and sum(each[0].cell_len for each in (*band, column)) > width:
            yield band
            band = [names]
        band.append(column)
    yield band
