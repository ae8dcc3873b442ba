"""``dicespec odds``: what the last table of a record is worth."""

from typing import Annotated

from typer import Argument, Option

from dicespec.analysis import display, odds
from dicespec.analysis.ranking import MOST_TURNS, TURNS, WORK
from dicespec.cli import AsJson, so_far
from dicespec.cli.output import print_json, progress_bar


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
    with progress_bar() as bar:
        task = bar.add_task("Working out the odds", total=None)
        found = odds(
            state,
            turns=turns,
            seed=seed,
            work=work,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print_json(found.to_dict())
    else:
        names = record.names
        print(
            *display.ranking(state, found, names), *display.measures(state, found, names), sep="\n"
        )
