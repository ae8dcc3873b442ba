"""The result of ``dicespec simulate``, for people to read."""

from collections.abc import Iterator, Sequence

from attrs import astuple
from rich.table import Table

from dicespec.core.wording import counted
from dicespec.formats.tables import setup_fields
from dicespec.play.results import Differences, Simulation, Wins

# With fewer pairs that differ, a mean is too far from normal for its interval to be trusted.
_ENOUGH_PAIRS = 30


def report(result: Simulation) -> Iterator[str | Table]:
    """Yield the report's lines and tables."""
    yield from _reading(result)
    if result.against and result.differences:
        yield from _reading(result.against, "Against ")
        yield from _differences(result, result.differences)
    yield _clauses(result)


def _reading(result: Simulation, opening: str = "") -> Iterator[str | Table]:
    fields = setup_fields(result.setup)
    setup = [fields["game"], counted(fields["players"], "player"), *fields["variants"]]
    setup += [f"{name}={value}" for name, value in fields["rulings"].items()]
    setup += [] if fields["first"] is None else [f"seat {fields['first']} first"]
    setup += ["from the record's last table"] if result.start else []
    yield f"{opening}{', '.join(setup)}: {counted(result.games, 'game')}, seed {result.seed}\n"
    seats = [str(seat) for seat in range(len(result.bots))]
    if result.by_bot:
        yield from (_wins(result.by_bot, Bot=result.bots), "", _wins(result, Seat=seats))
    else:
        yield _wins(result, Seat=seats, Bot=result.bots)
    yield f"\nShared wins: {result.shared:,}, each split evenly among its winners."
    yield f"Unfinished after turn {result.max_turns:,}: {result.unfinished:,}."
    if length := result.length:
        yield (
            f"Turns in a finished game: {length.mean:.1f} on average (standard deviation "
            f"{length.deviation:.1f}), from {length.shortest:,} to {length.longest:,}."
        )
    yield ""


def _table(words: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in (*words, *figures):
        table.add_column(heading, justify="left" if heading in words else "right", overflow="fold")
    return table


def _wins(figures: Simulation | Wins, **labels: Sequence[str]) -> Table:
    table = _table(list(labels), ("Wins", "Rate", "95% interval"))
    for place, (low, high) in enumerate(figures.intervals):
        won = f"{figures.wins[place]:,.1f}", f"{figures.win_rates[place]:.1%}"
        table.add_row(*(each[place] for each in labels.values()), *won, f"{low:.1%} to {high:.1%}")
    return table


def _differences(result: Simulation, differences: Differences) -> Iterator[str | Table]:
    rows = [("Turns", differences.turns, "+,.1f"), ("Margin", differences.margin, "+,.1f")]
    rows += [(f"Wins of seat {n}", change, "+.1%") for n, change in enumerate(differences.wins)]
    if result.by_bot:
        by_bot = zip(result.bots, differences.bot_wins, strict=True)
        rows += [(f"Wins of {bot}", change, "+.1%") for bot, change in by_bot]
    table = _table(["Second less first"], ("A game", "95% interval"))
    for name, change, style in rows:
        mean, low, high = (format(figure, style) for figure in astuple(change))
        table.add_row(name, mean, f"{low} to {high}")
    yield table
    yield f"\nPairs of games that ended differently: {differences.games:,} of {result.games:,}."
    if differences.games < _ENOUGH_PAIRS:
        yield "That is too few to trust these intervals."
    yield ""


def _clauses(result: Simulation) -> Table:
    headings = ["Times", "A game", "In games"]
    other = result.against.clauses if result.against else {}
    table = _table(["Clause"], [*headings, "A game, against"] if result.against else headings)
    for clause in sorted({*result.clauses, *other}):
        times, games = astuple(result.clauses[clause]) if clause in result.clauses else (0, 0)
        row = [f"{times:,}", f"{times / result.games:,.2f}", f"{games:,}"]
        if result.against:
            row.append(f"{other[clause].times / result.games if clause in other else 0:,.2f}")
        table.add_row(clause, *row)
    return table
