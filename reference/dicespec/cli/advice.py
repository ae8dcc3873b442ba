"""``dicespec odds`` and ``dicespec review``: what to play, and what would have been better."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill
from typing import Annotated

from typer import Option

from dicespec import analysis, cli
from dicespec.analysis import Figure, Odds, RankedChoice, Review
from dicespec.analysis.study import MOST_TURNS, QUICK, TURNS, WORK
from dicespec.cli import AsJson, RuleFiles, aligned
from dicespec.cli.referee import RecordFile, read_record, so_far
from dicespec.core.errors import InputError
from dicespec.core.game import State
from dicespec.core.wording import counted, joined
from dicespec.engine.kit import Unit
from dicespec.engine.views import seat_names
from dicespec.formats import Record
from dicespec.formats.records import write_safely
from dicespec.kits import kit_for
from dicespec.play import charts

Seed = Annotated[int, Option(help="The same seed gives the same estimates.")]
_GOAL = Option(help="What to play for: win (the default), Las Vegas's round, or Ricochet's race.")
_TURNS = Option(help=f"In Ricochet, race for so many turns, not {TURNS}: up to {MOST_TURNS}.")
_MOST_CHOICES, _MOST_CLOSE, _MOST_ERRORS, _BAR = 12, 4, 3, 24


def odds(
    file: RecordFile,
    rule_files: RuleFiles = None,
    goal: Annotated[str | None, _GOAL] = None,
    turns: Annotated[int | None, _TURNS] = None,
    work: Annotated[int, Option(help="The limit on a search, and an estimate's size.")] = WORK,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Rank the choices at the end of a record by their chance of winning the game.

    The figures are exact if that is in reach, and are otherwise estimated by play-outs.
    """
    _, state = so_far(record := read_record(file, rule_files))
    with cli.progress_bar("Working out the odds") as advance:
        found = analysis.odds(state, goal=goal, turns=turns, seed=seed, work=work, progress=advance)
    if as_json:
        cli.print_json(found.to_dict())
    else:
        print(*odds_in_words(state, found, record.names), sep="\n")


def review(
    file: RecordFile,
    rule_files: RuleFiles = None,
    svg: Annotated[Path | None, Option(metavar="FILE", help="Also draw the chart here.")] = None,
    work: Annotated[int, Option(help="The work for each choice, as odds counts it.")] = QUICK,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Go through a game: the choices that cost most, each player's luck, and a chart.

    The game need not be finished.
    """
    record = read_record(file, rule_files)
    if svg:  # A mistake is found before the wait.
        if svg.is_dir() or str(svg) == "-" or not svg.parent.is_dir():
            raise InputError(f"cannot write {svg}: name a file in a folder that exists")
        cli.refuse_foreign_file(svg, charts.SVG_START)
    found = reviewed(record, work, seed)
    if svg:
        write_safely(svg, charts.svg(found, record.names))
    if as_json:
        cli.print_json(found.to_dict())
    else:
        print(*review_in_words(found, record.names), sep="\n")


def reviewed(record: Record, work: int = QUICK, seed: int = 0) -> Review:
    """Review a record, and show the progress."""
    actions, _ = so_far(record)
    with cli.progress_bar("Weighing the choices") as advance:
        return analysis.review(record.start(), actions, seed=seed, work=work, progress=advance)


def review_in_words(found: Review, names: Sequence[str]) -> Iterator[str]:
    """Draw the chart, account for each player's chance, and list their worst errors."""
    names = seat_names(names, len(found.seats))
    yield fill(f"Chances of winning, assuming {found.how}. A ^ marks an error.", 80) + "\n"
    yield charts.text(found, names) + "\n"
    rows = [["", "start", "luck", "all play", "end", "lost by choice"]]
    for name, seat in zip(names, found.seats, strict=True):
        luck = f"{_points(seat.luck.value, '+')} ±{_points(seat.luck.margin)}"
        start, end = (_written(chance, "chance") for chance in (seat.start, seat.end))
        rows.append([name, start, luck, _points(seat.play, "+"), end, _points(seat.loss)])
    yield from (f"  {row}" for row in aligned(rows))
    yield "  Changes are in percentage points, with 95% margins."
    yield "  Only an error that stands out from the noise counts. More --work finds smaller ones."
    for number, name in enumerate(names):
        own = [choice for choice in found.choices if choice.seat == number]
        errors = sorted((choice for choice in own if choice.loss), key=lambda choice: -choice.loss)
        yield f"\n{name}: {counted(len(errors), 'clear error')} in {counted(len(own), 'choice')}."
        for error in errors[:_MOST_ERRORS]:
            cost = _points(error.loss) + f" ±{_points(error.margin)}" * bool(error.margin)
            yield f"  Action {error.number}, {error.action}, lost {cost}. Better: {error.best}."


def _points(chance: float, sign: str = "") -> str:
    return f"{100 * chance:{sign}z.1f}"


def odds_in_words(state: State, found: Odds, names: Sequence[str]) -> Iterator[str]:
    """Say what the value is and how it was found, rank the choices, and give any other figures."""
    goal = kit_for(state.setup).values.goals[found.goal]
    names = seat_names(names, state.setup.players)
    yield fill(f"{names[found.seat]}'s {found.meaning}.", 80)
    method = f"{found.method.capitalize()}: {found.how}."
    yield fill(method + " Brackets hold 95% intervals." * bool(found.playouts), 80) + "\n"
    listed, rest = found.choices[:_MOST_CHOICES], found.choices[_MOST_CHOICES:]
    if listed:
        ranked = aligned([[str(choice.action), *_cells(choice, goal.unit)] for choice in listed])
        bars = _bars([choice.value for choice in listed])
        yield from (f"  {row}  {bar}" for row, bar in zip(ranked, bars, strict=True))
    else:
        yield "  ".join(["", f"before the {state.expects}", *_cells(found, goal.unit)])
    if rest:
        worst = _written(rest[-1].value, goal.unit)
        yield f"  and {counted(len(rest), 'more choice')}, down to {worst}"
    if found.advice and (found.goal == "win" or found.too_close):
        close, more = map(str, found.too_close[:_MOST_CLOSE]), len(found.too_close[_MOST_CLOSE:])
        yield ""
        if found.too_close:
            yield fill(
                f"Too close to call: {joined([*close, *[f'{more} more'] * (more > 0)])}.", 80
            )
        yield f"Advice: {found.advice}."
    if found.measures:
        units = goal.measures(state.setup)
        rows = [[f"after {listed[0].action}" if listed else "", *names]]
        for name, figures in found.measures.items():
            rows.append(
                [name, *(_with_margin(each, units.get(name, "chance")) for each in figures)]
            )
        yield from ("", *(f"  {row}" for row in aligned(rows)))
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
    return f"{_written(figure.value, unit)} ±{_written(figure.margin, unit).strip('$%')}"


def _bars(values: Sequence[float]) -> list[str]:
    """Draw each value from a line at zero: to the left if it is negative."""
    low, high = min(0, *values), max(1, *values)  # A chance of 1 fills the whole width.
    lengths = [round(_BAR * value / (high - low)) for value in values]
    return [f"{'#' * -length:>{-min(0, *lengths)}}|{'#' * length}" for length in lengths]
