"""The adapter for each game."""

from collections import Counter
from collections.abc import Iterable, MutableSequence, Sequence
from typing import Any, Literal

from dicespec import las_vegas, ricochet
from dicespec.core.game import Action
from dicespec.engine.protocol import Message
from dicespec.las_vegas import box as vegas_box
from dicespec.ricochet import setup as ricochet_box
from dicespec.testing.adapter import Adapter

_LONGER_THAN_SEATS_OR_CARDS = 30


class LasVegasAdapter(Adapter):
    """Write ``start``, ``view``, and either ``roll`` and ``place`` or else ``play``.

    An engine that deals for itself shuffles its deck with ``rng``, or is handed ``bills``. One
    that is told each bill needs ``deal``. A roll has the player's own dice first, then the white.
    """

    _game = las_vegas.NAME
    seats = range(vegas_box.FEWEST_PLAYERS, vegas_box.MOST_PLAYERS + 1)
    #: Where a shuffled deck has its top: -1 for ``deck.pop()``, and 0 for ``deck.pop(0)``.
    top: Literal[0, -1] = -1

    @property
    def bills(self) -> list[int]:
        """This game's whole deck, top first."""
        return list(self.request["bills"])

    def amount(self, bill: Any) -> object:
        """Give the dollars of an item of the engine's deck, if it is not that number itself."""
        return bill

    def deal(self, bill: int) -> None:
        """Deal this bill. Leave this out if the engine deals for itself."""
        raise NotImplementedError(
            "the view shows no bills; an engine that is told each needs deal()"
        )

    def place(self, number: int) -> None:
        """Place the dice that show this number."""
        raise NotImplementedError("an engine with no loop of its own needs place()")

    def legal(self) -> Iterable[int] | None:
        """List the numbers that may be placed now, to have them checked."""
        return None

    def ask(self) -> int:
        """Wait for the number to place. Call this from the engine's own loop."""
        while not isinstance(action := self._choice(), las_vegas.Place):
            self._dispatch(action)
        return action.number

    def _run(self) -> None:
        self._undealt, self._stacked = self.bills, False
        super()._run()

    def _apply(self, action: Action) -> None:
        if isinstance(action, las_vegas.Place):
            self.place(action.number)
        elif isinstance(action, las_vegas.Deal):
            self.deal(action.bill)
        else:
            self.act(str(action))

    def _choices(self) -> Iterable[str] | None:
        numbers = self.legal()
        return None if numbers is None else (f"place {number}" for number in set(numbers))

    def _shown(self, expects: str | None) -> Message:
        """Put the piles and the winnings in the protocol's order, which no rule depends on."""
        reply = super()._shown(expects)
        table = reply["view"]
        if "casinos" in table:
            table["casinos"] = [
                {**each, "bills": sorted(each["bills"], reverse=True)} if "bills" in each else each
                for each in table["casinos"]
            ]
        if "won" in table:
            table["won"] = [sorted(bills, reverse=True) for bills in table["won"]]
        if self._stacked and self._undealt:
            self._check_the_top(
                [b for each in table.get("casinos", ()) for b in each.get("bills", ())]
            )
        return reply

    def _check_the_top(self, dealt: list[int]) -> None:
        deck, self._undealt, size = self._undealt, [], len(dealt)
        if size and Counter(deck[-size:]) == Counter(dealt) != Counter(deck[:size]):
            self._slip = f"the engine deals from the other end: set top = {-1 - self.top}"

    def _stack(self, items: MutableSequence[Any]) -> None:
        """Stack the deck once. If the engine then shuffles it again, that will show."""
        if not self._stacked and (own := self._own_bills(items)):
            self._stacked = True
            deck = [own.get(bill, bill) for bill in self.bills]
            items.clear()
            items.extend(reversed(deck) if self.top else deck)

    def _draw(self, items: Sequence[Any]) -> int | None:
        if self._stacked or not (self._undealt and self._own_bills(items)):
            return None
        amounts, bill = [*map(self.amount, items)], self._undealt.pop(0)
        return amounts.index(bill) if bill in amounts else 0

    def _own_bills(self, items: Sequence[Any]) -> dict[object, Any]:
        """Find an item for each amount, if this list is a deck."""
        try:
            own = {self.amount(item): item for item in items}
        except (TypeError, AttributeError):  # It holds something else, such as the players.
            return {}
        if own.keys() & set(self.bills):
            return own
        if len(items) > _LONGER_THAN_SEATS_OR_CARDS:
            self._slip = "the engine's deck does not hold dollars: write amount()"
        return {}


class RicochetAdapter(Adapter):
    """Write ``start``, ``view``, and either ``roll`` and ``move`` or else ``play``."""

    _game = ricochet.NAME
    seats = range(ricochet_box.FEWEST_PLAYERS, ricochet_box.MOST_PLAYERS + 1)

    def move(self, choice: ricochet.Choice) -> None:
        """Play a ``Move``, a ``Split``, a ``TakePot`` or a ``Pass``."""
        raise NotImplementedError("an engine with no loop of its own needs move()")

    def legal(self) -> Iterable[ricochet.Choice | str] | None:
        """List the choices that may be made now, or their texts, to have them checked."""
        return None

    def ask(self) -> ricochet.Choice:
        """Wait for the player's choice. Call this from the engine's own loop."""
        choice = self._choice()
        assert isinstance(choice, ricochet.Choice)
        return choice

    def _apply(self, action: Action) -> None:
        assert isinstance(action, ricochet.Choice)
        self.move(action)

    def _choices(self) -> Iterable[str] | None:
        choices = self.legal()
        return None if choices is None else set(map(str, choices))

    def _shown(self, expects: str | None) -> Message:
        """Put the chips in the protocol's order, which no rule depends on."""
        reply = super()._shown(expects)
        if "chips" in reply["view"]:
            reply["view"]["chips"] = [sorted(squares) for squares in reply["view"]["chips"]]
        return reply
