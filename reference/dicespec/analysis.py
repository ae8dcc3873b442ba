"""What a table and each choice at it are worth: exactly if that is in reach, or else estimated."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from math import isclose, sqrt
from random import Random
from statistics import NormalDist, fmean, stdev
from typing import Any, Literal

from attrs import asdict, frozen

from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.kit import Node, Payoffs, Unit
from dicespec.games import game_at
from dicespec.kits import kit_for

__all__ = ["Figure", "Odds", "RankedChoice", "odds"]

TURNS, MOST_TURNS = 3, 12
WORK, MOST_WORK = 200_000, 5_000_000
#: The work for a move in a game, where somebody is waiting.
QUICK = 15_000
#: A line of play that is longer than this may be going round in a circle.
DEEPEST = 150
#: The play-outs from one start, whatever the work. With fewer, an interval means little.
FEWEST, MOST = 30, 10_000
#: A play-out is stopped after so many actions.
LONGEST = 5_000

#: The standard errors to each side of a 95% interval.
_Z = NormalDist().inv_cdf(0.975)
# The same for Student's t, with 1 to 4 degrees of freedom.
_FEW = 12.7062, 4.3027, 3.1824, 2.7764
# With more, Fisher's series in 1 / freedom comes within 0.001.
_SERIES = 2.372271, 2.822499, 2.555850, 1.589534
# From so many play-outs on, the normal interval is about as wide as Student's.
_MANY = 50

Progress = Callable[[int, int], object]
#: Whether two values differ only by rounding.
_are_level = partial(isclose, rel_tol=1e-12, abs_tol=1e-9)


@frozen
class Figure:
    """An expected amount or a chance. Only an estimate has an ``interval``, which is a 95% one."""

    value: float
    interval: tuple[float, float] | None = None


@frozen
class RankedChoice:
    """A legal action, with the value that it leaves its player and that value's ``interval``."""

    action: Action
    value: float
    interval: tuple[float, float] | None = None


@frozen(kw_only=True)
class Odds:
    """The result of ``odds``, for the ``seat`` that is to play.

    ``meaning`` says in words what the ``value`` is, and ``how`` says how it was found.
    ``choices`` has the best first, and is empty unless a choice is next. ``measures`` holds a
    figure for each seat under each name, given that the best choice is made. ``playouts`` is the
    number behind each figure of an estimate, and 0 if the ``method`` is exact.
    """

    seat: int
    meaning: str
    method: Literal["exact", "estimated"]
    how: str
    playouts: int
    value: float
    interval: tuple[float, float] | None
    choices: tuple[RankedChoice, ...]
    measures: Mapping[str, tuple[Figure, ...]]

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        return asdict(
            self, value_serializer=lambda _, __, v: str(v) if isinstance(v, Action) else v
        )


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

    study, players = Study(state, actions, turns), state.setup.players
    found, how, playouts = study.exactly(work) or study.estimated(work, seed, FEWEST, progress)
    own = [figures[state.turn] for figures in found]
    values = [next(one.value for one in own if _are_level(one.value, each.value)) for each in own]
    choices = map(RankedChoice, actions, values, (each.interval for each in own))
    best = found[first := values.index(max(values))]
    names = study.values.measures(state.setup) if measures else {}
    if names and study.solver:
        best = study.solved(study.starts[first], measured=True)
    return Odds(
        seat=state.turn,
        meaning=study.values.meaning(study.root),
        method="estimated" if playouts else "exact",
        how=how,
        playouts=playouts,
        value=best[state.turn].value,
        interval=best[state.turn].interval,
        choices=tuple(sorted(choices, key=lambda choice: -choice.value)),
        measures={name: tuple(best[n * players :][:players]) for n, name in enumerate(names, 1)},
    )


def greedy_choice(state: State, choices: Sequence[Action], rng: Random) -> Action:
    """Return the choice that looks best at once, or any of several that do."""
    if len(choices) == 1:
        return choices[0]
    best = max(worths := kit_for(state.setup).values.worths(state, choices))
    return rng.choice([c for c, worth in zip(choices, worths, strict=True) if worth == best])


def best_choices(state: State, choices: Sequence[Action], seed: int) -> list[Action]:
    """Return the choices of most merit, or all that a quick estimate cannot tell from the best."""
    values = kit_for(state.setup).values
    if values.merit:
        root = values.root(state, TURNS)
        return [choices[n] for n in _leaders([values.merit(root, choice) for choice in choices])]
    study = Study(state, choices, TURNS)
    found, *_ = study.exactly(QUICK) or study.estimated(QUICK, seed, 5, None)
    own = [figures[state.turn] for figures in found]
    best = _leaders([figure.value for figure in own])
    top = own[best[0]].value
    near = [n for n, each in enumerate(own) if each.interval and each.interval[1] >= top]
    return [choices[n] for n in near or best]


def _leaders(values: Sequence[float]) -> list[int]:
    best = max(values)
    return [n for n, each in enumerate(values) if _are_level(each, best)]


#: The figures for each start, in the order of its ``Payoffs``; how; and from how many play-outs.
_Found = tuple[list[list[Figure]], str, int]


class OutOfReach(Exception):
    """The search would take more work than it is allowed."""


class Study:
    """The ways to value the ``starts``: what each choice leads to, or else the table itself."""

    def __init__(self, state: State, choices: Sequence[Action], turns: int) -> None:
        kit = kit_for(state.setup)
        self.game, self.values, self.root = kit.game, kit.values, kit.values.root(state, turns)
        self.starts = [self.values.step(self.root, choice) for choice in choices] or [self.root]
        self.solver = self.values.solver(self.root)
        units = self.values.unit, *self.values.measures(state.setup).values()
        self._units = [unit for unit in units for _ in range(state.setup.players)]

    def exactly(self, work: int) -> _Found | None:
        """Solve or search each start, if that is in reach. A solver leaves out the measures."""
        if self.solver:
            return list(map(self.solved, self.starts)), "solved for best play", 0
        if self.values.forecast(self.root) <= work:
            with suppress(OutOfReach):
                return list(map(self.solved, self.search(work))), "searched for best play", 0
        return None

    def solved(self, start: Node | Payoffs, *, measured: bool = False) -> list[Figure]:
        """Return exact figures, from the solver unless the payoffs are settled."""
        if self.solver and isinstance(start, Node):
            start = self.solver(start, measured)
        # Rounding may have left -0.0, or a chance just over 1.
        pairs = zip(start, self._units, strict=False)
        return [Figure(min(x, 1.0) if unit == "chance" else x + 0.0) for x, unit in pairs]

    def search(self, work: int) -> list[Payoffs]:
        """Follow every roll and choice through the game's own functions, or raise ``OutOfReach``.

        Each player takes the choice of most value to themselves, and of equal ones the first.
        """
        game, applied, known = self.game, count(1), dict[Node, Payoffs]()

        def after(node: Node, action: Action, depth: int) -> Payoffs:
            if next(applied) > work or depth > DEEPEST:
                raise OutOfReach
            return expected(self.values.step(node, action), depth + 1)

        def expected(node: Node | Payoffs, depth: int = 0) -> Payoffs:
            if not isinstance(node, Node):
                return node
            if node.state.expects == "choice":
                options = [after(node, choice, depth) for choice in game.legal_actions(node.state)]
                return options[_leaders([option[node.state.turn] for option in options])[0]]
            if node not in known:
                rolls = game.chance_outcomes(node.state)
                shares = [[float(p) * x for x in after(node, roll, depth)] for roll, p in rolls]
                known[node] = [sum(column) for column in zip(*shares, strict=True)]
            return known[node]

        return list(map(expected, self.starts))

    def estimated(self, work: int, seed: int, fewest: int, progress: Progress | None) -> _Found:
        """Play from each start with the same seeds, until the work is about spent."""
        # A trial that is not counted fixes the number, so that it does not depend on the results.
        trial = sum(self._play_out(start, f"{seed} trial")[1] for start in self.starts)
        playouts, rounds = min(max(work // trial, fewest), MOST), []
        for number in range(playouts):
            rounds.append([self._play_out(start, f"{seed} {number}")[0] for start in self.starts])
            if progress:
                progress(number + 1, playouts)
        each = " of each choice" * (len(self.starts) > 1)
        how = f"{playouts:,} play-outs{each} from seed {seed}, with the greedy bot in every seat"
        if stopped := sum(ends.count(None) for ends in rounds):
            how += f"; {stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
        figures = [
            [_mean([end[n] if end else 0 for end in ends], u) for n, u in enumerate(self._units)]
            for ends in zip(*rounds, strict=True)
        ]
        return figures, how, playouts

    def _play_out(self, node: Node | Payoffs, seed: str) -> tuple[Payoffs | None, int]:
        """Return the payoffs, unless play was stopped, and the actions applied or weighed."""
        dice, choosing, work = Random(f"play-out {seed}"), Random(f"choices {seed}"), 1
        for _ in range(LONGEST):
            if not isinstance(node, Node):
                return node, work
            if choices := self.game.legal_actions(node.state):
                action = greedy_choice(node.state, choices, choosing)
            else:
                action = self.game.sample(node.state, dice)
            node, work = self.values.step(node, action), work + 1 + len(choices)
        return None, work


def _mean(samples: Sequence[float], unit: Unit) -> Figure:
    mean, size = fmean(samples), len(samples)
    reach = (student(size - 1) if size < _MANY else _Z) * stdev(samples) / sqrt(size)
    return Figure(mean, wilson(mean, size) if unit == "chance" else (mean - reach, mean + reach))


def wilson(rate: float, games: int) -> tuple[float, float]:
    """Return the 95% score interval of a rate, which stays sound near 0 and 1."""
    if not games:
        return 0.0, 1.0
    weight = _Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - reach), (1.0 if rate == 1 else centre + reach)


def student(freedom: int) -> float:
    """Return the standard errors to each side, when the error is itself an estimate."""
    if freedom <= len(_FEW):
        return _FEW[freedom - 1]
    return _Z + sum(term / freedom**power for power, term in enumerate(_SERIES, 1))
