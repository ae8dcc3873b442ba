"""How a run went for each clause."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from attrs import frozen

from dicespec.core.catalogue import clauses
from dicespec.engine.parts.properties import Properties
from dicespec.formats import Record
from dicespec.sampling.scope import Scope
from dicespec.sampling.tally import Tally as Coverage
from dicespec.verification import api_properties as api
from dicespec.verification import chance_properties as chance
from dicespec.verification.results import Result

Status = Literal["verified", "broken", "suspect", "not reached", "not applicable"]

#: These would vouch for clauses too cheaply: each clause has an example, and the others are
#: about the library and only borrow the clause of the phase.
_UNCOUNTED = {
    api.examples_replay_as_written.name,
    api.apply_changes_nothing_it_is_given.name,
    api.actions_and_events_read_as_text.name,
    api.any_table_can_be_saved_and_loaded.name,
    chance.a_live_game_has_something_to_do.name,
}


@frozen
class ClauseStatus:
    """One clause: how many checks of each sampled property exercised it, the most first.

    ``proved_by`` names the exhaustive check that listed all that it reads, if one did.
    """

    id: str
    status: Status
    checks: Mapping[str, int]
    proved_by: str | None = None

    @property
    def exercised(self) -> int:
        """The number of checks in which the clause had a say."""
        return sum(self.checks.values())


def statuses(
    coverage: Coverage, results: Sequence[Result], scopes: Sequence[Scope]
) -> Iterator[ClauseStatus]:
    """Go through the rulebooks."""
    refuted = [each.clauses for each in results if each.verdict == "refuted" and not each.finding]
    proofs = [each for each in results if each.verdict == "proved" and not each.reasoned]
    proved_by = {clause: proof.name for proof in proofs for clause in proof.clauses}
    setups = [(Properties.of(scope.game), each) for scope in scopes for each in _fullest(scope)]
    for clause in clauses().values():
        checks = {k: n for k, n in coverage.checks(clause.id).items() if k not in _UNCOUNTED}
        status: Status = "verified"
        if any(clause.id in named[:1] for named in refuted):
            status = "broken"
        elif any(clause.id in named for named in refuted):
            status = "suspect"
        elif not checks and clause.id not in proved_by:
            applies = any(properties.applies(clause, setup) for properties, setup in setups)
            status = "not reached" if applies else "not applicable"
        proof = proved_by.get(clause.id) if status == "verified" else None
        yield ClauseStatus(clause.id, status, checks, proof)


def _fullest(scope: Scope) -> Iterator[Record]:
    """Yield, for each number of players, a set-up that names every variant open to them."""
    for seating in scope.seatings():
        players, needed = seating.players, seating.variants
        others = scope.game.VARIANTS if scope.variants is None else ()
        yield scope.record(
            players, [*needed, *(v for v in others if scope.allows(players, (*needed, v)))]
        )
