"""Turn a failure into the shortest record that breaks the same property."""

from contextlib import suppress

from dicespec.core.game import State
from dicespec.engine.assertions import Broken
from dicespec.engine.watchdog import Stalled, watched
from dicespec.formats import Record
from dicespec.formats.records import actions_of
from dicespec.sampling.reducer import shrink, tried
from dicespec.sampling.scope import Scope
from dicespec.verification.runner import Runner
from dicespec.verification.tally import Failure, Tally


def shrunk(
    name: str, failure: Failure, scopes: list[Scope], attempts: int
) -> tuple[Broken, Record | None]:
    """Shrink within the run's scopes, to a game that involves no clause but the failure's."""
    if not isinstance(failure.start, State):
        return failure.broken, failure.start
    involved, plainest = set(failure.broken.clauses), failure

    def fails(candidate: Record) -> bool:
        nonlocal plainest
        again = any(scope.covers(candidate) for scope in scopes) and _retry(name, candidate)
        if again and set(again.broken.clauses) <= involved:
            plainest = again
        return plainest is again

    record = None
    with suppress(Stalled), watched():
        if (record := _written(failure)) and attempts:
            shrink(record, fails, attempts=attempts, from_position=True)
            return plainest.broken, _written(plainest)
    return failure.broken, record


def _written(failure: Failure) -> Record | None:
    assert isinstance(failure.start, State)
    with suppress(Exception):  # The rules may be too broken to describe their own table.
        return Record.of(failure.start, failure.actions)
    return None


def _retry(name: str, record: Record) -> Failure | None:
    tally = Tally(only=name)
    with suppress(Exception):  # A candidate that cannot be laid out is just no use.
        runner = Runner(tally, record.start())
        if all(runner.play(tried(runner.state, action)) for action in actions_of(record)):
            runner.examine()
            runner.examine_chance()
    return tally.failures.get(name)
