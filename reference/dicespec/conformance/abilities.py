"""Find out what a program offers, including what it leaves out without saying so."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, base_view, exchanges_of
from dicespec.conformance.examiner import Examiner, answer_of, refuses_of
from dicespec.conformance.features import FIRST, POSITION, Feature, features, options
from dicespec.conformance.plan import Plan
from dicespec.conformance.program import Breakdown
from dicespec.core.checks import shown
from dicespec.engine.protocol import Message
from dicespec.formats import Record, view
from dicespec.formats.tables import SEATS
from dicespec.games import GAMES
from dicespec.sampling.games import LONGEST_GAME, Generator, fair, walk
from dicespec.sampling.scope import is_playable

_BROKE_DOWN = "the program broke down"
_UNKNOWN = "no-such-name"


class Abilities:
    """What one program offers of one game. ``lacks`` gives the reason for all that it does not."""

    def __init__(self, examiner: Examiner, plan: Plan) -> None:
        self._examiner = examiner
        self._plan = plan
        self._generator = Generator(Random(0))
        self._heeded: set[Feature] = set()
        self._seats: dict[int, bool] = {}
        #: The plainest set-up that the program starts.
        self.setup: Record | None = None
        self.taken_up: set[Feature] = set()
        self.lacks: dict[Feature, str] = {}
        self.breakdowns: list[Mismatch] = []

    def why_not_the_game(self) -> str | None:
        """Probe the game, and how the program starts one. Give the reason if it has none."""
        reasons = []
        for setup in self._plan.plain:
            reply = self._probed(setup)
            if reply is None:
                return _BROKE_DOWN
            if answer_of(reply) == "shown" and not _is_another_game(setup, reply):
                self.setup, self._examiner.refuses = setup, refuses_of(reply)
                self._probe_the_deal(setup, reply.get("view") or {})
                self._probe_a_position(setup)
                if setup.players > 1:
                    self._probe(FIRST, evolve(setup, first=1))
                return None
            reasons.append(_why_not(reply))
        return reasons[0]

    def _start(self, record: Record, **changes: object) -> Message:
        request = self._examiner.start_request(record, exchanges_of(record)) | changes
        return self._examiner.program({k: v for k, v in request.items() if v is not None})

    def _probed(self, record: Record, **changes: object) -> Message | None:
        """Start a game, unless the program breaks down on it or is past asking."""
        if any(mismatch.is_fatal for mismatch in self.breakdowns):
            return None
        try:
            return self._start(record, **changes)
        except Breakdown as breakdown:
            exchanges = exchanges_of(record)
            mismatch = Mismatch.of(breakdown, exchanges[0], {"accepted": True})
            request = self._examiner.start_request(record, exchanges)
            self.breakdowns.append(
                evolve(mismatch, record=record, request=request, repeatable=False)
            )
            return None

    def _probe_the_deal(self, setup: Record, table: Message) -> None:
        examiner = self._examiner
        deals = examiner.protocol.has_dealt(table)
        if deals is None:  # The view does not say, so see which way a game goes further.
            game, reach = self._generator.game(setup), {}
            for examiner.deals in (True, False):
                outcome = examiner.play(game)
                if not outcome.mismatches:
                    return
                reach[examiner.deals] = len(outcome.agreed)
            deals = reach[True] > reach[False]
        examiner.deals = deals

    def _probe_a_position(self, setup: Record) -> None:
        """Try a table that is a few turns into a game."""
        states = (step.after for step in islice(walk(setup.start(), fair, Random(0)), LONGEST_GAME))
        for state in [*islice(filter(self._examiner.protocol.is_sent_as_position, states), 4)][-1:]:
            self._probe(POSITION, Record.of(state, ()))

    def _probe(self, feature: Feature, record: Record) -> None:
        plain, reply = self._probed(record, **{feature.key: None}), self._probed(record)
        if plain is None or reply is None:
            self.lacks[feature] = _BROKE_DOWN
        elif answer_of(reply) != "shown":
            self.lacks[feature] = _why_not(reply)
        elif _table(reply, record) == _table(plain, record):
            self.lacks[feature] = "the program ignores it"
        else:
            self.taken_up.add(feature)

    def offers(self, feature: Feature) -> bool:
        """Whether the program has been seen to take something up."""
        return feature in self.taken_up and feature not in self.lacks

    def seats(self, record: Record) -> bool:
        """Whether the program seats so many in the base game, or there is no telling."""
        plain = (s for s in self._plan.plain if self.setup and options(s) == options(self.setup))
        if record.players not in self._seats:
            setup = next((each for each in plain if each.players == record.players), None)
            reply = setup and self._probed(setup)
            self._seats[record.players] = not reply or answer_of(reply) == "shown"
        return self._seats[record.players]

    def fitted(self, record: Record) -> Record | None:
        """Return a game as the program can play it, if it can."""
        if record.first is not None and is_playable(record):
            roll_off, first = self._examiner.protocol.roll_off, record.first
            if roll_off and record.position is not None:
                record = evolve(record, first=None, position={"turn": first, **record.position})
            elif roll_off and FIRST in self.lacks:
                rolls = roll_off(record.players, first)
                record = evolve(record, first=None, actions=(*rolls, *record.actions))
        asked = features(self._examiner.told(record))
        return None if any(feature in self.lacks for feature in asked) else record

    def excuses(self, mismatch: Mismatch) -> bool:
        """Whether a mismatch comes of a variant or switch that the program does not have at all.

        It should have answered ``unsupported``. Some refuse instead, and some never look.
        """
        record = mismatch.record
        if record is None or mismatch.is_fatal:
            return False
        for feature in options(self._examiner.told(record)):
            if feature in self._heeded or self._plan.pins(feature):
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
        for other in options(self._examiner.told(record)):
            if other != feature and not self._plan.pins(other):
                alone = other.left_out_of(alone)
        replies = [self._start(setup) for setup in _seatings(alone)]
        if replies and all(answer_of(reply) != "shown" for reply in replies):
            return None if feature in self.taken_up else _why_not(replies[0])
        unknown = {"variants": [_UNKNOWN], "rulings": {_UNKNOWN: _UNKNOWN}}[feature.key]
        plain = self._plan.plain
        if all(answer_of(self._start(s, **{feature.key: unknown})) != "shown" for s in plain[:4]):
            return None
        games = [record, *map(self._generator.game, _seatings(alone))]
        if any(self._course(g, g) != self._course(g, feature.left_out_of(g)) for g in games):
            return None
        return "the program ignores it, as it does any name that it does not know"

    def _course(self, record: Record, told: Record) -> object:
        outcome = self._examiner.play(record, told)
        return len(outcome.agreed), [(each.kind, each.got) for each in outcome.mismatches]


def _is_another_game(setup: Record, reply: Message) -> bool:
    ours, got = view(setup.start()).keys(), set(reply.get("view") or ())
    others = {
        name for game in GAMES.values() if setup.game != game.NAME for name in base_view(game)
    }
    return bool(got & (others - ours)) and not got & (ours - others)


def _table(reply: Message, record: Record) -> list[object]:
    """Pick out the notation's fields of a view. A field of the program's own may always differ."""
    table = reply.get("view")
    return [table.get(name) for name in view(record.start())] if isinstance(table, dict) else []


def _seatings(setup: Record) -> Iterator[Record]:
    return filter(is_playable, (evolve(setup, players=players) for players in SEATS))


def _why_not(reply: Message) -> str:
    """Say how a program turned a request down."""
    answer = answer_of(reply)
    if answer == "shown":
        return "the program shows another game"
    if answer == "unsupported":
        return answer
    if answer == "nothing":
        return f"the program answers {shown(reply)}"
    return f"the program answers {answer}: {shown(reply[answer])}"
