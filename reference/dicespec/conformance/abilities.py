"""Find out what a program offers, including what it leaves out without saying so."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.examiner import Examiner, answer_of, broken_down
from dicespec.conformance.generation import Generator
from dicespec.conformance.messages import Message
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.program import Breakdown
from dicespec.conformance.scope import (
    FIRST,
    POSITION,
    SEATS,
    Feature,
    Scope,
    features,
    is_playable,
    options,
)
from dicespec.conformance.script import start_request, steps_of
from dicespec.core.checks import shown
from dicespec.core.game import State
from dicespec.formats import Record, view
from dicespec.games import GAMES

_BROKE_DOWN = "the program broke down"
_UNKNOWN = "no-such-name"


def is_before_a_turn(state: State) -> bool:
    """Whether a player is about to roll, which is the one point at which a position is sent."""
    return state.phase in (las_vegas.state.ROLLING, ricochet.state.ROLLING)


class Abilities:
    """What one program offers of one game. ``lacks`` gives the reason for all that it does not."""

    def __init__(self, examiner: Examiner, scope: Scope) -> None:
        self._examiner = examiner
        self._scope = scope
        self._generator = Generator(Random(0))
        self._heeded: set[Feature] = set()
        self.taken_up: set[Feature] = set()
        self.lacks: dict[Feature, str] = {}
        self.breakdowns: list[Mismatch] = []

    def why_not_the_game(self) -> str | None:
        """Probe the game, and how the program starts one. Give the reason if it has none."""
        reasons = []
        for setup in self._scope.plain_setups():
            reply = self._probed(setup)
            if reply is None:
                return _BROKE_DOWN
            if answer_of(reply) == "shown" and not self._is_another_game(setup, reply):
                self._examiner.refuses = reply.get("refuses") is not False
                self._probe_the_deal(setup, reply.get("view") or {})
                self._probe(POSITION, self._later(setup))
                if setup.players > 1:
                    self._probe(FIRST, evolve(setup, first=1))
                return None
            reasons.append(why_not(reply))
        return reasons[0]

    def _start(self, record: Record, **changes: object) -> Message:
        request = start_request(record) | changes
        return self._examiner.program.ask({k: v for k, v in request.items() if v is not None})

    def _probed(self, record: Record, **changes: object) -> Message | None:
        """Start a game, unless the program breaks down on it or is past asking."""
        if any(mismatch.is_fatal for mismatch in self.breakdowns):
            return None
        try:
            return self._start(record, **changes)
        except Breakdown as breakdown:
            mismatch = broken_down(breakdown, steps_of(record)[0], {"accepted": True})
            self.breakdowns.append(evolve(mismatch, record=record, repeatable=False))
            return None

    def _is_another_game(self, setup: Record, reply: Message) -> bool:
        ours, got = view(setup.start()).keys(), set(reply.get("view") or ())
        others = (game for game in GAMES.values() if game is not self._scope.game)
        theirs = {name for game in others for name in view(game.start(game.Setup(2)))}
        return bool(got & (theirs - ours)) and not got & (ours - theirs)

    def _probe_the_deal(self, setup: Record, table: Message) -> None:
        if setup.game != las_vegas.NAME:
            return
        with suppress(LookupError, TypeError):
            self._examiner.takes_deck = bool(table["casinos"][0]["bills"])
            return
        if table.get("expects", "deal") != "deal":
            self._examiner.takes_deck = True
            return
        # The view does not say, so see which way a game goes further.
        game, reach = self._generator.game(setup), {}
        for takes_deck in (True, False):
            self._examiner.takes_deck = takes_deck
            outcome = self._examiner.play(game)
            if not outcome.mismatches:
                return
            reach[takes_deck] = len(outcome.agreed)
        self._examiner.takes_deck = reach[True] > reach[False]

    def _later(self, setup: Record) -> Record:
        """Return a position that is a few turns into a game."""
        states = (step.after for step in steps_of(self._generator.game(setup)) if not step.refusal)
        turns = [state for state in states if state and is_before_a_turn(state)]
        return Record.of(turns[:4][-1], ())

    def _probe(self, feature: Feature, record: Record) -> None:
        plain, reply = self._probed(record, **{feature.key: None}), self._probed(record)
        if plain is None or reply is None:
            self.lacks[feature] = _BROKE_DOWN
        elif answer_of(reply) != "shown":
            self.lacks[feature] = why_not(reply)
        elif _table(reply, record) == _table(plain, record):
            self.lacks[feature] = "the program ignores it"
        else:
            self.taken_up.add(feature)

    def offers(self, record: Record) -> bool:
        """Whether the program has been seen to take up everything in a record's set-up."""
        return all(each in self.taken_up and each not in self.lacks for each in features(record))

    def fitted(self, record: Record) -> Record | None:
        """Return a game as the program can play it, if it can."""
        if record.game == ricochet.NAME and record.first is not None and is_playable(record):
            if record.position is not None:
                record = evolve(
                    record, first=None, position={"turn": record.first, **record.position}
                )
            elif FIRST in self.lacks:
                seats = range(record.players)
                rolls = ("roll 5 6" if seat == record.first else "roll 1 2" for seat in seats)
                record = evolve(record, first=None, actions=(*rolls, *record.actions))
        return None if any(feature in self.lacks for feature in features(record)) else record

    def excuses(self, mismatch: Mismatch) -> bool:
        """Whether a mismatch comes of a variant or switch that the program does not have at all.

        It should have answered ``unsupported``. Some refuse instead, and some never look.
        """
        record = mismatch.record
        if record is None or mismatch.is_fatal:
            return False
        for feature in options(record):
            if feature in self._heeded or self._scope.pins(feature):
                continue
            if feature in self.taken_up and not is_playable(record):
                continue
            with suppress(Breakdown):
                if reason := self._why_not_offered(feature, record):
                    self.lacks[feature] = reason
                    return True
            self._heeded.add(feature)
        return False

    def _why_not_offered(self, feature: Feature, record: Record) -> str | None:
        alone = evolve(record, actions=(), position=None, first=None)
        for other in options(record):
            if other != feature and not self._scope.pins(other):
                alone = other.left_out_of(alone)
        replies = [self._start(setup) for setup in _seatings(alone)]
        if replies and all(answer_of(reply) != "shown" for reply in replies):
            return None if feature in self.taken_up else why_not(replies[0])
        unknown = {"variants": [_UNKNOWN], "rulings": {_UNKNOWN: _UNKNOWN}}[feature.key]
        plain = self._scope.plain_setups()
        if all(answer_of(self._start(s, **{feature.key: unknown})) != "shown" for s in plain[:4]):
            return None
        games = [record, *map(self._generator.game, _seatings(alone))]
        if any(self._course(g, g) != self._course(g, feature.left_out_of(g)) for g in games):
            return None
        return "the program ignores it, as it does any name that it does not know"

    def _course(self, record: Record, told: Record) -> object:
        outcome = self._examiner.play(record, told)
        return len(outcome.agreed), [(each.kind, each.got) for each in outcome.mismatches]


def _table(reply: Message, record: Record) -> list[object]:
    """Pick out the notation's fields of a view. A field of the program's own may always differ."""
    table = reply.get("view")
    return [table.get(name) for name in view(record.start())] if isinstance(table, dict) else []


def _seatings(setup: Record) -> Iterator[Record]:
    return filter(is_playable, (evolve(setup, players=players) for players in SEATS))


def why_not(reply: Message) -> str:
    """Say how a program turned a request down."""
    answer = answer_of(reply)
    if answer == "shown":
        return "the program shows another game"
    if answer == "unsupported":
        return answer
    if answer == "nothing":
        return f"the program answers {shown(reply)}"
    return f"the program answers {answer}: {shown(reply[answer])}"
