"""The ways to value the choices at a table: a solver, the search, a batch, or ``apply``."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache
from operator import add, sub
from random import Random
from statistics import fmean

from dicespec.analysis.findings import Draws, Findings
from dicespec.analysis.search import OutOfReach, search
from dicespec.core.game import Action, State
from dicespec.engine.kit import Batch, Checkpoint, Node, Payoffs
from dicespec.kits import kit_for

TURNS, MOST_TURNS = 3, 12
WORK, MOST_WORK = 200_000, 5_000_000
#: The work for a move in a game, where somebody is waiting.
QUICK = WORK // 10
#: The fewest play-outs, whatever the work. The interval of a chance is sound for any number.
FEWEST = {"chance": 4, "dollars": 30}
#: A play-out is stopped after so many actions.
LONGEST = 5_000
# A batch plays so many games at a time, and each play-out is joined to so many later parts.
_AT_ONCE, _JOINS = 40_000, 30

Progress = Callable[[int, int], object]


class Study:
    """Values the ``starts``: each table that a choice leads to, or else the table itself."""

    def __init__(
        self, state: State, choices: Sequence[Action] = (), goal: str = "win", turns: int = TURNS
    ) -> None:
        self._kit = kit = kit_for(state.setup)
        self.goal, self._to_win = kit.values.goals[goal], goal == "win"
        self.root = self.goal.root(state, turns)
        reached = [self.goal.step(self.root, choice) for choice in choices]
        self.starts = [at for n, at in enumerate(reached) if at not in reached[:n]] or [self.root]
        #: The number of each choice's start.
        self.leads_to = dict(zip(choices, map(self.starts.index, reached), strict=True))
        units = self.goal.unit, *self.goal.measures(state.setup).values()
        self.units = [unit for unit in units for _ in range(state.setup.players)]
        self.solver = None
        with suppress(ImportError):  # There is no NumPy.
            self.solver = self.goal.solver(self.root)

    def findings(
        self, work: int, seed: int, progress: Progress = lambda *_: None, times: int = 1
    ) -> Findings:
        """Use the first way that can take the table. An estimate is so many ``times`` as large."""
        if self.solver:
            return Findings("solved for best play", [*map(self.solved, self.starts)], self.units)
        if not self._tables() or self.goal.forecast(self.root) <= work:
            with suppress(OutOfReach):
                found = search(self._kit.game, self.goal, self.starts, work)
                return Findings("searched for best play", found, self.units)
        batch = None
        with suppress(ImportError):
            batch = self._kit.values.batch(self.root.state) if self._to_win else None
        if batch:
            playouts = times * max(batch.count * work // WORK, batch.fewest)
            return self._in_batches(batch, playouts, seed, progress)
        return self._through_apply(times * work, seed, progress)

    def solved(self, start: Node | Payoffs, *, measured: bool = False) -> Payoffs:
        """Ask the solver, unless the payoffs are settled."""
        assert self.solver
        return self.solver(start, measured) if isinstance(start, Node) else start

    def assumed(self, state: State, choices: Sequence[Action], rng: Random) -> Action:
        """Return the choice that an estimate assumes."""
        return self._kit.values.policy(state, choices, rng) if len(choices) > 1 else choices[0]

    def _tables(self) -> list[State]:
        return [start.state for start in self.starts if isinstance(start, Node)]

    def _estimate(
        self, noise: list[Draws], seed: int, more: str = "", error: float = 0.0
    ) -> Findings:
        each = " of each choice" * (len(self.starts) > 1)
        how = f"{len(noise[0][0][0]):,} play-outs{each} from seed {seed}"
        how += f", with {self._kit.values.player} in every seat{more}"
        return Findings(how, [[*map(fmean, start)] for start in noise[0]], self.units, noise, error)

    def _in_batches(self, batch: Batch, playouts: int, seed: int, progress: Progress) -> Findings:
        tables, seeds = self._tables(), Random(f"batches {seed}")
        results = [[list[float]() for _ in self.units] for _ in tables]
        for done in range(0, playouts, at_once := max(_AT_ONCE // len(tables), 1)):
            count = min(at_once, playouts - done)
            played = batch.play_out(tables, count, seeds.getrandbits(32))
            for seats, table in zip(results, played, strict=True):
                for so_far, more in zip(seats, table.T.tolist(), strict=True):
                    so_far.extend(more)
            progress(done + count, playouts)
        draws = [
            results.pop(0) if isinstance(start, Node) else [[paid] * playouts for paid in start]
            for start in self.starts
        ]
        return self._estimate([draws], seed, error=batch.error)

    def _through_apply(self, work: int, seed: int, progress: Progress) -> Findings:
        """Play from each start to the end, or to a checkpoint whose later part they all share."""
        # A trial that is not counted fixes the numbers, so that they do not depend on the results.
        trial = _Player(self, shared=self._to_win)
        for start in self.starts:
            trial.play(start, f"{seed} trial")
        first_part, fewest = trial.work, FEWEST[self.goal.unit]
        trial.gains(f"{seed} trial")
        player, later = _Player(self, shared=bool(trial.reached)), 0
        playouts = max(work // (1 + player.shared) // first_part, fewest)
        if player.shared:
            later = min(max(work // 2 // (trial.work - first_part), fewest), playouts * _JOINS)

        ends, gains = [], []
        for number in range(playouts + later):
            if number < playouts:
                ends.append([player.play(start, f"{seed} {number}") for start in self.starts])
            else:
                gains.append(player.gains(f"{seed} {number}"))
            progress(number + 1, playouts + later)
        joined = [_joined(each, gains, len(self.units)) for each in zip(*ends, strict=True)]
        more = ", through apply" + f"; they share {later:,} of the later play" * player.shared
        if player.stopped:
            more += f"; {player.stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
        return self._estimate([*zip(*joined, strict=True)], seed, more)


#: What each contender goes on to gain from each kind of checkpoint, unless play was stopped.
_Gains = dict[Hashable, Payoffs | None]


class _Player:
    """Plays out through ``apply``, and counts the actions that it applies or weighs."""

    def __init__(self, study: Study, *, shared: bool) -> None:
        self._study, self._kit = study, kit_for(study.root.state.setup)
        self.shared, self.work, self.stopped = shared, 0, 0
        #: The first table of each kind of checkpoint, with its scores.
        self.reached: dict[Hashable, tuple[State, Sequence[float]]] = {}

    def play(self, node: Node | Payoffs, seed: str) -> Payoffs | Checkpoint:
        """Play until the payoffs are settled, or to a checkpoint if later play is shared."""
        stage, choose = self._kit.positions.stage, self._chooser(seed)
        last = stage(self._study.root.state)
        self.work += 1
        for _ in range(LONGEST):
            if not isinstance(node, Node):
                return node
            is_new, last = stage(node.state) != last, stage(node.state)
            if self.shared and is_new and (point := self._kit.values.checkpoint(node.state)):
                self.reached.setdefault(point.kind, (node.state, point.scores))
                return point
            node = self._study.goal.step(node, choose(node.state))
        self.stopped += 1
        return [0.0] * len(self._study.units)

    def gains(self, seed: str) -> _Gains:
        """Play on to the end from each kind of checkpoint."""
        return {kind: self._gain(*first, seed) for kind, first in self.reached.items()}

    def _gain(self, state: State, scores: Sequence[float], seed: str) -> Payoffs | None:
        choose = self._chooser(seed)
        for _ in range(LONGEST):
            state, _ = self._kit.game.apply(state, choose(state))
            if state.is_over:
                return [*map(sub, self._kit.values.scores(state), scores)]
        self.stopped += 1
        return None

    def _chooser(self, seed: str) -> Callable[[State], Action]:
        """Give each seat its own dice in each round, so that plays that part still share them."""
        game, stage = self._kit.game, self._kit.positions.stage
        chance = cache(lambda *stream: Random(f"play-out {seed} {stream}"))

        def choose(state: State) -> Action:
            choices, rng = (
                game.legal_actions(state),
                chance(stage(state), state.turn, state.expects),
            )
            self.work += 1 + len(choices)
            return self._study.assumed(state, choices, rng) if choices else game.sample(state, rng)

        return choose


def _joined(
    ends: Sequence[Payoffs | Checkpoint], gains: Sequence[_Gains], width: int
) -> list[list[Sequence[float]]]:
    """Return one start's payoffs by play-out, and if there are later parts, by those too."""
    if not gains:
        return [[*zip(*ends, strict=True)]]
    by_end, by_gain = [list[Payoffs]() for _ in ends], [list[Payoffs]() for _ in gains]
    joins = min(_JOINS, len(gains))
    for join in range(len(ends) * joins):
        end, gain = ends[join // joins], gains[join % len(gains)]
        if isinstance(end, Checkpoint):
            totals = [*map(add, end.scores, gain[end.kind] or ())]
            best = max(totals, default=0)
            end = [(total == best) / totals.count(best) for total in totals[:width]] or [
                0.0
            ] * width
        by_end[join // joins].append(end)
        by_gain[join % len(gains)].append(end)
    means = ([[*map(fmean, zip(*group, strict=True))] for group in by] for by in (by_end, by_gain))
    return [[*zip(*each, strict=True)] for each in means]
