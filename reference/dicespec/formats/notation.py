"""The part of a kit that writes a game as text and data, and reads it back."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

from dicespec.core.checks import switches
from dicespec.core.game import Action, State
from dicespec.engine.fields import Fields, Shape, Verbs
from dicespec.engine.text import folded, slug
from dicespec.kit import Part


class Notation(Part):
    """A game's actions, views, positions and switches, as ``spec/notation.md`` has them."""

    module = "notation"
    #: The fields that a written position always shows.
    basics: ClassVar[tuple[str, ...]] = ()
    #: The fields that hold seats, for which a record may write the players' names.
    seat_fields: ClassVar[tuple[str, ...]] = ("turn", "winners")

    @abstractmethod
    def verbs(self) -> Verbs:
        """Return a reader for each kind of action."""

    @abstractmethod
    def view(self, state: Any) -> Fields:
        """Return what the players see."""

    def position(self, state: Any) -> Fields:
        """Return the view, and all that it does not show."""
        return self.view(state)

    @abstractmethod
    def shape(self, setup: Any) -> Shape:
        """Return a reader for each field of a position."""

    @abstractmethod
    def lay_out(self, setup: Any, fields: Fields) -> State:
        """Make a table of fields that have been read, or refuse one that is impossible."""

    def defined_by(self) -> dict[str, str]:
        """Name the clause that a field breaks when it disagrees with the rest of a position."""
        return {}

    def setting(self, switch: str, value: object) -> object:
        """Read the value of a switch. A number may come as text, as it does from a command line."""
        if not isinstance(switches(self.game.Setup)[switch].default, int):
            return slug(value, f"the value of {switch}")
        digits = folded(value, switch) if isinstance(value, str) else ""
        return int(digits) if re.fullmatch(r"-?\d{1,30}", digits) else value

    def doubts(self, settings: Fields) -> Iterator[str]:
        """Say which of the values that ``setting`` read were probably meant otherwise."""
        return iter(())

    def in_full(self, state: Any, action: Action) -> Action:
        """Complete an action that a record may cut short."""
        return action

    def turn_clause(self, state: Any) -> str:
        """Name the clause that a player breaks by acting out of turn."""
        return f"{self.game.BOOKS[0]}.turn.order"

    def decks(self) -> dict[str, str]:
        """Name the switch behind each clause that refuses a bill or card that a deck lacks."""
        return {}
