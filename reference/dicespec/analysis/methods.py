"""Value a table by the best method in reach: a kit's solver, the search, or play-outs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

from dicespec.analysis.playouts import LONGEST, play_out
from dicespec.analysis.results import Figure
from dicespec.analysis.search import OutOfReach, Search
from dicespec.core.game import Action, State
from dicespec.engine.values import Node, Payoffs
from dicespec.kits import kit_for
from dicespec.sampling.intervals import around_mean, wilson

#: The play-outs from one start, whatever the work. With fewer, an interval means little.
FEWEST, MOST = 30, 10_000

Progress = Callable[[int, int], object]


class Valuation(NamedTuple):
    """The figures for each start, in the order of an ``Payoffs``, and how they were found."""

    figures: list[list[Figure]]
    how: str
    playouts: int = 0


class Analysis:
    """A table, and the starts to compare: what each choice leads to, or else the table itself."""

    def __init__(self, state: State, choices: Sequence[Action], turns: int) -> None:
        self.part = part = kit_for(state.setup).values
        self.root = part.root(state, turns)
        self.starts = [part.step(self.root, choice) for choice in choices] or [self.root]
        self.solver = part.solver(self.root)
        units = (part.unit, *part.measures(state.setup).values())
        self._units = [unit for unit in units for _ in range(state.setup.players)]

    def exactly(self, work: int) -> Valuation | None:
        """Solve or search each start, if that is in reach. A solver leaves out the measures."""
        if solver := self.solver:
            solved = (solver.values(at) if isinstance(at, Node) else at for at in self.starts)
            return Valuation(list(map(self.exact_figures, solved)), "solved for best play")
        if self.part.forecast(self.root) <= work:
            with suppress(OutOfReach):
                found = map(Search(self.part, work).payoffs, self.starts)
                return Valuation(list(map(self.exact_figures, found)), "searched for best play")
        return None

    def by_playouts(
        self, work: int, seed: int, fewest: int = FEWEST, progress: Progress | None = None
    ) -> Valuation:
        """Play from each start equally often, until the work is about spent.

        A trial that is not counted fixes the number, so that it does not depend on the results.
        Every start meets the same seeds, which makes them easier to compare.
        """
        trial = sum(play_out(self.part, start, f"{seed} trial")[1] for start in self.starts)
        count, rounds = min(max(work // trial, fewest), MOST), []
        for number in range(count):
            rounds.append([play_out(self.part, at, f"{seed} {number}")[0] for at in self.starts])
            if progress:
                progress(number + 1, count)
        each = " of each choice" * (len(self.starts) > 1)
        how = f"{count:,} play-outs{each} from seed {seed}, with the greedy bot in every seat"
        if stopped := sum(outcomes.count(None) for outcomes in rounds):
            how += f"; {stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
        return Valuation(list(map(self._estimated_figures, zip(*rounds, strict=True))), how, count)

    def exact_figures(self, outcome: Payoffs) -> list[Figure]:
        """Make figures of an outcome. Rounding may have left -0.0, or a chance just over 1."""
        return [
            Figure(min(value, 1.0) if unit == "chance" else value + 0.0)
            for value, unit in zip(outcome, self._units, strict=False)
        ]

    def _estimated_figures(self, outcomes: Sequence[Payoffs | None]) -> list[Figure]:
        figures = []
        for at, unit in enumerate(self._units):
            samples = [outcome[at] if outcome else 0.0 for outcome in outcomes]
            mean = fmean(samples)
            interval = wilson(mean, len(samples)) if unit == "chance" else around_mean(samples)
            figures.append(Figure(mean, interval))
        return figures
