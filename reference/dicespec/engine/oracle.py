"""The second statement of a game's rules, which never calls the first.

The oracle says what is legal and how likely, and its model says what an action does.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from attrs import field, frozen

from dicespec.core.game import Action, State
from dicespec.core.house import forbidding
from dicespec.engine.assertions import expect, named

Fault = tuple[object, ...]
"""One reason to refuse something, as the clauses that each forbid it."""


class Judgement(NamedTuple):
    """What forbids an action or a set-up and, if nothing does, what it is ``allowed_by``.

    The most particular clause comes first. ``condition and "an.id"`` may stand for an id.
    """

    faults: Sequence[Fault]
    allowed_by: Sequence[object] = ()

    @property
    def clauses(self) -> tuple[str, ...]:
        """The clauses that decide the matter."""
        return named([clause for fault in self.faults for clause in fault] or self.allowed_by)


class Proposal(NamedTuple):
    """A set-up as it was asked for, which the rules may refuse."""

    players: int
    variants: tuple[str, ...]
    rulings: Mapping[str, Any]
    first: int | None


class Model(ABC):
    """A working copy of a table, on which one legal action is played.

    It notes the clauses that have a say, so that a difference can be put down to them.
    """

    def __init__(self) -> None:
        #: The clause of each event that the action must tell.
        self.told: list[str] = []
        #: Each clause that is at work, or is amended, with the clauses that speak for it.
        self.cited: dict[str, list[str]] = {}

    @abstractmethod
    def table(self) -> State:
        """Return the table that is due."""

    @abstractmethod
    def compare(self, got: Any) -> None:
        """Raise ``Broken`` for the most telling difference between a table and the one due."""

    def cite(self, clause: str, *amended: str, when: object = True) -> None:
        """Note that a clause has a say. A variant's names the base clauses that it amends."""
        if when:
            self.cited.setdefault(clause, []).append(clause)
            for base in amended:
                self.cited.setdefault(base, []).insert(0, clause)

    def tell(self, clause: str, *amended: str) -> None:
        """Note that a clause has a say, and that an event must cite it."""
        self.told.append(clause)
        self.cite(clause, *amended)

    def expect(self, what: str, got: object, wanted: object, *clauses: str) -> None:
        """Put a difference down to those of the clauses that had a say, or else to them all."""
        speaking = named(clause for base in clauses for clause in self.cited.get(base, ()))
        expect(what, got, wanted, *(speaking or clauses or self.at_work))

    @property
    def at_work(self) -> list[str]:
        """Every clause that has a say, in the order in which it came up."""
        return [clause for clause, speakers in self.cited.items() if clause in speakers]


Judge = Callable[[Any, Action], Judgement]


def _narrowed(judge: Judge) -> Judge:
    """Let a house rule forbid what the spec allows."""

    def narrowed(state: State, action: Action) -> Judgement:
        ruled = judge(state, action)
        rule = state.setup.house_rules and not ruled.faults and forbidding(state, action)
        return Judgement([(rule.clause,)]) if rule else ruled

    return narrowed


@frozen(kw_only=True)
class Oracle:
    """Answers from the spec alone."""

    judge_setup: Callable[[Proposal], Judgement]
    #: Compares the opening table with the box, and returns the clauses that this bears out.
    check_opening: Callable[[Proposal, Any], list[str]]
    judge: Judge = field(converter=_narrowed)
    #: Lists what a player might choose at a table, every legal choice among it.
    choices: Callable[[Any], Sequence[Action]]
    #: States the probability that chance does this next.
    odds: Callable[[Any, Action], Fraction]
    #: Plays a legal action on a model of the table.
    model: Callable[[Any, Action], Model]
    #: Gives keys that are equal where chance works in the same way, and has the same odds.
    chance_keys: Callable[[Any], tuple[Hashable, Hashable]] = lambda _: ((), ())
    #: Gives the kind and face of each die, in a roll with too many outcomes to count each.
    faces: Callable[[Action], Iterable[tuple[str, int]]] = lambda _: ()
