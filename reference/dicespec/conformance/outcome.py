"""What came of one game or question."""

from collections.abc import Sequence
from typing import Any

from attrs import Factory, define, evolve

from dicespec.conformance.comparison import Comparison, flattened, shown_in
from dicespec.conformance.exchanges import exchanges_of
from dicespec.conformance.mismatch import Mismatch, Subject
from dicespec.conformance.refitting import makes_point
from dicespec.core.game import State
from dicespec.engine.protocol import Exchange
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.games import game_named
from dicespec.kits import kit_for, kit_of


@define
class Outcome:
    """The replies that agreed, and those that did not.

    ``declined`` holds the requests that the program did not take up. ``withheld`` says that some
    could not be sent to a program of its kind, and ``cut_short`` that a mismatch ended the game.
    """

    agreed: list[Subject] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    left_out: set[str] = Factory(set)
    declined: list[Subject] = Factory(list)
    withheld: bool = False
    cut_short: bool = False
    #: The clauses that a reply has borne out, and the last comparison unless a refusal came after.
    checked: set[str] = Factory(set)
    last: Comparison | None = None
    #: Each field that has differed, with the number of the last action at which it did.
    wrong: dict[str, int] = Factory(dict)
    #: The table to go on from after the last reply's difference, and the steps since one did so.
    table: State | None = None
    since: list[Step[Any]] | None = None

    def keep(self, mismatch: Mismatch, record: Record, sent: Sequence[Exchange]) -> None:
        """Note a mismatch with its game, unless it is more of what has gone wrong there already."""
        fields, last = mismatch.fields, sent[-1]
        if mismatch.kind in {"view", "legal"}:
            again = fields & self.wrong.keys()
            self.wrong |= dict.fromkeys(fields, last.last_number)
            # If a field is wrong again at once, the table that was taken over was misread.
            misread = self.since == [*last.steps]
            if again and (again == fields or self.table or misread):
                return
        elif any(mismatch.kind == earlier.kind for earlier in self.mismatches):
            return
        since = tuple(self.since or ())
        if "winners" in fields and mismatch.subject is not last:  # By the program's own winnings.
            since = since or last.steps
        if since:
            sent = [each for each in sent if not each.refusal or each is last]
        actions = tuple(str(step.action) for step in _steps_to(mismatch, sent))
        record = evolve(record, actions=actions, names=(), expect={})
        self.mismatches.append(evolve(mismatch, record=record, since=since))

    def spoilt(self, record: Record, aims: Sequence[str], point: int) -> set[str]:
        """Name the aims of a directed case that its mismatches leave in doubt."""
        wrong = {field for field, number in self.wrong.items() if number >= point}
        if self.cut_short or "legal" in wrong:
            return set(aims)
        if aims and self.since:
            goal = exchanges_of(record)[-1].steps[-1]
            if not any(makes_point(step, goal, aims) for step in self.since):
                return set(aims)
        protocol = kit_of(game_named(record.game)).protocol
        return {aim for aim in aims if wrong & (shown_in(protocol, aim)[0] or wrong)}


def _steps_to(mismatch: Mismatch, sent: Sequence[Exchange]) -> list[Step[Any]]:
    """List the game up to a mismatch, but not a deal after it that has no part in it."""
    steps, last = [step for exchange in sent for step in exchange.steps], sent[-1]
    if deals := last.last_number - last.number:
        state = steps[-deals].before
        before = flattened(state)
        settled = [(name, before[name]) for name in kit_for(state.setup).protocol.before_the_deal]
        if mismatch.kind == "refused" or all(e in settled for e in mismatch.expected.items()):
            del steps[-deals:]
    return steps
