"""The strategies behind ``strategies``, for a scope that has been read already."""

from random import Random
from typing import Any

from attrs import evolve
from hypothesis import strategies as st

from dicespec.core.switches import readings, switches
from dicespec.formats import Record
from dicespec.verification.scope import Scope

#: Drawing every step of a long game is too slow, so Hypothesis draws a seed for the details.
generators = st.tuples(*[st.integers(0, 99)] * 4).map(lambda digits: Random(str(digits)))


def _lane(rng: Random) -> str:
    squares = rng.choice([11, 13, 15, 20, 29])
    return f"S{''.join(rng.choices('WWWWBBRPPO', k=squares))}G"


def _deck(rng: Random) -> dict[str, int]:
    bills = [*range(10_000, 100_000, 10_000), 5_000, 25_000, 100_000]
    most = rng.choice([1, 3, 8])
    return {
        str(bill): rng.randint(1, most) for bill in sorted(rng.sample(bills, rng.randint(1, 9)))
    }


def _action_deck(rng: Random) -> dict[str, int]:
    rerolls = rng.randint(0, 8)
    return {card: n for card, n in (("reroll", rerolls), ("take-back", 8 - rerolls)) if n}


_COMPONENTS = {"lane": _lane, "deck": _deck, "action-deck": _action_deck}


@st.composite
def choices(draw: st.DrawFn, scope: Scope) -> Record:
    """Draw a set-up that the spec allows, as a record with no actions."""
    players, variants = draw(st.sampled_from(scope.seatings()))
    for name in scope.game.VARIANTS if scope.variants is None else ():
        if scope.allows(players, (*variants, name)) and draw(st.booleans()):
            variants += (name,)
    rulings: dict[str, Any] = {}
    # The rules as they stand get half the games, and house rules share the rest.
    for name, switch in switches(scope.game.Setup).items() if draw(st.booleans()) else ():
        if name not in scope.rulings and draw(st.booleans()):
            others = readings(switch)[1:]
            rulings[name] = draw(
                st.sampled_from(others) if others else generators.map(_COMPONENTS[name])
            )
    first = draw(st.none() | st.integers(0, players - 1))
    return evolve(
        scope.choices(players, variants), rulings={**rulings, **scope.rulings}, first=first
    )
