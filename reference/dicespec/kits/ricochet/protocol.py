"""Ricochet in the protocol."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import Any

from attrs import evolve

from dicespec.core.game import Action, State
from dicespec.engine.parts import protocol
from dicespec.engine.parts.protocol import Exchange, Fits, Message, Reading
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.ricochet import Split
from dicespec.ricochet.state import Rolling

_SHOWN_IN = {
    "": "chips",
    "ricochet.setup.roll-off": "turn",
    "ricochet.setup.first": "turn",
    "ricochet.turn": "turn",
    "ricochet.pot": "pot reserve",
    "ricochet.red": "pot; chips reserve",
    "ricochet.blue.capture": "chips; reserve pot",
    "ricochet.blue.reserve": "reserve",
    "ricochet.orange.lost": "reserve",
    "ricochet.match.void": "chips; pot reserve turn",
    "ricochet.match.spoils": "reserve",
    "ricochet.match.pot": "pot reserve",
    "ricochet.match.starter": "turn",
    "ricochet.end": "winners",
    "ricochet.end.five-greens": "expects finisher",
    "ricochet.end.spoils": "holdings reserve",
    "ricochet.end.in-play": "holdings reserve",
}


class GameProtocol(protocol.GameProtocol):
    """A finished game is compared on each seat's chips, wherever the program has put them."""

    result = ("expects", "finisher", "winners")
    sorted_fields = ("chips", "winners")
    derived = MappingProxyType({"holdings": ("chips", "reserve")})

    def shown_in(self) -> dict[str, str]:
        return _SHOWN_IN

    def compared(self, ours: Message, theirs: Message) -> tuple[Message, Message]:
        result, _ = super().compared(ours, theirs)
        try:
            return result | _holdings(ours), theirs | _holdings(theirs)
        except (KeyError, TypeError):
            return result | {name: ours[name] for name in self.derived["holdings"]}, theirs

    def is_sent_as_position(self, state: State) -> bool:
        return isinstance(state.phase, Rolling)

    def must_refuse(self, state: Any, action: Action) -> bool:
        """A program may well not look past a die that ends the match."""
        green = len(state.setup.lane) - 1
        return not (isinstance(action, Split) and action.first.square + action.first.pips == green)

    def fitted(self, record: Record, *, takes_first: bool) -> Record:
        """Give the first seat the turn in a position, or else let it win the roll-off."""
        if record.position is not None:
            return evolve(record, first=None, position={"turn": record.first, **record.position})
        if takes_first:
            return record
        rolls = ("roll 5 6" if s == record.first else "roll 1 2" for s in range(record.players))
        return evolve(record, first=None, actions=(*rolls, *record.actions))

    def other_reading(
        self, game: Sequence[Exchange], kind: str, agreed: Iterable[Step[Any]], fits: Fits
    ) -> Reading | None:
        """Try each lane that is one square different."""
        lane = game[-1].steps[0].before.setup.lane
        squares = range(1, len(lane) - 1)
        lanes = (lane[:at] + colour + lane[at + 1 :] for at in squares for colour in "WBRPO")
        return next(filter(fits, (Reading("lane", other) for other in lanes)), None)


def _holdings(view: Message) -> Message:
    chips, reserve = view["chips"], view["reserve"]
    if any(type(each) is not list for each in (reserve, chips, *chips)) or bool in map(
        type, reserve
    ):
        raise TypeError
    return {"holdings": [len(on) + off for on, off in zip(chips, reserve, strict=False)]}
