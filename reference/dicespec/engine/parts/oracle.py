"""The part of a kit that states a second time what is legal, and how likely."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from dicespec.core.game import Action
from dicespec.engine.assertions import named
from dicespec.formats import Record
from dicespec.kit import Part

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


class Oracle(Part):
    """Answers from the spec alone. It never calls the rules."""

    module = "oracle"

    @abstractmethod
    def judge_setup(self, record: Record) -> Judgement:
        """Rule on the set-up that a record names."""

    @abstractmethod
    def judge(self, state: Any, action: Action) -> Judgement:
        """Rule on an action."""

    @abstractmethod
    def choices(self, state: Any) -> Sequence[Action]:
        """List what a player might choose, every legal choice among it."""

    @abstractmethod
    def odds(self, state: Any, action: Action) -> Fraction:
        """State the probability that chance does this next."""

    def chance_keys(self, state: Any) -> tuple[Hashable, Hashable]:
        """Give keys that are equal where chance works in the same way, and has the same odds."""
        return (), ()

    def faces(self, action: Action) -> Iterable[tuple[str, int]]:
        """Give the kind and face of each die, in a roll with too many outcomes to count each."""
        return ()

    def defaults(self) -> dict[str, tuple[object, str]]:
        """Give each switch's default, and the clause that says so."""
        return {}
