"""The protocol's lines, and the reference answering them."""

import json
from collections.abc import Callable
from typing import BinaryIO

from dicespec.core.checks import one_of, wrong_type
from dicespec.core.errors import BadHouseRule, InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.fields import required
from dicespec.engine.protocol import Message
from dicespec.formats import from_position, make_setup, parse_action, view
from dicespec.formats.tables import Rules, variants_named
from dicespec.games import game_of
from dicespec.las_vegas import score_casino

Responder = Callable[[Message], Message]
"""An implementation in this process: a function from a request to its reply."""

LONGEST_LINE = 1 << 20


def encode(message: Message) -> bytes:
    """Write a message as one line."""
    return json.dumps(message).encode() + b"\n"


def decode(line: bytes) -> Message:
    """Read one line, or say why it holds no message."""
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the line is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise InputError("the line is not a JSON object")
    return message


class Server:
    """A function from a request to its reply. It holds one game, which only a success changes.

    A request may name the ``house_rules`` among its variants.
    """

    def __init__(self, house_rules: Rules = ()) -> None:
        self._state: State | None = None
        self._rules = tuple(house_rules)

    def __call__(self, request: Message) -> Message:
        """Answer one request."""
        answers = {"start": self._start, "apply": self._apply, "payout": _payout}
        given = {key: value for key, value in request.items() if value is not None}
        try:
            return answers[one_of(required(given, "op", "a request"), answers, "op")](given)
        except RuleViolation as violation:
            return {"refused": violation.message, "clause": violation.clause}
        except BadHouseRule:
            raise
        except InputError as error:
            return {"error": str(error)}

    def _start(self, request: Message) -> Message:
        game, players = (required(request, key, "'start'") for key in ("game", "players"))
        variants = variants_named(request.get("variants", ()), self._rules)
        setup = make_setup(game, players, variants, request.get("rulings"), request.get("first"))
        if "position" in request:
            self._state = from_position(setup, request["position"])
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


def _payout(request: Message) -> Message:
    bills, dice = (required(request, key, "'payout'") for key in ("bills", "dice"))
    return {"won": list(score_casino(bills, dice, request.get("white", 0)).won)}


def reply_at(state: State) -> Message:
    """Return the reply that shows a table."""
    legal = game_of(state.setup).legal_actions(state)
    return {"view": view(state), "legal": [str(action) for action in legal]}


def serve(requests: BinaryIO, replies: BinaryIO, house_rules: Rules = ()) -> None:
    """Answer every line, however wrong, until the requests end."""
    server = Server(house_rules)
    while line := requests.readline(LONGEST_LINE + 1):
        try:
            if len(line) > LONGEST_LINE:
                while line and not line.endswith(b"\n"):
                    line = requests.readline(LONGEST_LINE)
                raise InputError(f"a request may take at most {LONGEST_LINE:,} bytes")
            request = decode(line)
        except InputError as error:
            reply = {"error": str(error)}
        else:
            reply = server(request)
        replies.write(encode(reply))
        replies.flush()
