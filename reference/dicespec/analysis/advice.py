"""What a table and each choice at it are worth, and which choice to make."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from attrs import asdict, evolve, frozen

from dicespec.analysis.findings import Figure, Findings, are_level
from dicespec.analysis.study import MOST_TURNS, MOST_WORK, QUICK, TURNS, WORK, Progress, Study
from dicespec.core.checks import one_of, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.kit import Node
from dicespec.games import game_at
from dicespec.kits import kit_for

# A few lucky games count for little, so the advice must lead the assumed choice by a share of the
# margin. The share is this times the margin: 0.15 at 1 point, and never more than 1.
_DOUBT = 15
# With fewer play-outs than this, the assumed choice is advised.
_ENOUGH = 30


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
    ``choices`` has the best first, and is empty unless a choice is next. ``too_close`` has the
    first and those that an estimate cannot tell from it, if there are any, and ``advice`` is the
    one to make. ``measures`` holds a figure for each seat under each name, given that the first
    is made. ``playouts`` is the number behind each figure, and 0 if the ``method`` is exact.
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
    goal: str = "win"
    too_close: tuple[Action, ...] = ()
    advice: Action | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        return asdict(self, value_serializer=as_text)


def as_text(_record: object, _field: object, value: object) -> object:
    """Write an action as its text, for ``asdict``."""
    return str(value) if isinstance(value, Action) else value


def check_options(seed: int, work: int, progress: Progress | None) -> tuple[int, int, Progress]:
    """Return the options that ``odds`` and ``review`` share, or refuse them."""
    if progress is not None and not callable(progress):
        raise wrong_type(progress, "progress", "a function")
    seed = whole(seed, "the seed", -(2**128), 2**128)
    return seed, whole(work, "work", 1, MOST_WORK), progress or (lambda *_: None)


def odds(  # noqa: PLR0913
    state: State,
    *,
    goal: str | None = None,
    turns: int | None = None,
    seed: int = 0,
    work: int = WORK,
    measures: bool = True,
    progress: Progress | None = None,
) -> Odds:
    """Give the chance of winning of the seat that is to play, and rank its legal choices.

    The ``goal`` may instead be Las Vegas's ``"round"``, or Ricochet's ``"race"`` of 3 ``turns``.
    In Ricochet, to give the turns, up to 12, is to ask for the race. The result is exact if there
    is a solver for the table, or if a search of it applies no more than ``work`` actions. Otherwise
    the work sets the number of play-outs from the ``seed``, and ``progress`` is called with how
    many have been played and how many will be. Leaving out the ``measures`` can save a solver
    most of its time. A game that is over has no odds, and raises ``InputError``.
    """
    actions, goals = game_at(state).legal_actions(state), kit_for(state.setup).values.goals
    usual = "race" if turns is not None and "race" in goals else "win"
    goal = one_of(usual if goal is None else goal, goals, "goal")
    if turns is not None and usual != goal and "race" in goals:
        raise InputError("only the race has a number of turns")
    turns = TURNS if turns is None else whole(turns, "turns", 1, MOST_TURNS)
    seed, work, progress = check_options(seed, work, progress)
    if state.is_over:
        raise InputError("the game is over, so there are no odds to give")

    study, seat, players = Study(state, actions, goal, turns), state.turn, state.setup.players
    found = study.findings(work, seed, progress)
    ranked = _ranked(study, found)
    first = study.leads_to[ranked[0].action] if ranked else 0
    value = _figure(study, found, first, seat)
    close = _too_close(study, found, ranked) if found.playouts else ()
    names = dict(enumerate(study.goal.measures(state.setup), 1)) if measures else {}
    if names and study.solver:  # It gives these only when it is asked.
        found, first = evolve(found, means=[study.solved(study.starts[first], measured=True)]), 0
    if measures and goal == "win":
        names[0] = "chance of winning"
    return Odds(
        seat=seat,
        goal=goal,
        meaning=study.goal.meaning(study.root),
        method="estimated" if found.playouts else "exact",
        how=found.how,
        playouts=found.playouts,
        value=value.value,
        interval=value.interval,
        choices=ranked,
        too_close=close if len(close) > 1 else (),
        advice=(_advised(study, found) if goal == "win" else ranked[0].action) if ranked else None,
        measures={
            name: tuple(_figure(study, found, first, n * players + at) for at in range(players))
            for n, name in names.items()
        },
    )


def _figure(study: Study, found: Findings, start: int, payoff: int) -> Figure:
    figure = found.figure(start, payoff)
    is_settled = figure.interval and not isinstance(study.starts[start], Node)
    return Figure(figure.value, (figure.value, figure.value)) if is_settled else figure


def _ranked(study: Study, found: Findings) -> tuple[RankedChoice, ...]:
    """Put the best choice first. Those that are level get one value, and stay in their order.

    But a sure loss goes below a choice that only lost every play-out, and a sure win goes above.
    """
    own = [_figure(study, found, n, study.root.state.turn) for n in range(len(study.starts))]
    values = [next(one.value for one in own if are_level(one.value, each.value)) for each in own]
    choices = (RankedChoice(to, values[n], own[n].interval) for to, n in study.leads_to.items())
    return tuple(sorted(choices, key=lambda c: (-c.value, -round(sum(c.interval or ()), 6))))


def _too_close(study: Study, found: Findings, ranked: Sequence[RankedChoice]) -> tuple[Action, ...]:
    """List the choices whose gap to the first is within its margin, one for each start."""
    close: dict[int, Action] = {}
    for choice in ranked:
        start, first = study.leads_to[choice.action], study.leads_to[ranked[0].action]
        gap, margin = found.gap(first, start, study.root.state.turn)
        if gap <= margin:
            close.setdefault(start, choice.action)
    return tuple(close.values())


def _advised(study: Study, found: Findings) -> Action:
    """Return the assumed choice, or the one that the findings give most reason to prefer."""
    state, choices = study.root.state, list(study.leads_to)
    usual = study.assumed(state, choices)

    def reason(choice: Action) -> float:
        gap, margin = found.gap(study.leads_to[choice], study.leads_to[usual], state.turn)
        return gap - min(_DOUBT * margin, 1) * margin

    return usual if 0 < found.playouts < _ENOUGH else max([usual, *choices], key=reason)


def advice(state: State, choices: Sequence[Action]) -> Action:
    """Return the choice that ``odds`` advises with the ``QUICK`` work, without its figures."""
    study = Study(state, choices)
    if len(study.starts) > 1:
        if found := study.exact(QUICK):
            return _advised(study, found)
        if (playouts := study.playouts(QUICK)) >= _ENOUGH:
            return _advised(study, study.estimate(playouts, 0))
    return study.assumed(state, choices)
