"""What a table and each choice at it are worth: exactly if that is in reach, or else estimated."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from math import isclose, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, Literal, NamedTuple

from attrs import asdict, astuple, frozen

from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.kit import Kit
from dicespec.engine.values import Node, Payoffs, Unit
from dicespec.games import game_at
from dicespec.kits import kit_for
from dicespec.sampling.intervals import Z, wilson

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

Progress = Callable[[int, int], object]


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

    values, players = kit_for(state.setup).values, state.setup.players
    root = values.root(state, turns)
    starts = [values.step(root, action) for action in actions] or [root]
    found = _exactly(root, starts, work) or _estimated(root, starts, work, seed, FEWEST, progress)
    ranked = _ranked([figures[state.turn] for figures in found.figures])
    first = next(iter(ranked))
    best, start = found.figures[first], starts[first]
    names = values.measures(state.setup) if measures else {}
    if names and isinstance(start, Node) and (solver := values.solver(root)):
        best = _exact_figures(root, solver.payoffs(start))
    return Odds(
        seat=state.turn,
        meaning=values.meaning(root),
        method="estimated" if found.playouts else "exact",
        how=found.how,
        playouts=found.playouts,
        value=best[state.turn].value,
        interval=best[state.turn].interval,
        choices=tuple(
            RankedChoice(actions[n], *astuple(ranked[n], recurse=False)) for n in ranked if actions
        ),
        measures={name: tuple(best[n * players :][:players]) for n, name in enumerate(names, 1)},
    )


def best_choices(state: State, choices: Sequence[Action], seed: int) -> list[Action]:
    """Return the choices of most merit, or all that a quick estimate cannot tell from the best."""
    values = kit_for(state.setup).values
    root = values.root(state, TURNS)
    if values.merit:
        return [choices[n] for n in _leaders([values.merit(root, choice) for choice in choices])]
    starts = [values.step(root, choice) for choice in choices]
    found = _exactly(root, starts, QUICK) or _estimated(root, starts, QUICK, seed, fewest=5)
    own = [figures[state.turn] for figures in found.figures]
    best = _leaders([figure.value for figure in own])
    near = [
        n for n, each in enumerate(own) if each.interval and each.interval[1] >= own[best[0]].value
    ]
    return [choices[n] for n in near or best]


def _leaders(values: Sequence[float]) -> list[int]:
    """Find the largest values. Those that differ only by rounding are equal."""
    best = max(values)
    return [n for n, each in enumerate(values) if isclose(each, best, rel_tol=1e-12, abs_tol=1e-9)]


def _ranked(figures: Sequence[Figure]) -> dict[int, Figure]:
    """Order the figures' indexes, best first. Those that differ only by rounding get one value."""
    ranked: dict[int, Figure] = {}
    while left := [n for n in range(len(figures)) if n not in ranked]:
        level = [left[n] for n in _leaders([figures[n].value for n in left])]
        ranked |= {n: Figure(figures[level[0]].value, figures[n].interval) for n in level}
    return ranked


class _Valuation(NamedTuple):
    """The figures for each start, in the order of its ``Payoffs``, and how they were found."""

    figures: list[list[Figure]]
    how: str
    playouts: int = 0


def _units(root: Node) -> list[Unit]:
    setup, values = root.state.setup, kit_for(root.state.setup).values
    units = values.unit, *values.measures(setup).values()
    return [unit for unit in units for _ in range(setup.players)]


def _exactly(root: Node, starts: Sequence[Node | Payoffs], work: int) -> _Valuation | None:
    """Solve or search each start, if that is in reach. A solver leaves out the measures."""
    values = kit_for(root.state.setup).values
    if solver := values.solver(root):
        solved = (solver.values(start) if isinstance(start, Node) else start for start in starts)
        return _Valuation([_exact_figures(root, each) for each in solved], "solved for best play")
    if values.forecast(root) <= work:
        with suppress(OutOfReach):
            found = [_exact_figures(root, each) for each in search(root, starts, work)]
            return _Valuation(found, "searched for best play")
    return None


def _exact_figures(root: Node, payoffs: Payoffs) -> list[Figure]:
    # Rounding may have left -0.0, or a chance just over 1.
    pairs = zip(payoffs, _units(root), strict=False)
    return [Figure(min(value, 1.0) if unit == "chance" else value + 0.0) for value, unit in pairs]


class OutOfReach(Exception):
    """The search would take more work than it is allowed."""


def search(root: Node, starts: Sequence[Node | Payoffs], work: int) -> list[Payoffs]:
    """Follow every roll and choice through the game's own functions, or raise ``OutOfReach``.

    Each player takes the choice of most value to themselves, and of equal ones the first.
    """
    kit, applied, known = kit_for(root.state.setup), count(1), dict[Node, Payoffs]()

    def after(node: Node, action: Action, depth: int) -> Payoffs:
        if next(applied) > work or depth > DEEPEST:
            raise OutOfReach
        return expected(kit.values.step(node, action), depth + 1)

    def expected(node: Node | Payoffs, depth: int = 0) -> Payoffs:
        if not isinstance(node, Node):
            return node
        if node.state.expects == "choice":
            options = [after(node, choice, depth) for choice in kit.game.legal_actions(node.state)]
            return options[_leaders([option[node.state.turn] for option in options])[0]]
        if node not in known:
            rolls = kit.game.chance_outcomes(node.state)
            shares = [[float(p) * x for x in after(node, roll, depth)] for roll, p in rolls]
            known[node] = [sum(column) for column in zip(*shares, strict=True)]
        return known[node]

    return list(map(expected, starts))


def _estimated(  # noqa: PLR0913, PLR0917
    root: Node,
    starts: Sequence[Node | Payoffs],
    work: int,
    seed: int,
    fewest: int,
    progress: Progress | None = None,
) -> _Valuation:
    """Play from each start with the same seeds, until the work is about spent.

    A trial that is not counted fixes the number, so that it does not depend on the results.
    """
    kit = kit_for(root.state.setup)
    trial = sum(_play_out(kit, start, f"{seed} trial")[1] for start in starts)
    playouts, rounds = min(max(work // trial, fewest), MOST), []
    for number in range(playouts):
        rounds.append([_play_out(kit, start, f"{seed} {number}")[0] for start in starts])
        if progress:
            progress(number + 1, playouts)
    each = " of each choice" * (len(starts) > 1)
    how = f"{playouts:,} play-outs{each} from seed {seed}, with the greedy bot in every seat"
    if stopped := sum(ends.count(None) for ends in rounds):
        how += f"; {stopped:,} were stopped after {LONGEST:,} actions, and count as 0"
    figures = [
        [_mean([end[n] if end else 0 for end in ends], unit) for n, unit in enumerate(_units(root))]
        for ends in zip(*rounds, strict=True)
    ]
    return _Valuation(figures, how, playouts)


def _mean(samples: Sequence[float], unit: Unit) -> Figure:
    mean, reach = fmean(samples), Z * stdev(samples) / sqrt(len(samples))
    chance = unit == "chance"
    return Figure(mean, wilson(mean, len(samples)) if chance else (mean - reach, mean + reach))


def _play_out(kit: Kit, node: Node | Payoffs, seed: str) -> tuple[Payoffs | None, int]:
    """Return the payoffs, unless play was stopped, and how many actions were applied or scored."""
    dice, choosing, work = Random(f"play-out {seed}"), Random(f"choices {seed}"), 1
    for _ in range(LONGEST):
        if not isinstance(node, Node):
            return node, work
        if choices := kit.game.legal_actions(node.state):
            action = kit.bots.choose(node.state, choices, choosing)
        else:
            action = kit.game.sample(node.state, dice)
        node, work = kit.values.step(node, action), work + 1 + len(choices)
    return None, work
