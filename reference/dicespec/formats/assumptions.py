"""What a verdict rests on that no source settles, and the causes of a refusal."""

from collections.abc import Iterator

from dicespec.core.catalogue import clauses
from dicespec.core.game import Event, Setup
from dicespec.core.switches import switches
from dicespec.formats.other_values import effect_of_switch
from dicespec.formats.reasons import Assumption, Cause, Change, Reasons
from dicespec.formats.records import Record
from dicespec.formats.referee import Replay
from dicespec.games import game_at


def assumptions(record: Record, verdict: Replay) -> tuple[Assumption, ...]:
    """Find what the verdict on a record rests on.

    A switch is named only if the record, replayed with that one switch changed, ends otherwise.
    """
    if verdict.state is None:
        return tuple(_rulings(record, verdict))
    setup = verdict.state.setup
    found = [*Reasons.at(setup).assumptions(record.start(), _events(verdict))]
    found += _variants(record, verdict, setup)
    settled = {each.switch for each in found}
    for name in switches(type(setup)):
        if name not in settled and (message := effect_of_switch(record, verdict, name)):
            cited = tuple(each.id for each in clauses().values() if each.switch == name)
            found.append(Assumption(message, cited, name))
    return (*found, *_rulings(record, verdict))


def causes(record: Record, verdict: Replay) -> tuple[Cause, ...]:
    """Find the clauses behind the refusal of an action, other than the one that it breaks."""
    state, foul = verdict.state, verdict.foul
    if state is None or foul is None or state.is_over:
        return ()
    found = Reasons.at(state.setup).causes(state, foul, _events(verdict), record.names)
    return tuple(cause for cause in found if cause.clause != foul.clause)


def _events(verdict: Replay) -> list[Event]:
    return [event for step in verdict.steps for event in step.events]


def _variants(record: Record, verdict: Replay, setup: Setup) -> Iterator[Assumption]:
    cited = {event.clause for event in _events(verdict)}
    cited |= {verdict.foul.clause} if verdict.foul else set()
    for variant in setup.variants:
        section = [each for each in clauses().values() if each.section.endswith(f".{variant}")]
        rebuilt = tuple(each.id for each in section if each.basis == "reconstructed")
        if rebuilt and (record.position or any(each.id in cited for each in section)):
            message = f"The variant {variant} is in play, with rules reconstructed by this project."
            yield Assumption(message, rebuilt, reconstructed=True)


def _rulings(record: Record, verdict: Replay) -> Iterator[Assumption]:
    """Yield each of this project's clauses that has no switch, and that decided something."""
    decided: dict[str, list[int]] = {}
    for number, clause_id in _decisions(record, verdict):
        decided.setdefault(clause_id, []).append(number)
    for clause_id, (first, *later) in decided.items():
        clause = clauses()[clause_id]
        if clause.switch or clause.basis not in {"ruling", "reconstructed"}:
            continue
        kind = "ruling" if clause.basis == "ruling" else "reconstruction"
        what = f"action {first}" if first else "the start"
        more = f" and {len(later)} more" if later else ""
        message = f'The {kind} "{clause.title}" has no switch, and decided {what}{more}.'
        yield Assumption(message, (clause_id,), reconstructed=clause.basis == "reconstructed")


def _decisions(record: Record, verdict: Replay) -> Iterator[tuple[int, str]]:
    if verdict.state:
        state = record.start()
        game, reasons = game_at(state), Reasons.at(state.setup)
        for number, step in enumerate(verdict.steps, 1):
            change = Change(state, step.action, *game.apply(state, step.action))
            yield from ((number, each) for each, did in reasons.decided(change).items() if did)
            state = change.after
    if foul := verdict.foul:
        yield foul.number, foul.clause
        yield from ((foul.number, cause.clause) for cause in causes(record, verdict))
