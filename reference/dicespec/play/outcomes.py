"""How one simulated game ended, and that as a row of CSV."""

import csv
from collections.abc import Callable, Iterable
from typing import TextIO

from attrs import frozen

from dicespec.engine.text import printable


@frozen(kw_only=True)
class Outcome:
    """One game of a simulation. Its ``seed`` and ``number`` decide all its chance.

    ``against`` is true for the game under the changed reading. ``bots`` is by seat. ``scores``
    is each seat's money or chips at the last table, and then that of any rival without a seat.
    """

    seed: int
    number: int
    against: bool
    finished: bool
    winners: tuple[int, ...]
    turns: int
    scores: tuple[int, ...]
    bots: tuple[str, ...]

    @property
    def margin(self) -> int:
        """The highest score less the next, or a lone player's less the best rival's."""
        own, *others = self.scores if len(self.bots) == 1 else sorted(self.scores, reverse=True)
        return own - max(others, default=0)


def csv_rows(file: TextIO) -> Callable[[Outcome], None]:
    """Return an ``on_game`` for ``simulate`` that writes a row a game, under a row of headings."""
    headed = False

    def write(game: Outcome) -> None:
        nonlocal headed
        row = {
            "seed": game.seed,
            "number": game.number,
            "against": int(game.against),
            "finished": int(game.finished),
            "winners": " ".join(map(str, game.winners)),
            "turns": game.turns,
            "margin": game.margin,
            **{f"score_{seat}": score for seat, score in enumerate(game.scores)},
            **{f"bot_{seat}": bot for seat, bot in enumerate(game.bots)},
        }
        write_csv(file, [row.values()] if headed else [row.keys(), row.values()])
        headed = True

    return write


def write_csv(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Write rows, with no cell that a spreadsheet would run."""
    csv.writer(file, lineterminator="\n").writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
