"""What a run plays: the cases and set-ups in scope, as far as the program offers them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, cycle, groupby, islice
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.comparison import Mismatch, base_fields
from dicespec.conformance.examiner import Examiner, answer_of, broke, exchanges_of, start_request
from dicespec.conformance.program import FATAL, Breakdown
from dicespec.conformance.server import Responder
from dicespec.core.checks import readings, shown, switches
from dicespec.core.game import Game, State
from dicespec.core.house import HouseClause
from dicespec.core.wording import joined
from dicespec.engine.protocol import Message, Steps
from dicespec.engine.step import Step, cited
from dicespec.formats import Record
from dicespec.formats.records import steps_of
from dicespec.formats.tables import SEATS, rulings_of
from dicespec.games import GAMES
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.games import LONGEST_GAME, Generator, fair, tried, walk
from dicespec.sampling.reducer import follow
from dicespec.sampling.scope import Scope, is_playable
from dicespec.scenarios import Case, cases

_UNKNOWN = "no-such-name"
#: A program may be asked to start from a position only just before a player's roll.
_ROLLING = las_vegas.state.Rolling | ricochet.state.Rolling
#: The ways in which a case is tried in another set-up, and the steps that may be added to it.
_WAYS, _MORE = 6, 200


class Feature(NamedTuple):
    """Something in a ``start`` request that a program may not offer, with any name and value."""

    key: str
    name: str = ""
    value: str = ""

    def left_out_of(self, record: Record) -> Record:
        """Take this variant, switch or first seat out of a record."""
        variants = tuple(name for name in record.variants if name != self.name)
        rulings = {name: value for name, value in record.rulings.items() if name != self.name}
        first = None if self == FIRST else record.first
        return evolve(record, variants=variants, rulings=rulings, first=first)


POSITION, FIRST = Feature("position"), Feature("first")


def options(record: Record) -> list[Feature]:
    """List a record's variants and switches."""
    known = switches(GAMES[record.game].Setup)
    return [Feature("variants", name) for name in record.variants] + [
        Feature("rulings", name, value if readings(known[name]) else "")
        for name, value in record.rulings.items()
    ]


def features(record: Record) -> list[Feature]:
    """List all that a program must offer to play a record."""
    openings = [POSITION] * (record.position is not None) + [FIRST] * (record.first is not None)
    return [Feature("players", str(record.players)), *options(record), *openings]


@cache
def directed(game: Game) -> tuple[list[Case], list[Case]]:
    """List the cases with one variant or switch at most, and the others, illegal ones last."""
    chosen = [case for case in cases(game) if _can_be_sent(case.record)]
    chosen.sort(key=lambda case: (not is_playable(case.record), len(options(case.record))))
    simple = sum(is_playable(case.record) and len(options(case.record)) < 2 for case in chosen)
    return chosen[:simple], chosen[simple:]


def _can_be_sent(record: Record) -> bool:
    """Whether a record asks no more of a program than the protocol does."""
    start, *last = exchanges_of(evolve(record, actions=record.actions[-1:]))
    if start.after is None:
        return record.position is None
    kit, setup = kit_of(GAMES[record.game]), start.after.setup
    foreign = any(kit.positions.is_foreign(setup, each.steps[0].action) for each in last)
    rolling = isinstance(start.after.phase, _ROLLING)
    return not foreign and (rolling or record.position is None)


class Plan:
    """What one program is asked of one game. Once any switch is pinned, no other varies.

    ``plain`` holds the base game, then each variant and each switch alone, at every player count.
    ``lacks`` gives the reason for all that the program has been found not to offer.
    """

    def __init__(self, scope: Scope, program: Responder) -> None:
        rulings = rulings_of(scope.seatings()[0].setup())
        varied = scope.varied and not scope.rulings
        self.scope = scope = evolve(scope, rulings=rulings, varied=varied)
        self.examiner, self.protocol = Examiner(program, rulings), kit_of(scope.game).protocol
        setups, groups = kit_of(scope.game), [self._seatings((), {})]
        groups += (self._seatings([v], {}) for v in scope.game.VARIANTS if scope.variants is None)
        for name in scope.open_switches():
            values = setups.other_values(name)
            groups += (self._seatings(setups.needs(name), {name: value}) for value in values)
        self._groups = [group for group in groups if group]
        self.plain = [setup for group in groups for setup in group]
        self.asked, self.taken_up = set[Feature](), set[Feature]()
        self.lacks: dict[Feature, str] = {}
        self.breakdowns: list[Mismatch] = []
        self._heeded = set(options(scope.record(0, scope.variants or ())))
        self._seats: dict[int, bool] = {}

    def _seatings(self, variants: Iterable[str], rulings: Mapping[str, Any]) -> list[Record]:
        setups = (evolve(self.scope.record(n, variants), rulings=rulings) for n in SEATS)
        return [setup for setup in map(self.imposed, setups) if setup and is_playable(setup)]

    def pins(self, feature: Feature) -> bool:
        """Whether the user asked for this variant or switch."""
        return feature.name in (*(self.scope.variants or ()), *self.scope.rulings)

    def imposed(self, record: Record) -> Record | None:
        """Give a record what is pinned, unless it needs something else."""
        scope = self.scope
        variants = record.variants if scope.variants is None else scope.variants
        rulings = record.rulings if scope.varied else scope.rulings
        fits = set(record.variants) <= set(variants) and set(record.rulings) <= set(rulings)
        if fits and scope.players in {None, record.players}:
            return evolve(record, variants=variants, rulings=rulings)
        return None

    def seated(self, record: Record) -> Record | None:
        """Give a case's set-up what is pinned, and any further seats that the program needs."""
        movable = record.actions and record.position is None and is_playable(record)
        for players in range(record.players, SEATS.stop) if movable else [record.players]:
            setup = self.imposed(evolve(record, players=players, names=()))
            playable = setup and (players == record.players or is_playable(setup))
            if playable and (not record.actions or self._seats.get(players, True)):
                return setup
        return None

    def setups(self, rng: Random) -> Iterator[Record]:
        """Yield the base game, then each variant and switch alone, then mixtures without end."""
        (base, *others), seatings = self._groups, self.scope.seatings()
        yield from base
        yield from (group[-1] for group in others)
        yield from (rng.choice(group[:-1] or group) for group in others)
        for plain in cycle(base):
            yield plain
            for _ in range(2):
                setup = self.scope.draw(rng.choice, seatings)
                for feature in (FIRST, *options(setup)):
                    if not (self.offers(feature) or self.pins(feature)):
                        setup = feature.left_out_of(setup)
                yield from filter(is_playable, [setup])

    def offers(self, feature: Feature) -> bool:
        """Whether the program has been seen to take something up."""
        return feature in self.taken_up and feature not in self.lacks

    def can_play(self, record: Record) -> bool:
        """Whether a game is in scope, and has only what the program offers, as it reads that."""
        told = self.examiner.told(record)
        offered = all(map(self.offers, features(told)))
        return offered and self.imposed(told) == told and self.examiner.read(told) == record

    def missing(self) -> dict[Feature, str]:
        """Give the reason for all that the program was asked for and did not take up."""
        return dict.fromkeys(self.asked - self.taken_up, "unsupported") | self.lacks

    def not_offered(self) -> Iterator[str]:
        """Name what is missing, by reason and kind."""
        missing = self.missing()
        for reason in sorted(set(missing.values())):
            some, phrases = sorted(each for each in missing if missing[each] == reason), []
            for key, group in groupby(some, lambda feature: feature.key):
                names = joined(f"{each.name}={each.value}".rstrip("=") for each in group)
                phrases.append(f"games for {names}" if key == "players" else names or f"'{key}'")
            yield f"{'; '.join(phrases)}: {reason}"

    def fitted(self, record: Record) -> Record | None:
        """Return a game as the program can play it, if it can, with a roll-off for ``first``."""
        first = record.first
        rolls = () if first is None else self.protocol.roll_off(record.players, first)
        if rolls and is_playable(record):
            if record.position is not None:
                record = evolve(record, first=None, position={"turn": first, **record.position})
            elif FIRST in self.lacks:
                record = evolve(record, first=None, actions=(*rolls, *record.actions))
        asked = features(self.examiner.told(record))
        self.asked.update(asked if is_playable(record) else ())
        return None if self.lacks.keys() & asked else record

    # Finding out what the program offers, including what it leaves out without saying so.

    def probe(self) -> tuple[Record | None, str]:
        """Find the plainest set-up that the program starts, and how; or else why it starts none."""
        reasons = []
        for setup in self.plain:
            reply = self._probed(setup)
            table = reply.get("view") or {}
            if answer_of(reply) == "shown" and not _is_another_game(setup, table):
                self._probe_the_rest(setup, table)
                return setup, ""
            reasons.append(_why_not(reply))
            if self.breakdowns:
                return None, reasons[-1]
        return None, reasons[0]

    def _probed(self, record: Record, **changes: object) -> Message:
        """Start a game, and return the reply, which is empty if the program breaks down."""
        exchanges = exchanges_of(record)
        request = start_request(self.examiner.told(record), exchanges) | changes
        try:
            if not any(mismatch.kind in FATAL for mismatch in self.breakdowns):
                return self.examiner.send({k: v for k, v in request.items() if v is not None})
        except Breakdown as breakdown:
            mismatch = broke(breakdown, exchanges[0], {"accepted": True})
            self.breakdowns += [evolve(mismatch, record=record, request=request)]
        return {}

    def _probe_the_rest(self, setup: Record, table: Message) -> None:
        if setup.start().expects == "deal":
            self.examiner.deals = self._deals(setup, table)
        steps = islice(walk(setup.start(), fair, Random(0)), LONGEST_GAME)
        tables = (s.after for s in steps if isinstance(s.after.phase, _ROLLING))
        for state in [*islice(tables, 4)][-1:]:  # It is a few turns into a game.
            self._probe(POSITION, Record.of(state, ()))
        if setup.players > 1:
            self._probe(FIRST, evolve(setup, first=1))
        for each in (each for each in self.plain if options(each) == options(setup)):
            self._seats[each.players] = answer_of(self._probed(each)) in {"shown", "nothing"}

    def _deals(self, setup: Record, table: Message) -> bool:
        """Tell whether the program deals for itself: by its view, or by which way gets further."""
        with suppress(LookupError, TypeError):
            return bool(table["casinos"][0]["bills"])
        if table.get("expects", "deal") != "deal":
            return True
        game = Generator(Random(0)).game(setup)
        dealing = evolve(self.examiner, deals=True).play(game)
        return not dealing.mismatches or len(dealing.agreed) > len(self.examiner.play(game).agreed)

    def _probe(self, feature: Feature, record: Record) -> None:
        replies = self._probed(record, **{feature.key: None}), self._probed(record)
        # A field of the program's own may differ every time.
        names = base_fields(self.scope.game)
        if answer_of(replies[1]) != "shown" or answer_of(replies[0]) != "shown":
            self.lacks[feature] = _why_not(replies[answer_of(replies[1]) != "shown"])
        elif len({repr([(r.get("view") or {}).get(name) for name in names]) for r in replies}) == 1:
            self.lacks[feature] = "the program ignores it"
        else:
            self.taken_up.add(feature)

    def excuses(self, mismatch: Mismatch) -> bool:
        """Whether a mismatch comes of a variant or switch that the program does not have at all.

        It should have answered ``unsupported``. Some refuse instead, and some never look.
        """
        record = mismatch.record
        if mismatch.kind in FATAL:
            return False
        for feature in options(self.examiner.told(record)):
            if feature in self._heeded or (feature in self.taken_up and not is_playable(record)):
                continue
            if reason := self._why_not_offered(feature, record):
                self.lacks[feature] = reason
                return True
            self._heeded.add(feature)
        return False

    def _why_not_offered(self, feature: Feature, record: Record) -> str:
        alone = evolve(record, actions=(), position=None, first=None)
        for other in options(self.examiner.told(record)):
            alone = alone if other == feature or self.pins(other) else other.left_out_of(alone)
        seatings = [*filter(is_playable, (evolve(alone, players=players) for players in SEATS))]
        replies = [self._probed(setup) for setup in seatings]
        if replies and all(answer_of(reply) != "shown" for reply in replies):
            doubt = feature in self.taken_up or not all(replies)
            return "" if doubt else _why_not(replies[0])
        unknown = {feature.key: [_UNKNOWN] if feature.key == "variants" else {_UNKNOWN: _UNKNOWN}}
        if all(answer_of(self._probed(setup, **unknown)) != "shown" for setup in self.plain[:4]):
            return ""
        games = [record, *map(Generator(Random(0)).game, seatings)]
        play = self.examiner.play
        if any(play(game).course != play(game, feature.left_out_of(game)).course for game in games):
            return ""
        return "the program ignores it, as it does any name that it does not know"


def _is_another_game(setup: Record, table: Message) -> bool:
    """Whether a view has fields that only one game has, and not of the game that was asked for."""
    owners = ([n for n, game in GAMES.items() if field in base_fields(game)] for field in table)
    named = {names[0] for names in owners if len(names) == 1}
    return bool(named) and setup.game not in named


def _why_not(reply: Message) -> str:
    """Say how a program turned a request down."""
    answer = answer_of(reply)
    if answer in {"refused", "error"}:
        return f"the program answers {answer}: {shown(reply[answer])}"
    if answer == "nothing":
        return f"the program answers {shown(reply)}" if reply else "the program gives no answer"
    return "the program shows another game" if answer == "shown" else answer


def makes_point(step: Step[State], goal: Step[State], aims: Sequence[str]) -> bool:
    """Whether a step does what the last of a case did, for the clauses that it is aimed at."""
    ours, theirs = [c for c in cited(step) if not isinstance(c, HouseClause)], [*cited(goal)]
    alike = type(step.action) is type(goal.action) and step.after.is_over == goal.after.is_over
    return alike and ours[-1:] == theirs[-1:] and set(theirs) & set(aims) <= set(ours)


def refitted(case: Case, setup: Record) -> Record | None:
    """Give a case the players, variants and switches of a record, if its point can still be made.

    Each seat plays as it did. A further seat keeps out of the way, as all do in a further round.
    """
    if not case.record.actions or setup == evolve(case.record, names=()):
        return setup
    start, *played = exchanges_of(setup)
    if start.after is None:
        return None
    plan, steps = [*steps_of(case.record)], [exchange.steps[0] for exchange in played]
    if any(s.refusal for s in steps[:-1]) or not makes_point(steps[-1], plan[-1], case.clauses):
        steps = _replayed(start.after, plan, case.clauses)
    return evolve(setup, actions=tuple(str(step.action) for step in steps)) if steps else None


def _replayed(start: State, plan: Steps, aims: Sequence[str]) -> list[Step[State]]:
    goal, stage = plan[-1], kit_for(start.setup).positions.stage
    legal = [step for step in plan if not step.refusal]
    stages = list(dict.fromkeys(stage(step.before) for step in legal))
    kept: Iterator[Sequence[int]] = cycle([stages])
    for way in range(_WAYS):
        some, played = next(kept), list[Step[State]]()
        part = [step for step in legal if stage(step.before) in some]
        policy = partial(kit_for(start.setup).protocol.idle, way)
        for step, done in islice(follow(start, part, policy, Random(way)), len(plan) * 2 + _MORE):
            played.append(step)
            last = [tried(step.after, goal.action)] if done and goal.refusal else []
            if done and makes_point((played + last)[-1], goal, aims):
                return played + last
            if done and not goal.after.is_over and stage(step.before) > stage(goal.before):
                break
        length = len({stage(step.before) for step in played})
        if length < len(some):  # The game is too short for the case, so leave some rounds out.
            kept = cycle(combinations(stages, length))
    return []
