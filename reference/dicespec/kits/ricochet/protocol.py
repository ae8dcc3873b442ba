"""Ricochet in the protocol."""

from collections.abc import Iterator, Set
from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve

from dicespec import ricochet
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange, GameProtocol, Message, Reading
from dicespec.ricochet import Move, Roll, Section, Split
from dicespec.ricochet.match import richest
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Over, Rolling

#: A chip that goes astray may be taken, lost or brought home, and so end a match.
_BOARD = "chips greens reserve pot turn expects finisher holdings winners"
_SHOWN_IN = {
    "": f"chips; {_BOARD}",
    "ricochet.setup.chips": "reserve; chips pot holdings",
    "ricochet.setup.roll-off": "turn; expects",
    "ricochet.setup.first": "turn; expects",
    "ricochet.turn": "turn",
    "ricochet.pot": "pot reserve; chips",
    "ricochet.red": f"pot; {_BOARD}",
    "ricochet.blue.reserve": "reserve; pot chips holdings",
    "ricochet.orange.lost": "reserve holdings; chips",
    "ricochet.match.at-once": f"chips greens reserve pot; {_BOARD}",
    "ricochet.match.void": "chips pot turn; reserve",
    "ricochet.match.spoils": "reserve; pot",
    "ricochet.match.pot": "pot; reserve chips",
    "ricochet.match.starter": "turn",
    "ricochet.end": "winners",
    "ricochet.end.five-greens": f"expects finisher; {_BOARD}",
    "ricochet.end.spoils": "holdings reserve",
    "ricochet.end.in-play": "holdings reserve",
}


def _compared(state: Any, result: Message, theirs: Message) -> tuple[Message, Message]:
    """Compare each seat's chips, wherever the program has put them."""
    chips, reserve = [[*s.chips] for s in state.sections], [s.reserve for s in state.sections]
    with suppress(KeyError, TypeError):
        shown = _holdings(theirs["chips"], theirs["reserve"])
        return result | _holdings(chips, reserve), theirs | shown
    return result | {"chips": chips, "reserve": reserve}, theirs


def _holdings(chips: Any, reserve: Any) -> Message:
    if {*map(type, (reserve, chips, *chips))} != {list} or bool in map(type, reserve):
        raise TypeError
    return {"holdings": [len(on) + off for on, off in zip(chips, reserve, strict=False)]}


def _must_refuse(state: Any, action: Action) -> bool:
    """A program may well not look past a die that ends the match."""
    green = len(state.setup.lane) - 1
    return not (isinstance(action, Split) and action.first.square + action.first.pips == green)


def _idle(way: int, state: Any, rng: Random) -> Action:
    """Roll low, and move the chip that is farthest behind."""
    if state.expects == "roll":
        return Roll(1, 1 + way % 3)
    legal = ricochet.legal_actions(state)
    moves = [choice for choice in legal if isinstance(choice, Move)]
    return min(moves, key=lambda move: move.square) if moves else legal[0]


def _other_values(exchange: Exchange, got: Message) -> Iterator[Reading]:
    """Try the chips that would give this reserve, and each lane that differs by a square."""
    state: Any = exchange.after
    with suppress(LookupError, TypeError, ValueError):
        more = int(got["reserve"][0]) - state.sections[0].reserve
        yield Reading("chips", state.setup.chips + more)
    lane = state.setup.lane
    for at in range(1, len(lane) - 1) if exchange.action else ():
        for colour in "WBRPO":
            yield Reading("lane", lane[:at] + colour + lane[at + 1 :], mimics=True)


def _switched(state: Any, setup: Any) -> State | None:
    """On a lane of another length, the chips would have nowhere to stand."""
    return evolve(state, setup=setup) if len(setup.lane) == len(state.setup.lane) else None


def _first_fault(fields: frozenset[str]) -> frozenset[str]:
    """Where the chips go has no say in whose turn it is, unless it wins a match."""
    apart = set() if {"greens", "expects"} & fields else {"turn", "winners"}
    return fields - apart or fields


def _resumed(state: Any, table: Message, wrong: Set[str], unseen: Set[str]) -> State | None:
    if state.is_over and wrong == {"holdings"}:
        sections = tuple(Section((), 0, chips) for chips in table["holdings"])
        phase = Over(state.finisher, richest(sections))
        over: State = evolve(state, sections=sections, phase=phase)
        return over
    hidden = wrong != {"turn"} and unseen & {"chips", "greens", "reserve", "pot"}
    if hidden or not isinstance(state.phase, Rolling | Choosing):
        return None
    chips, greens, lane = table["chips"], table["greens"], state.setup.lane
    on_the_lane = all(square < len(lane) - 1 for squares in chips for square in squares)
    if not (on_the_lane and max(greens) < LANES and table["turn"] in range(len(chips))):
        return None
    sections = tuple(map(Section, map(tuple, chips), greens, table["reserve"]))
    table_now: State = evolve(state, sections=sections, pot=table["pot"], turn=table["turn"])
    return table_now


PROTOCOL = GameProtocol(
    result=("expects", "finisher", "winners"),
    sorted_fields=("chips", "winners"),
    compared=_compared,
    derived={"holdings": ("chips", "reserve")},
    must_refuse=_must_refuse,
    roll_off=lambda seats, first: ["roll 5 6" if s == first else "roll 1 2" for s in range(seats)],
    idle=_idle,
    shown_in=lambda: _SHOWN_IN,
    progress=lambda state: f"once a player has {max(s.greens for s in state.sections)} on GREEN",
    other_values=_other_values,
    switched=_switched,
    first_fault=_first_fault,
    resumed=_resumed,
)
