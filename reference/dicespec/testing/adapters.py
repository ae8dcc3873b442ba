"""The glue between a Python engine and the checker.

The engine runs in a thread, so that it can wait for a request in the middle of its own code, but
never at the same time as the checker.
"""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping, MutableSequence, Sequence
from itertools import pairwise
from math import isclose
from queue import SimpleQueue
from random import Random
from threading import Thread
from typing import Any, ClassVar, Literal, NoReturn, Self, TypeVar

from dicespec import las_vegas, ricochet
from dicespec.conformance.logs.following import faces
from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine.protocol import Message
from dicespec.formats import parse_action
from dicespec.las_vegas import box as vegas_box
from dicespec.ricochet import setup as ricochet_box

T = TypeVar("T")

_LONGER_THAN_SEATS_OR_CARDS = 30
_HOW_TO_DEAL = "rng can script a deal only by shuffle, sample or choice of the deck itself"


class _Stopped(BaseException):
    """Unwinds an engine whose game is no longer wanted."""


class Adapter(ABC):
    """Glue between an engine and the checker. Subclass the one for your game."""

    _game: ClassVar[str]

    #: The numbers of players that the engine seats.
    seats: Collection[int]
    #: The variants and switches that it has, and ``"first"`` if any seat may start.
    offers: Collection[str] = ()
    #: The exceptions by which it refuses an illegal choice. With none, it is sent no such choice.
    refuses: tuple[type[Exception], ...] = ()
    #: Give this to the engine for its dice and its deck.
    rng: Random
    #: The game's ``start`` request, with its ``variants``, ``rulings`` and any ``first``.
    request: Mapping[str, Any]

    @abstractmethod
    def start(self, players: int) -> None:
        """Begin a new game."""

    @abstractmethod
    def view(self) -> Mapping[str, Any]:
        """Return any fields of a view. Those that are left out are not checked."""

    def roll(self, dice: list[int]) -> None:
        """Make the engine roll. Hand it these dice, or let it draw them from ``rng``.

        Leave this out if the engine rolls of its own accord.
        """
        raise NotImplementedError("an engine that does not roll of its own accord needs roll()")

    def play(self) -> None:
        """Run the engine's own loop, if it has one, with ``ask`` for each choice."""
        while True:
            self._dispatch(self._next())

    def act(self, action: str) -> None:
        """Play an action of a variant, given as its text."""
        self._instead = {"unsupported": "the adapter has no act()"}

    # The checker's side.

    _engine_thread: Thread | None = None
    #: What is wrong with the glue, if something is.
    _slip = ""
    #: The next reply, if it is not to be the table.
    _instead: Message

    def __call__(self, request: Message) -> Message:
        """Answer a request of the protocol."""
        if request["op"] == "apply" and self._engine_thread:
            self._to_engine.put(request["action"])
            return self._reply()
        asked = {*request.get("variants", ()), *request.get("rulings", ())}
        asked |= request.keys() & {"first", "position"}
        fits = request.get("game") == self._game and request["players"] in self.seats
        if not (fits and asked <= set(self.offers)) or self._slip:
            return {"unsupported": "the adapter does not offer it"}
        self._close()
        self.request = request
        self._to_engine: SimpleQueue[str | None] = SimpleQueue()
        self._to_checker: SimpleQueue[Message | BaseException] = SimpleQueue()
        self._engine_thread = Thread(target=self._run, daemon=True)
        self._engine_thread.start()
        return self._reply()

    def _reply(self) -> Message:
        if isinstance(reply := self._to_checker.get(), BaseException):
            self._to_checker.put(reply)  # The game is over, whatever else is asked of it.
            raise reply
        return reply

    def _close(self) -> None:
        if self._engine_thread:
            self._to_engine.put(None)
            self._engine_thread.join(1)  # An engine that catches everything may never unwind.
        self._engine_thread = None

    # The engine's side.

    def _run(self) -> None:
        self._dice, self._other_sides = deque[int](), 0
        self._instead, self._started, self.rng = {}, False, _Script(self)
        try:
            self.start(self.request["players"])
            self._started = True
            self.play()
            self._refuse_all("the engine's loop has ended")
        except _Stopped:
            return
        except SystemExit:
            self._to_checker.put(RuntimeError("the engine called exit()"))
        except BaseException as error:  # It is raised again in the checker's thread.
            self._to_checker.put(error)

    def _give_up(self, slip: str) -> NoReturn:
        """End the check, for a reason that is no fault in the rules."""
        self._slip = slip
        raise RuntimeError(slip)

    def _refuse_all(self, why: str, expects: str | None = None) -> None:
        """Refuse any roll in hand, and whatever is asked from now on."""
        self._instead = {"refused": why} if self._dice else {}
        self._dice.clear()
        while True:
            self._next(expects)
            self._instead = {"refused": why}

    def _next(self, expects: str | None = None) -> Action:
        """Reply to the last request, and wait for the next action."""
        self._other_sides = 0
        if self._dice:
            self._instead = {"refused": f"it leaves {len(self._dice)} of these dice unrolled"}
            self._dice.clear()
        reply, self._instead = self._instead or self._shown(expects), {}
        self._to_checker.put(reply)
        if (action := self._to_engine.get()) is None:
            raise _Stopped
        return parse_action(self._game, action)

    def _shown(self, expects: str | None) -> Message:
        # An engine that rolls as it is made has no table to show yet.
        table = dict(self.view()) if self._started else {}
        reply: Message = {"view": ({"expects": expects} if expects else {}) | table}
        if expects != "roll" and self._started and (choices := self._choices()) is not None:
            reply["legal"] = list(choices)
        # An exception would end a loop of the engine's own.
        refuses = self.refuses and type(self).play is Adapter.play
        return reply | {"refuses": "choices" if refuses else False}

    def _die(self) -> int:
        while not self._dice:
            self._dice += faces(self._next("roll"))
            self._instead = {} if self._dice else {"refused": "the engine wants another die"}
        return self._dice.popleft()

    def _other_die(self, sides: int) -> None:
        """Take a draw for a wrong die if a roll is in hand, or is off by one twice running."""
        if self._dice or (sides == self._other_sides and abs(sides - len(FACES)) == 1):
            self._refuse_all(f"the engine rolls a die of {sides} sides", "roll")
        self._other_sides = sides

    def _choice(self) -> Action:
        while faces(action := self._next("choice")):
            self._instead = {"refused": "the engine wants a choice; does it roll with rng?"}
        return action

    def _dispatch(self, action: Action) -> None:
        if dice := faces(action):
            self._dice += dice
            self.roll(list(dice))
            if len(self._dice) == len(dice):  # They were handed over.
                self._dice.clear()
            return
        try:
            self._apply(action)
        except self.refuses as refusal:
            self._instead = {"refused": repr(refusal)}

    # Each game's own.

    @abstractmethod
    def _apply(self, action: Action) -> None: ...

    @abstractmethod
    def _choices(self) -> Iterable[str] | None: ...

    def _stack(self, items: MutableSequence[Any]) -> None:  # noqa: B027
        """A game with no deck leaves every list as it is."""

    def _draw(self, items: Sequence[Any]) -> int | None:
        return None


class _Script(Random):
    """Any draw of one in six is the next die. Any other draw gives the first that it could.

    Which of its methods call each other is no promise of ``Random``'s, so each is written out.
    """

    def __init__(self, adapter: Adapter) -> None:
        super().__init__(0)
        self._adapter = adapter

    def __deepcopy__(self, memo: object) -> Self:
        return self  # An engine that copies its game still draws from the one script.

    def random(self) -> float:
        return (self._adapter._die() - 0.5) / len(FACES)

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(start) if stop is None else range(start, stop, step)
        if len(numbers) == len(self._adapter.request.get("bills", ())):
            self._adapter._give_up(f"the engine draws a place in its deck: {_HOW_TO_DEAL}")
        return self._pick(numbers)

    def choice(self, seq: Any) -> Any:
        index = self._adapter._draw(seq)
        return self._pick(seq) if index is None else seq[index]

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        weights = [b - a for a, b in pairwise([0, *cum_weights])] if cum_weights else weights
        if weights and len(population) == len(FACES) and not isclose(min(weights), max(weights)):
            self._adapter._refuse_all("the engine rolls a loaded die", "roll")
        return [self._pick(population) for _ in range(k)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        self._adapter._stack(x)

    def sample(self, population: Sequence[T], k: int, *, counts: Any = None) -> list[T]:
        pairs = zip(population, counts or [1] * len(population), strict=True)
        items = [item for item, count in pairs for _ in range(count)]
        self.shuffle(items)
        return items[:k]

    def _unscripted(self, *_: Any, **__: Any) -> Any:
        self._adapter._give_up(
            "rng cannot script getrandbits, randbytes or a distribution such as gauss: roll with "
            "randint, shuffle with shuffle, and give any other draw a Random of its own"
        )

    getrandbits = randbytes = triangular = gauss = normalvariate = lognormvariate = _unscripted
    betavariate = binomialvariate = expovariate = gammavariate = _unscripted
    paretovariate = vonmisesvariate = weibullvariate = _unscripted

    def _pick(self, options: Sequence[T]) -> T:
        if (sides := len(options)) == len(FACES):
            return options[self._adapter._die() - 1]
        if sides <= 2 * len(FACES) and list(options) in ([*range(sides)], [*range(1, sides + 1)]):
            self._adapter._other_die(sides)
        return options[0]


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
        self._own_deck: list[object] | None = None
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
            dealt = [bill for each in table.get("casinos", ()) for bill in each.get("bills", ())]
            deck, self._undealt, size = self._undealt, [], len(dealt)
            if size and Counter(deck[-size:]) == Counter(dealt) != Counter(deck[:size]):
                self._slip = f"the engine deals from the other end: set top = {-1 - self.top}"
        return reply | {"own_deck": self._own_deck}

    def _die(self) -> int:
        told_to_roll = type(self).roll is not Adapter.roll
        if told_to_roll and not (self._started or self.request["variants"]):
            self._give_up(f"the engine draws a die as it starts: {_HOW_TO_DEAL}")
        return super()._die()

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
        if any(b in self.bills or (isinstance(b, int) and b and b % 10_000 == 0) for b in own):
            if self._own_deck is None:  # A deck that is drawn from is whole only at first.
                self._own_deck = [*map(self.amount, items)]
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
