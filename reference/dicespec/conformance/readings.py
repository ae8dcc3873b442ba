"""Whether a program plays by another value of a switch."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Set
from functools import lru_cache
from typing import Any

from attrs import evolve, frozen

from dicespec.conformance.comparison import Mismatch, compare, field_of, texts
from dicespec.conformance.examiner import Examiner, is_a_choice
from dicespec.conformance.server import reply_at
from dicespec.core.checks import readings, switches
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.protocol import Exchange, Message, Reading
from dicespec.formats.tables import written
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.kits.las_vegas.protocol import dealt_on
from dicespec.sampling.games import tried

#: Values are first tried on so many mismatches of each kind.
_SAMPLE = 6
#: Of the mismatches that a value bears on, it must explain this share. Other faults blur the rest.
_SHARE = 0.4


def candidates(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield the values that are worth trying on a mismatch."""
    exchange = mismatch.subject
    if exchange.after:
        setup = exchange.after.setup
        for name, switch in switches(type(setup)).items():
            yield from (Reading(name, value) for value in readings(switch))
        yield from kit_for(setup).protocol.other_values(exchange, mismatch.got)


@lru_cache(maxsize=1024)
def with_reading(setup: Any, reading: Reading) -> Any:
    """Change a switch of a set-up, or its ``first``, unless the value is out of range."""
    name, value, _ = reading
    try:
        value = value if name == "first" else kit_for(setup).setting(name, written(value))
        return evolve(setup, **{name.replace("-", "_"): value})
    except (InputError, RuleViolation):
        return None


def switched(state: Any, reading: Reading, *, opening: bool = False) -> State | None:
    """Return a table as it would be under another value, if it could be there at all."""
    setup = with_reading(state.setup, reading)
    if setup in {None, state.setup}:
        return None
    return (
        game_of(setup).start(setup) if opening else kit_for(setup).protocol.switched(state, setup)
    )


@frozen
class Replies:
    """The requests that went well, but for the ``unseen`` fields of their replies."""

    agreed: Iterable[Exchange]
    unseen: Set[str]
    examiner: Examiner

    def explained(
        self, mismatches: Iterable[Mismatch], but: Container[Reading]
    ) -> tuple[Reading, list[Mismatch]] | None:
        """Find the value that explains most mismatches, of those that no other reply rules out."""
        refused = {e.refusal.clause for e in self.agreed if e.refusal}
        kinds: defaultdict[object, list[Mismatch]] = defaultdict(list)
        for m in mismatches:
            if not (m.reading or m.message or m.subject.casino):
                # A program that takes any bill at all has no other deck.
                lax = m.kind == "accepted" and m.expected["refused"] not in refused
                kinds[m.kind, m.fields] += [m] * (not lax or is_a_choice(m.subject))
        sample = [m for alike in kinds.values() for m in alike[:: 1 + len(alike) // _SAMPLE]]
        votes: Counter[Reading] = Counter()
        for m in sample:
            # What comes first in a game is settled first, so that each fault has a plain example.
            weight = 1 if m.since else len(sample)
            votes.update({r: weight for r in candidates(m) if r not in but and self.explains(r, m)})
        for reading, _ in votes.most_common():
            verdicts = {m: self.explains(reading, m) for alike in kinds.values() for m in alike}
            explained = [m for m, verdict in verdicts.items() if verdict]
            enough = len(explained) >= _SHARE * sum(v is not None for v in verdicts.values())
            if enough and not self._rule_out(reading, explained[0]):
                return reading, explained
        return None

    def explains(self, reading: Reading, mismatch: Mismatch) -> bool | None:
        """Whether all that a value changes is as the program has it, if it bears on the reply."""
        changes, got = self._changes(reading, mismatch.subject), mismatch.got
        if mismatch.kind in {"refused", "accepted"}:
            return "refused" in changes or None
        if "refused" in changes:  # One that does not validate may have taken one roll for another.
            return (not changes["refused"] and "expects" in got) or None
        if "legal" in changes and "legal" in got:
            return set(changes["legal"]) == set(texts(got["legal"]))
        if "expects" in changes:  # Who wins a game of another length is a question of its own.
            changes.pop("winners", None)
        return changes.items() <= got.items() if changes.keys() & got.keys() else None

    def _rule_out(self, reading: Reading, example: Mismatch) -> bool:
        """Whether the program would have replied otherwise somewhere, had it played by a value."""

        def setting(subject: Exchange) -> object:
            return subject.after and getattr(subject.after.setup, reading.switch.replace("-", "_"))

        alike = (each for each in self.agreed if setting(each) == setting(example.subject))
        return any(self._changes(reading, each) not in ({}, {"refused": False}) for each in alike)

    def _changes(self, reading: Reading, exchange: Exchange) -> Message:
        """Return what the program should show otherwise under a value, by its path.

        If the request's legality changes, ``refused`` says whether the program would have told.
        """
        if not (again := _again(reading, exchange)):
            return {}
        if again.refusal or exchange.refusal:
            alike = again.refusal and exchange.refusal
            return {} if alike else {"refused": self.examiner.validates(exchange)}
        old: Any = exchange.steps[-1].after if exchange.steps else exchange.after
        new: Any = again.after
        legal, protocol = game_of(old.setup).legal_actions, kit_for(old.setup).protocol
        if legal(old) == legal(new) and new == protocol.switched(old, new.setup):  # As is usual.
            return {}
        reply = reply_at(old)
        if old.is_over and not new.is_over:
            reply["view"] = {name: reply["view"][name] for name in protocol.result}
        changes = compare(new, reply).expected.items()
        return {p: v for p, v in changes if not {field_of(p), p.split(".")[0]} & self.unseen}


def _again(reading: Reading, exchange: Exchange) -> Exchange | None:
    """Take the same request under another value, unless that cannot be done or compared."""
    before, action = exchange.steps[0].before if exchange.steps else exchange.after, exchange.action
    if exchange.blind or not before:
        return None
    opening = not action and before == game_of(before.setup).start(before.setup)
    if not ((action or opening) and (state := switched(before, reading, opening=opening))):
        return None
    again = Exchange.of(tried(state, action)) if action else Exchange(after=state)
    dealt = dealt_on(again._replace(order=exchange.order)) if exchange.order else again
    return again if again.refusal else dealt if dealt and not dealt.blind else None
