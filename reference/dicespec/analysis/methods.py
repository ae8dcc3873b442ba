"""Weigh a table by the best method in reach: a kit's solver, the search, or play-outs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from dicespec.analysis.playouts import LONGEST, Budget, Progress, play_outs
from dicespec.analysis.results import Figure
from dicespec.analysis.search import OutOfReach, Search
from dicespec.core.game import Action, State
from dicespec.engine.intervals import around_mean, wilson
from dicespec.engine.parts.values import Node, Outcome, Unit, Values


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

    def weigh(self, seed: int, budget: Budget, progress: Progress | None = None) -> Weighed:
        """Find every seat's value at each start. Only a solver leaves out the other measures."""
        if solver := self.solver:
            solved = (solver.values(at) if isinstance(at, Node) else at for at in self.starts)
            return Weighed(list(map(self.exact, solved)), "solved for best play")
        if self.part.forecast(self.root) <= budget.work:
            with suppress(OutOfReach):
                found = map(Search(self.part, budget.work).outcome, self.starts)
                return Weighed(list(map(self.exact, found)), "searched for best play")

        played = play_outs(self.part, self.starts, seed, budget, progress)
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
