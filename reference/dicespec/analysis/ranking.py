"""Weigh a table by the best method in reach: a kit's solver, the search, or play-outs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from dicespec.analysis.playouts import LONGEST, Progress, play_outs
from dicespec.analysis.results import Figure, Odds, RankedChoice
from dicespec.analysis.search import OutOfReach, Search, leaders
from dicespec.core.checks import whole
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.intervals import around_mean, wilson
from dicespec.engine.parts.values import Node, Outcome, Unit, Values
from dicespec.games import game_at

TURNS, MOST_TURNS = 3, 12
WORK, MOST_WORK = 200_000, 10_000_000
#: The work for a move in a game, where somebody is waiting.
QUICK = 50_000


class Weighed(NamedTuple):
    """The figures for each start, in the order of an ``Outcome``, and how they were found."""

    figures: list[list[Figure]]
    how: str
    playouts: int = 0


class Analysis:
    """A table, and the starts to compare: what each choice leads to, or else the table itself."""

    def __init__(self, state: State, choices: Sequence[Action], turns: int) -> None:
        self.part = part = Values.at(state.setup)
        self.root = part.root(state, turns)
        self.starts = [part.step(self.root, choice) for choice in choices] or [self.root]
        self.solver = part.solver(self.root)
        units = (part.unit, *part.measures(state.setup).values())
        self._units = [unit for unit in units for _ in range(state.setup.players)]

    def weigh(self, seed: int, work: int, progress: Progress | None = None) -> Weighed:
        """Find every seat's value at each start. Only a solver leaves out the other measures."""
        if solver := self.solver:
            solved = (solver.values(at) if isinstance(at, Node) else at for at in self.starts)
            return Weighed(list(map(self.exact, solved)), "solved for best play")
        if self.part.forecast(self.root) <= work:
            with suppress(OutOfReach):
                found = map(Search(self.part, work).outcome, self.starts)
                return Weighed(list(map(self.exact, found)), "searched for best play")

        played = play_outs(self.part, self.starts, seed, work, progress)
        count, each = len(played[0]), " of each choice" * (len(played) > 1)
        how = f"{count:,} play-outs{each} from seed {seed}, with the greedy bot in every seat"
        if stopped := sum(outcomes.count(None) for outcomes in played):
            how += f"; {stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
        return Weighed(list(map(self._estimated, played)), how, count)

    def exact(self, outcome: Outcome) -> list[Figure]:
        """Make figures of an outcome. Rounding may have left -0.0, or a chance just over 1."""
        return [
            Figure(min(value, 1.0) if unit == "chance" else value + 0.0)
            for value, unit in zip(outcome, self._units, strict=False)
        ]

    def _estimated(self, outcomes: Iterable[Outcome | None]) -> list[Figure]:
        columns = zip(*(outcome or [0.0] * len(self._units) for outcome in outcomes), strict=True)
        return list(map(_estimate, columns, self._units))


def _estimate(samples: Sequence[float], unit: Unit) -> Figure:
    mean = fmean(samples)
    return Figure(mean, wilson(mean, len(samples)) if unit == "chance" else around_mean(samples))


def odds(
    state: State,
    *,
    turns: int = TURNS,
    seed: int = 0,
    work: int = WORK,
    progress: Progress | None = None,
) -> Odds:
    """Value a table for the seat that is to play, and rank its legal choices.

    The result is exact if the game has a solver for the table, or if a search of it applies no
    more than ``work`` actions. Otherwise about that much work goes into play-outs from the
    ``seed``, and ``progress`` is called with how many have been played and how many will be.
    ``turns`` is the length of Ricochet's race, up to 12. A game that is over has no odds, and
    raises ``InputError``.
    """
    actions = game_at(state).legal_actions(state)
    whole(turns, "turns", 1, MOST_TURNS)
    whole(seed, "the seed", -(2**128), 2**128)
    whole(work, "work", 1, MOST_WORK)
    if state.is_over:
        raise InputError("the game is over, so there are no odds to give")

    analysis, players = Analysis(state, actions, turns), state.setup.players
    weighed = analysis.weigh(seed, work, progress)
    ranked = _ranked([figures[state.turn] for figures in weighed.figures])
    first = next(iter(ranked))
    best, start = weighed.figures[first], analysis.starts[first]
    if analysis.solver and isinstance(start, Node):
        best = analysis.exact(analysis.solver.outcome(start))
    return Odds(
        seat=state.turn,
        meaning=analysis.part.meaning(analysis.root),
        method="estimated" if weighed.playouts else "exact",
        how=weighed.how,
        playouts=weighed.playouts,
        value=best[state.turn].value,
        interval=best[state.turn].interval,
        choices=tuple(
            RankedChoice(actions[at], own.value, own.interval)
            for at, own in ranked.items()
            if actions
        ),
        measures={
            name: tuple(best[row * players : (row + 1) * players])
            for row, name in enumerate(analysis.part.measures(state.setup), 1)
        },
    )


def best_choices(state: State, choices: Sequence[Action], seed: int) -> list[Action]:
    """Return the choices of most merit, found with ``QUICK`` work."""
    analysis = Analysis(state, choices, TURNS)
    weighed = zip(choices, analysis.weigh(seed, QUICK).figures, strict=True)
    merits = [
        analysis.part.merit(analysis.root, choice, figures[state.turn].value)
        for choice, figures in weighed
    ]
    return [choices[at] for at in leaders(merits)]


def _ranked(figures: Sequence[Figure]) -> dict[int, Figure]:
    """Order the figures' indexes, best first. Those that differ only by rounding get one value."""
    ranked: dict[int, Figure] = {}
    while left := [at for at in range(len(figures)) if at not in ranked]:
        level = [left[at] for at in leaders([figures[at].value for at in left])]
        ranked |= {at: Figure(figures[level[0]].value, figures[at].interval) for at in level}
    return ranked
