"""``dicespec odds``: what the last table of a record is worth."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Annotated

from typer import Argument, Option

from dicespec.analysis import MOST_TURNS, TURNS, WORK, Figure, Odds, RankedChoice, odds
from dicespec.cli import AsJson, so_far
from dicespec.cli.output import aligned, print_json, progress_bar
from dicespec.core.game import State
from dicespec.core.wording import counted
from dicespec.engine.kit import seat_names
from dicespec.engine.values import Unit
from dicespec.kits import kit_for

_MOST_CHOICES, _BAR, _WIDTH = 12, 24, 80


def command(
    file: Annotated[str, Argument(metavar="FILE", help="A record, or - for stdin.")],
    turns: Annotated[
        int, Option(help=f"In Ricochet, how many turns to look ahead, up to {MOST_TURNS}.")
    ] = TURNS,
    work: Annotated[
        int,
        Option(help="How many actions a search may apply. An estimate uses as many."),
    ] = WORK,
    seed: Annotated[int, Option(help="The same seed gives the same estimate.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Rank the choices at the end of a record, for the seat that is to play.

    The figures are exact if that is in reach, and are otherwise estimated by play-outs.
    """
    record, _, state = so_far(file)
    with progress_bar("Working out the odds") as advance:
        found = odds(state, turns=turns, seed=seed, work=work, progress=advance)
    if as_json:
        print_json(found.to_dict())
    else:
        lines = *ranking(state, found, record.names), *_measures(state, found, record.names)
        print(*lines, sep="\n")


def ranking(state: State, found: Odds, names: Sequence[str] = ()) -> Iterator[str]:
    """Say what the value is and how it was found, and then rank the choices."""
    unit, name = (
        kit_for(state.setup).values.unit,
        seat_names(names, state.setup.players)[found.seat],
    )
    yield from wrap(f"{name}'s {found.meaning}.", _WIDTH)
    method = f"{found.method.capitalize()}: {found.how}."
    yield from wrap(method + " Brackets hold 95% intervals." * bool(found.playouts), _WIDTH)
    yield ""
    if not found.choices:
        yield "  ".join(["", f"before the {state.expects}", *_cells(found, unit)])
        return
    listed, rest = found.choices[:_MOST_CHOICES], found.choices[_MOST_CHOICES:]
    rows = aligned([[str(choice.action), *_cells(choice, unit)] for choice in listed])
    bars = _bars([choice.value for choice in listed])
    yield from (f"  {row}  {bar}" for row, bar in zip(rows, bars, strict=True))
    if rest:
        yield f"  and {counted(len(rest), 'more choice')}, down to {_written(rest[-1].value, unit)}"


def _measures(state: State, found: Odds, names: Sequence[str] = ()) -> Iterator[str]:
    """Give each seat's other figures, if the game has any."""
    units = kit_for(state.setup).values.measures(state.setup)
    rows = [
        [name, *(_with_margin(figure, units[name]) for figure in figures)]
        for name, figures in found.measures.items()
    ]
    if rows:
        yield ""
        heading = f"after {found.choices[0].action}" if found.choices else ""
        table = aligned([[heading, *seat_names(names, state.setup.players)], *rows])
        yield from (f"  {row}" for row in table)
        if found.playouts:
            yield "  Each 95% interval lies within the margin shown."


def _written(value: float, unit: Unit) -> str:
    if unit == "dollars":
        return f"{'-' * (round(value) < 0)}${abs(value):,.0f}"
    if 0.999 < value < 1 - 1e-9:  # What is nearly certain must not look certain.
        return ">99.9%"
    return "<0.1%" if 0 < value < 0.001 else f"{value:.1%}"


def _cells(figure: RankedChoice | Odds, unit: Unit) -> Iterator[str]:
    yield _written(figure.value, unit)
    if figure.interval:
        yield f"({' to '.join(_written(end, unit) for end in figure.interval)})"


def _with_margin(figure: Figure, unit: Unit) -> str:
    if not figure.interval:
        return _written(figure.value, unit)
    margin = max(abs(end - figure.value) for end in figure.interval)
    return f"{_written(figure.value, unit)} ±{_written(margin, unit).strip('$%')}"


def _bars(values: Sequence[float]) -> list[str]:
    """Draw each value from a line at zero: to the left if it is negative."""
    low, high = min(0, *values), max(1, *values)  # A chance of 1 fills the whole width.
    lengths = [round(_BAR * value / (high - low)) for value in values]
    return [f"{'#' * -length:>{-min(0, *lengths)}}|{'#' * length}" for length in lengths]
