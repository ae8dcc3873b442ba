"""How a run went for each clause."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from attrs import frozen

from dicespec.core.catalogue import Clause, clauses
from dicespec.verification.results import Result
from dicespec.verification.scope import Scope

Status = Literal["verified", "broken", "suspect", "not reached", "not applicable"]

#: Clauses that need a second variant, and those that need a certain number of players.
_NEED_VARIANT = {
    "boulevard.extra-dice.white": "phantom",
    "boulevard.slot-machine.white": "phantom",
    "boulevard.slot-machine.level": "phantom",
    "boulevard.slot-machine.large-pips": "large-dice",
    "boulevard.kickers.large": "large-dice",
    "boulevard.kickers.white": "phantom",
    "boulevard.kickers.slot-machine": "slot-machine",
    "boulevard.bonus-cards.rainbow": "rainbow-bills",
}
_NEED_PLAYERS = {
    "vegas.setup.players": {2, 3, 4, 5},
    "vegas.turn.skip": {2, 3, 4, 5, 6, 7, 8},
    "vegas.phantom.spare": {3},
    "boulevard.extra-dice.white": {5},
    "boulevard.extra-dice.phantom-limit": {6, 7, 8},
    "boulevard.extra-dice.players": {6, 7, 8},
    "boulevard.large-dice.players": {8},
    "boulevard.kickers.players": {8},
}
_COLOURS = {"red": "R", "white": "W", "blue": "B", "purple": "P", "orange": "O"}


@frozen
class Coverage:
    """One clause: how many checks of each sampled property exercised it, the most first."""

    id: str
    status: Status
    checks: Mapping[str, int]

    @property
    def exercised(self) -> int:
        """The number of checks in which the clause had a say."""
        return sum(self.checks.values())


def _applies(clause: Clause, scope: Scope) -> bool:
    section = clause.section.partition(".")[2]
    if clause.book not in scope.game.BOOKS:
        return False
    if section in _COLOURS:
        return _COLOURS[section] in scope.rulings.get("lane", _COLOURS[section])
    counts = {players for players, _ in scope.seatings()}
    if not counts & _NEED_PLAYERS.get(clause.id, counts):
        return False
    needs = {section, _NEED_VARIANT.get(clause.id, "")} & set(scope.game.VARIANTS)
    if scope.variants is not None:
        return needs <= set(scope.variants)
    return not scope.players or scope.allows(scope.players, needs)


def coverage(
    checks: Mapping[str, Mapping[str, int]], results: Sequence[Result], scopes: Sequence[Scope]
) -> Iterator[Coverage]:
    """Go through the rulebooks, given how often each property exercised each clause."""
    refuted = [result.clauses for result in results if result.verdict == "refuted"]
    for clause in clauses().values():
        counts = {name: each[clause.id] for name, each in checks.items() if clause.id in each}
        status: Status = "verified"
        if any(clause.id in blamed for blamed in refuted):
            status = (
                "broken"
                if any(clause.id == blamed[0] for blamed in refuted if blamed)
                else "suspect"
            )
        elif not counts:
            status = "not reached" if any(_applies(clause, s) for s in scopes) else "not applicable"
        yield Coverage(clause.id, status, dict(sorted(counts.items(), key=lambda pair: -pair[1])))
