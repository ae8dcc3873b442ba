"""The reference, answering the protocol."""

from collections.abc import Iterator
from typing import BinaryIO

from dicespec.conformance.messages import LONGEST_LINE, Responder, decode, encode
from dicespec.conformance.payouts import answer
from dicespec.core.checks import one_of, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.fields import required
from dicespec.engine.protocol import Message
from dicespec.formats import from_position, make_setup, parse_action, view
from dicespec.games import game_of


class Server:
    """A function from a request to its reply. It holds one game, which only a success changes."""

    def __init__(self) -> None:
        self._state: State | None = None
        self._answers: dict[str, Responder] = {"start": self._start, "apply": self._apply}
        self._answers["payout"] = answer

    def __call__(self, request: Message) -> Message:
        """Answer one request."""
        try:
            op = one_of(required(request, "op", "a request"), self._answers, "op")
            return self._answers[op](request)
        except RuleViolation as violation:
            return {"refused": violation.message, "clause": violation.clause}
        except InputError as error:
            return {"error": str(error)}

    def _start(self, request: Message) -> Message:
        given = {key: value for key, value in request.items() if value is not None}
        game, players = (required(given, key, "'start'") for key in ("game", "players"))
        setup = make_setup(
            game, players, given.get("variants", ()), given.get("rulings"), given.get("first")
        )
        if "position" in given:
            self._state = from_position(setup, given["position"])
        else:
            self._state = game_of(setup).start(setup)
        return reply_at(self._state)

    def _apply(self, request: Message) -> Message:
        text = required(request, "action", "'apply'")
        if not isinstance(text, str):
            raise wrong_type(text, "the action", "a text")
        if self._state is None:
            raise InputError("there is no game yet; send 'start' first")
        game = game_of(self._state.setup)
        try:
            action = parse_action(game, text)
        except InputError as error:
            raise RuleViolation(self._state.phase.clause, str(error)) from None
        self._state, _ = game.apply(self._state, action)
        return reply_at(self._state)


def reply_at(state: State) -> Message:
    """Return the reply that shows a table."""
    legal = game_of(state.setup).legal_actions(state)
    return {"view": view(state), "legal": [str(action) for action in legal]}


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer every line, however wrong, until the requests end."""
    server = Server()
    for line in _lines(requests):
        try:
            if len(line) > LONGEST_LINE:
                raise InputError(f"a request may take at most {LONGEST_LINE:,} bytes")
            reply = server(decode(line))
        except InputError as error:
            reply = {"error": str(error)}
        replies.write(encode(reply))
        replies.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Yield each line, keeping only enough of an oversized one to tell that it is."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line
