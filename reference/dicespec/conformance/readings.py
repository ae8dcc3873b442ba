"""Whether the program plays by another value of a switch."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import evolve, frozen

from dicespec.conformance.comparison import Mismatch, Subject, field_of, flattened, texts
from dicespec.core.catalogue import clauses
from dicespec.core.checks import readings, switches
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.protocol import Exchange, Message, Reading
from dicespec.formats.tables import written
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.sampling.reducer import tried

#: Values are first tried on so many mismatches of each kind.
_SAMPLE = 6
#: Of the mismatches that a value bears on, it must explain this share. Other faults blur the rest.
_SHARE = 0.4


class Explanation(NamedTuple):
    """A value of a switch, and the mismatches that would not be any under it."""

    reading: Reading
    mismatches: list[Mismatch]


@frozen
class Replies:
    """The requests that went well, but for the ``unseen`` fields of their replies.

    ``validates`` tells whether the program could have been expected to refuse one.
    """

    agreed: Iterable[Subject]
    unseen: Container[str]
    validates: Callable[[Exchange], bool]

    def explanation(
        self, mismatches: Sequence[Mismatch], but: Container[Reading] = ()
    ) -> Explanation | None:
        """Find the value that explains most mismatches, of those that no other reply rules out."""
        kinds: defaultdict[object, list[Mismatch]] = defaultdict(list)
        mismatches = list(filter(self._may_be_a_reading, mismatches))
        for mismatch in mismatches:
            kinds[mismatch.kind, mismatch.fields].append(mismatch)
        sample = [m for alike in kinds.values() for m in alike[:: 1 + len(alike) // _SAMPLE]]
        votes: Counter[Reading] = Counter()
        for mismatch in sample:
            # What comes first in a game is settled first, so that each fault has a plain example.
            weight = 1 if mismatch.since else len(sample)
            votes.update({r: weight for r in candidates(mismatch) if self.explains(r, mismatch)})
        for reading in (reading for reading, _ in votes.most_common() if reading not in but):
            verdicts = {mismatch: self.explains(reading, mismatch) for mismatch in mismatches}
            explained = [mismatch for mismatch, verdict in verdicts.items() if verdict]
            bears_on = sum(verdict is not None for verdict in verdicts.values())
            if len(explained) >= _SHARE * bears_on and not self._rule_out(reading, explained[0]):
                return Explanation(reading, explained)
        return None

    def _may_be_a_reading(self, mismatch: Mismatch) -> bool:
        exchange = mismatch.subject
        if not (isinstance(exchange, Exchange) and exchange.after) or exchange.blind:
            return False
        if mismatch.kind == "accepted" and not is_a_choice(exchange):
            # A program that takes any bill at all has no other deck.
            refusals = (each.refusal for each in self.agreed if isinstance(each, Exchange))
            return mismatch.expected["refused"] in {each.clause for each in refusals if each}
        return mismatch.repeatable and mismatch.kind in {"view", "legal", "refused", "accepted"}

    def explains(self, reading: Reading, mismatch: Mismatch) -> bool | None:
        """Whether all that a value changes is as the program has it, if it bears on the reply."""
        exchange = mismatch.subject
        assert isinstance(exchange, Exchange)
        if not (again := _again(reading, exchange)):
            return None
        if mismatch.kind in {"refused", "accepted"}:
            return bool(again.refusal) != bool(exchange.refusal) or None
        if again.refusal:  # A program that does not validate may have taken one roll for another.
            return (not self.validates(exchange) and "expects" in mismatch.fields) or None
        changes = self._changes(reading, exchange, again)
        if mismatch.kind == "legal":
            listed = sorted(texts(mismatch.got["legal"]))
            return changes == {"legal": listed} if "legal" in changes else None
        # Who wins a game of another length is a question of its own.
        for name in ("legal", "winners") if "expects" in changes else ("legal",):
            changes.pop(name, None)
        if changes.keys() & mismatch.got.keys():
            return all(value == mismatch.got.get(name) for name, value in changes.items())
        return None

    def _rule_out(self, reading: Reading, example: Mismatch) -> bool:
        """Whether the program would have replied otherwise somewhere, had it played by a value."""
        usual = _setting(example.subject, reading)
        for exchange in self.agreed:
            if not isinstance(exchange, Exchange) or _setting(exchange, reading) != usual:
                continue
            if not (again := _again(reading, exchange)):
                continue
            if again.refusal or exchange.refusal:
                if bool(again.refusal) != bool(exchange.refusal) and self.validates(exchange):
                    return True
            elif self._changes(reading, exchange, again):
                return True
        return False

    def _changes(self, reading: Reading, exchange: Exchange, again: Exchange) -> Message:
        """Return what the program should show otherwise under a value, by its path."""
        old, new = exchange.steps[-1].after if exchange.steps else exchange.after, again.after
        assert old
        assert new
        legal = game_of(old.setup).legal_actions
        if legal(old) == legal(new) and new == switched(old, reading):
            return {}
        before, after = (
            table | {"legal": sorted(table["legal"])} for table in map(flattened, (old, new))
        )
        return {
            name: value
            for name, value in after.items()
            if before.get(name, value) != value
            and not any(part in self.unseen for part in (field_of(name), name.split(".")[0]))
        }


def is_a_choice(exchange: Exchange) -> bool:
    """Whether a request is a player's choice, legal or not, at a table that waits for one."""
    if not exchange.action:
        return False
    before = exchange.steps[0].before
    return before.expects == "choice" and kit_for(before.setup).protocol.is_choice(exchange.action)


def candidates(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield the values that are worth trying on a mismatch."""
    exchange = mismatch.subject
    assert isinstance(exchange, Exchange)
    assert exchange.after
    setup = exchange.after.setup
    for name, switch in switches(type(setup)).items():
        yield from (Reading(name, v) for v in readings(switch) if v != getattr(setup, switch.name))
    yield from kit_for(setup).protocol.other_values(exchange, mismatch.got)


def _again(reading: Reading, exchange: Exchange) -> Exchange | None:
    """Take the same request under another value, unless that cannot be done or compared."""
    if exchange.blind or not exchange.after:
        return None
    before = exchange.steps[0].before if exchange.steps else exchange.after
    if not (state := switched(before, reading)):
        return None
    if exchange.action:
        step = tried(state, exchange.action)
        again = exchange._replace(steps=(step,), after=step.after, refusal=step.refusal)
    elif before == (start := game_of(state.setup).start)(before.setup):
        again = exchange._replace(steps=(), after=start(state.setup))
    else:
        return None
    if again.refusal or not again.order:
        return again
    dealt = kit_for(state.setup).protocol.dealt_on(again)
    return dealt if dealt and not dealt.blind else None


def clause_of(reading: Reading) -> str:
    """Name the clause that a reading's switch belongs to."""
    return next(each.id for each in clauses().values() if each.switch == reading.switch)


def switched(state: Any, reading: Reading) -> State | None:
    """Return a table as it would be under another value, if the set-up allows that value."""
    setup = with_reading(state.setup, reading)
    return kit_for(setup).protocol.switched(state, setup) if setup else None


@lru_cache(maxsize=1024)
def with_reading(setup: Any, reading: Reading) -> Any:
    """Change a switch of a set-up, or its ``first``, unless the value is out of range."""
    name, value, _ = reading
    try:
        value = value if name == "first" else kit_for(setup).setting(name, written(value))
        return evolve(setup, **{name.replace("-", "_"): value})
    except (InputError, RuleViolation):
        return None


def _setting(subject: Subject, reading: Reading) -> object:
    state = subject.after if isinstance(subject, Exchange) else None
    return state and getattr(state.setup, reading.switch.replace("-", "_"))
