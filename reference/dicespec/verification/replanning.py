"""Play a plan that may no longer be legal, bending it until the rules accept it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from random import Random
from typing import NamedTuple

from dicespec import las_vegas, ricochet
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Game, State
from dicespec.games import game_of
from dicespec.verification.styles import Style


class Step(NamedTuple):
    """An action that was tried. ``after`` is ``None`` if the rules refused it, or crashed.

    ``signs`` say what kind of step it was: the clauses of its events, or of its refusal.
    """

    before: State
    action: Action
    after: State | None
    signs: tuple[str, ...]


def attempt(state: State, action: Action) -> Step:
    """Try an action on rules that may themselves be broken."""
    try:
        after, events = game_of(state.setup).apply(state, action)
    except RuleViolation as violation:
        return Step(state, action, None, (f"refused {violation.clause}",))
    except Exception as error:
        return Step(state, action, None, (type(error).__name__,))
    return Step(state, action, after, tuple(event.clause for event in events))


def stage(state: State) -> int:
    """Tell the rounds of Las Vegas apart, and the matches of Ricochet."""
    if isinstance(state, ricochet.State):
        return sum(section.greens for section in state.sections)
    assert isinstance(state, las_vegas.State)
    return state.round


def follow(
    state: State, plan: Sequence[Step], style: Style, rng: Random
) -> Iterator[tuple[Step, bool]]:
    """Play to the end of the game, and say with each step whether the plan's last is behind.

    Each seat keeps to its own part of each round or match, so that cutting one player's turn
    does not hand their dice to the next. Where the plan has nothing to say, ``style`` plays.
    """
    game = game_of(state.setup)
    stages = list(dict.fromkeys(stage(step.before) for step in plan))
    parts: defaultdict[object, deque[Step]] = defaultdict(deque)
    for step in plan:
        parts[_part(step.before, stages.index(stage(step.before)))].append(step)
    opening, done = stage(state), not plan
    with suppress(Exception):  # Broken rules may offer no way on. The game then stops there.
        while not state.is_over:
            part = parts[_part(state, stage(state) - opening)]
            while part and part[0].before.expects == "choice" != state.expects:
                part.popleft()
            if part and part[0].before.expects == state.expects:
                done = done or part[0] is plan[-1]
                step = _nearest(game, state, part.popleft().action, rng)
            else:
                step = attempt(state, style(game, state, rng))
            yield step, done
            if step.after is None:
                return
            state = step.after


def _part(state: State, index: int) -> tuple[int, int | None]:
    return index, None if state.expects == "deal" else state.turn


def _nearest(game: Game, state: State, wanted: Action, rng: Random) -> Step:
    step = attempt(state, wanted)
    if step.after is not None or not step.signs[0].startswith("refused"):
        return step
    if legal := game.legal_actions(state):
        return attempt(state, max(legal, key=lambda choice: _likeness(choice, wanted)))
    action = game.sample(state, rng)
    if isinstance(action, las_vegas.Roll) and isinstance(wanted, las_vegas.Roll):
        faces = cycle(die.face for die in wanted.dice)
        action = las_vegas.Roll([las_vegas.Die(next(faces), die.kind) for die in action.dice])
    return attempt(state, action)


def _likeness(one: Action, other: Action) -> int:
    return sum(mine == theirs for mine, theirs in zip(str(one), str(other), strict=False))
