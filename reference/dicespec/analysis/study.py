"""The ways to value the choices at a table: a solver, the search, a batch, or ``apply``."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from operator import mul
from random import Random
from statistics import fmean

from dicespec.analysis.findings import Findings, best_for
from dicespec.core.game import Action, State
from dicespec.engine.kit import Batch, Node, Payoffs
from dicespec.kits import kit_for

TURNS, MOST_TURNS = 3, 12
WORK, MOST_WORK = 200_000, 5_000_000
#: The work for a move in a game, where somebody is waiting.
QUICK = WORK // 10
#: The fewest play-outs, whatever the work. The interval of a chance is sound for any number.
FEWEST = {"chance": 4, "dollars": 30}
#: A play-out is stopped after so many actions.
LONGEST = 5_000
# A batch plays so many games at a time.
_AT_ONCE = 40_000

Progress = Callable[[int, int], object]


class OutOfReach(Exception):
    """The search would take more work than it is allowed."""


class Study:
    """Values the ``starts``: each table that a choice leads to, or else the table itself."""

    def __init__(
        self, state: State, choices: Sequence[Action] = (), goal: str = "win", turns: int = TURNS
    ) -> None:
        self._kit = kit = kit_for(state.setup)
        self.goal = kit.values.goals[goal]
        self.root = self.goal.root(state, turns)
        reached = [self.goal.step(self.root, choice) for choice in choices]
        self.starts = [at for n, at in enumerate(reached) if at not in reached[:n]] or [self.root]
        self._tables = [start.state for start in self.starts if isinstance(start, Node)]
        #: The number of each choice's start.
        self.leads_to = dict(zip(choices, map(self.starts.index, reached), strict=True))
        units = self.goal.unit, *self.goal.measures(state.setup).values()
        self.units = [unit for unit in units for _ in range(state.setup.players)]
        self.solver, self._batch = None, None
        why = "no batch is known to play this" if goal == "win" else "this goal has no batch"
        try:
            self.solver, self._batch = self.goal.solver(self.root), self.goal.batch(state)
        except ImportError:
            why = "there is no NumPy"
        #: Whose play an estimate assumes, and why it is slow if it is.
        self.how = f"{kit.values.player} in every seat"
        self.how += "" if self._batch else f", played through apply, as {why}"
        self._work = self._stopped = 0

    def findings(self, work: int, seed: int, progress: Progress = lambda *_: None) -> Findings:
        """Be exact if that is in reach, and otherwise estimate."""
        return self.exact(work) or self.estimate(self.playouts(work), seed, progress)

    def exact(self, work: int) -> Findings | None:
        """Ask the solver, or else try the search."""
        if self.solver:
            return Findings("solved for best play", [*map(self.solved, self.starts)], self.units)
        if not self._tables or self.goal.forecast(self.root) <= work:
            with suppress(OutOfReach, RecursionError):  # Under a house rule, play may go round.
                return Findings("searched for best play", self.search(work), self.units)
        return None

    def solved(self, start: Node | Payoffs, *, measured: bool = False) -> Payoffs:
        """Ask the solver, unless the payoffs are settled."""
        assert self.solver
        return self.solver(start, measured) if isinstance(start, Node) else start

    def search(self, work: int) -> list[Payoffs]:
        """Follow every roll and choice through ``apply``, or raise ``OutOfReach``."""
        game, applied = self._kit.game, count(1)

        def after(node: Node, action: Action) -> Payoffs:
            if next(applied) > work:
                raise OutOfReach
            return value(self.goal.step(node, action))

        def value(node: Node | Payoffs) -> Payoffs:
            if not isinstance(node, Node):
                return node
            if options := [after(node, choice) for choice in game.legal_actions(node.state)]:
                return options[best_for(node.state.turn, options)]
            return expected(node)

        @cache
        def expected(node: Node) -> Payoffs:
            rolls = [(float(p), after(node, roll)) for roll, p in game.chance_outcomes(node.state)]
            chances, ends = zip(*rolls, strict=True)
            return [sum(map(mul, chances, column)) for column in zip(*ends, strict=True)]

        return list(map(value, self.starts))

    def assumed(self, state: State, choices: Sequence[Action]) -> Action:
        """Return the choice that an estimate assumes."""
        return self._kit.values.policy(state, choices) if len(choices) > 1 else choices[0]

    def playouts(self, work: int) -> int:
        """Say how many the work pays for. A trial that is not counted shows what one costs."""
        if self._batch:
            return max(self._batch.count * work // WORK, self._batch.fewest)
        self._work = 0
        self._play(Node(self._tables[0], self.root.turns), "trial")
        return max(work // (self._work * len(self._tables)), FEWEST[self.goal.unit])

    def estimate(self, playouts: int, seed: int, progress: Progress = lambda *_: None) -> Findings:
        """Play out from each start, on the same dice."""
        each = " of each choice" * (len(self.starts) > 1)
        how = f"{playouts:,} play-outs{each} from seed {seed}, with {self.how}"
        if self._batch:
            draws = self._in_batches(self._batch, playouts, seed, progress)
        else:
            self._stopped, ends = 0, []
            for number in range(playouts):
                ends.append([self._play(start, f"{seed} {number}") for start in self.starts])
                progress(number + 1, playouts)
            draws = [[*zip(*results, strict=True)] for results in zip(*ends, strict=True)]
            if self._stopped:
                how += f"; {self._stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
        return Findings(how, [[*map(fmean, start)] for start in draws], self.units, draws)

    def _in_batches(
        self, batch: Batch, playouts: int, seed: int, progress: Progress
    ) -> list[Sequence[Sequence[float]]]:
        seeds, results = Random(f"batches {seed}"), [list[Payoffs]() for _ in self._tables]
        for done in range(0, playouts, at_once := _AT_ONCE // len(self._tables)):
            size = min(at_once, playouts - done)
            played = batch.play_out(self._tables, size, seeds.getrandbits(32))
            for so_far, more in zip(results, played.tolist(), strict=True):
                so_far.extend(more)
            progress(done + size, playouts)
        ends = (results.pop(0) if isinstance(at, Node) else [at] * playouts for at in self.starts)
        return [[*zip(*each, strict=True)] for each in ends]

    def _play(self, node: Node | Payoffs, seed: str) -> Payoffs:
        """Play out through ``apply``. The work is the actions that are applied or weighed."""
        game, stage = self._kit.game, self._kit.positions.stage
        # Each seat has its own dice in each round, so that plays which part still share them.
        dice = cache(lambda *stream: Random(f"play-out {seed} {stream}"))
        for _ in range(LONGEST):
            if not isinstance(node, Node):
                return node
            if choices := game.legal_actions(state := node.state):
                action = self.assumed(state, choices)
            else:
                action = game.sample(state, dice(stage(state), state.turn, state.expects))
            self._work += 1 + len(choices)
            node = self.goal.step(node, action)
        self._stopped += 1
        return [0.0] * len(self.units)
