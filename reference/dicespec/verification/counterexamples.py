"""Turn a failure into the shortest record that breaks the same property."""

from contextlib import suppress

from dicespec.core.game import State
from dicespec.formats import Record, parse_action
from dicespec.verification.claims import Broken
from dicespec.verification.reducer import shrink
from dicespec.verification.scope import Scope
from dicespec.verification.trial import AnyInvariant, Failure, Ledger, Trial


def shrunk(
    invariant: AnyInvariant, failure: Failure, scopes: list[Scope], attempts: int
) -> tuple[Broken, Record | None]:
    """Shrink within the run's scopes, to a game that involves no clause but the failure's."""
    if not isinstance(failure.start, State):
        return failure.broken, failure.start
    suspects, plainest = set(failure.broken.clauses), failure

    def fails(candidate: Record) -> bool:
        nonlocal plainest
        again = any(scope.covers(candidate) for scope in scopes) and _retry(invariant, candidate)
        if again and set(again.broken.clauses) <= suspects:
            plainest = again
        return plainest is again

    if record := _written(failure):
        shrink(record, fails, attempts=attempts, from_position=True)
    return plainest.broken, _written(plainest)


def _written(failure: Failure) -> Record | None:
    assert isinstance(failure.start, State)
    with suppress(Exception):  # The rules may be too broken to describe their own table.
        return Record.of(failure.start, failure.actions)
    return None


def _retry(invariant: AnyInvariant, record: Record) -> Failure | None:
    ledger = Ledger(only=invariant)
    with suppress(Exception):  # A candidate that cannot be laid out is just no use.
        trial = Trial(ledger, record.start())
        if all(trial.play(parse_action(record.game, text)) for text in record.actions):
            trial.examine()
    return ledger.accounts[invariant].failure
