"""Rank the choices at a table, for a reader or for the expert bot."""

from collections.abc import Sequence

from dicespec.analysis.methods import Analysis, Progress
from dicespec.analysis.results import Figure, Odds, RankedChoice
from dicespec.analysis.search import leaders
from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.values import Node
from dicespec.games import game_at

TURNS, MOST_TURNS = 3, 12
WORK, MOST_WORK = 200_000, 5_000_000
#: The work for a move in a game, where somebody is waiting.
QUICK = 15_000


def odds(  # noqa: PLR0913
    state: State,
    *,
    turns: int = TURNS,
    seed: int = 0,
    work: int = WORK,
    measures: bool = True,
    progress: Progress | None = None,
) -> Odds:
    """Value a table for the seat that is to play, and rank its legal choices.

    The result is exact if the game has a solver for the table, or if a search of it applies no
    more than ``work`` actions. Otherwise about that much work goes into play-outs from the
    ``seed``, and ``progress`` is called with how many have been played and how many will be.
    ``turns`` is the length of Ricochet's race, up to 12. Leaving out the ``measures`` can save
    most of the time. A game that is over has no odds, and raises ``InputError``.
    """
    actions = game_at(state).legal_actions(state)
    whole(turns, "turns", 1, MOST_TURNS)
    whole(seed, "the seed", -(2**128), 2**128)
    whole(work, "work", 1, MOST_WORK)
    if progress is not None and not callable(progress):
        raise wrong_type(progress, "progress", "a function")
    if state.is_over:
        raise InputError("the game is over, so there are no odds to give")

    analysis, players = Analysis(state, actions, turns), state.setup.players
    found = analysis.exactly(work) or analysis.by_playouts(work, seed, progress=progress)
    ranked = _ranked([figures[state.turn] for figures in found.figures])
    first = next(iter(ranked))
    best, start = found.figures[first], analysis.starts[first]
    names = analysis.part.measures(state.setup) if measures else {}
    if names and analysis.solver and isinstance(start, Node):
        best = analysis.exact_figures(analysis.solver.payoffs(start))
    return Odds(
        seat=state.turn,
        meaning=analysis.part.meaning(analysis.root),
        method="estimated" if found.playouts else "exact",
        how=found.how,
        playouts=found.playouts,
        value=best[state.turn].value,
        interval=best[state.turn].interval,
        choices=tuple(
            RankedChoice(actions[at], own.value, own.interval)
            for at, own in ranked.items()
            if actions
        ),
        measures={
            name: tuple(best[row * players : (row + 1) * players])
            for row, name in enumerate(names, 1)
        },
    )


def best_choices(state: State, choices: Sequence[Action], seed: int) -> list[Action]:
    """Return the choices of most merit, or all that a quick estimate cannot tell from the best."""
    analysis = Analysis(state, choices, TURNS)
    found = analysis.exactly(QUICK) or analysis.by_playouts(QUICK, seed, fewest=5)
    own = {choice: each[state.turn] for choice, each in zip(choices, found.figures, strict=True)}
    if found.playouts:
        best = max(figure.value for figure in own.values())
        return [c for c, figure in own.items() if figure.interval and figure.interval[1] >= best]
    merit = analysis.part.merit
    merits = [merit(analysis.root, c) if merit else own[c].value for c in choices]
    return [choices[at] for at in leaders(merits)]


def _ranked(figures: Sequence[Figure]) -> dict[int, Figure]:
    """Order the figures' indexes, best first. Those that differ only by rounding get one value."""
    ranked: dict[int, Figure] = {}
    while left := [at for at in range(len(figures)) if at not in ranked]:
        level = [left[at] for at in leaders([figures[at].value for at in left])]
        ranked |= {at: Figure(figures[level[0]].value, figures[at].interval) for at in level}
    return ranked
