"""What the adapters of all games share: the protocol, in terms of a few methods."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterable, Mapping, MutableSequence, Sequence
from random import Random
from typing import Any, ClassVar

from dicespec.core.game import Action
from dicespec.engine.protocol import Message
from dicespec.formats import parse_action
from dicespec.games import game_named
from dicespec.kits import kit_of
from dicespec.testing.conversation import Conversation
from dicespec.testing.scripted_random import ScriptedRandom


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

    _conversation: Conversation | None = None
    #: What is wrong with the glue, if something is.
    _slip = ""
    #: The next reply, if it is not to be the table.
    _instead: Message

    def __call__(self, request: Message) -> Message:
        """Answer a request of the protocol."""
        if request["op"] == "apply" and self._conversation:
            return self._conversation.ask(request["action"])
        asked = {*request.get("variants", ()), *request.get("rulings", ())}
        asked |= request.keys() & {"first", "position"}
        fits = request.get("game") == self._game and request["players"] in self.seats
        if not (fits and asked <= set(self.offers)):
            return {"unsupported": "the adapter does not offer it"}
        self._close()
        self.request = request
        self._conversation = Conversation(self._run)
        return self._conversation.ask(None)

    def _close(self) -> None:
        if self._conversation:
            self._conversation.close()
        self._conversation = None

    # The engine's side.

    def _run(self) -> None:
        self._dice = deque[int]()
        self._instead, self._started = {}, False
        self.rng = ScriptedRandom(self._die, self._stack, self._draw)
        try:
            self.start(self.request["players"])
            self._started = True
            self.play()
        except SystemExit as error:
            raise RuntimeError("the engine called exit()") from error
        while True:
            self._next()
            self._instead = {"refused": "the engine's loop has ended"}

    def _next(self, expects: str | None = None) -> Action:
        """Reply to the last request, and wait for the next action."""
        assert self._conversation
        if self._dice:
            self._instead = {"refused": f"it leaves {len(self._dice)} of these dice unrolled"}
            self._dice.clear()
        reply, self._instead = self._instead or self._shown(expects), {}
        return parse_action(self._game, self._conversation.answer(reply))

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
            self._dice += self._faces(self._next("roll"))
            self._instead = {} if self._dice else {"refused": "the engine wants another die"}
        return self._dice.popleft()

    def _choice(self) -> Action:
        while self._faces(action := self._next("choice")):
            self._instead = {"refused": "the engine wants a choice; does it roll with rng?"}
        return action

    def _dispatch(self, action: Action) -> None:
        if faces := list(self._faces(action)):
            self._dice += faces
            self.roll(list(faces))
            if len(self._dice) == len(faces):  # They were handed over.
                self._dice.clear()
            return
        try:
            self._apply(action)
        except self.refuses as refusal:
            self._instead = {"refused": repr(refusal)}

    # Each game's own.

    def _faces(self, action: Action) -> Sequence[int]:
        return kit_of(game_named(self._game)).logs.faces(action)

    @abstractmethod
    def _apply(self, action: Action) -> None: ...

    @abstractmethod
    def _choices(self) -> Iterable[str] | None: ...

    def _stack(self, items: MutableSequence[Any]) -> None:  # noqa: B027
        """A game with no deck leaves every list as it is."""

    def _draw(self, items: Sequence[Any]) -> int | None:
        return None
