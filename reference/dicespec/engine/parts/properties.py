"""The part of a kit that says what must hold, and the way to write an invariant."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from importlib import import_module
from typing import Any

from dicespec.core.catalogue import Clause
from dicespec.engine.assertions import Broken, Invariant, expect, named
from dicespec.engine.parts.model import due
from dicespec.engine.parts.setups import Setups
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.games import kit_of
from dicespec.kit import Part

StepInvariant = Invariant[[Step[Any]]]
Statement = Callable[[Step[Any], Any], None]
"""Asserts something of a step, given the model's account of what was due."""


class Properties(Part):
    """What must hold of the opening, and of every step."""

    module = "properties"

    def invariants(self) -> Sequence[StepInvariant]:
        """List the invariants, in the order in which the kit's module defines them.

        Causes come before effects, so that the first to break says most.
        """
        module = import_module(f"{kit_of(self.game)}.{self.module}")
        return [each for each in vars(module).values() if isinstance(each, Invariant)]

    @abstractmethod
    def check_opening(self, record: Record, state: Any) -> list[str]:
        """Compare the opening table with the box, and return the clauses that this bears out."""

    def applies(self, clause: Clause, record: Record) -> bool:
        """Whether a clause could have a say in games that have this record's set-up."""
        section = clause.section.partition(".")[2]
        in_play = section in record.variants or section not in self.game.VARIANTS
        reaches = Setups.of(self.game).reaches(record)
        reached = reaches.get(clause.id, reaches.get(clause.section, True))
        return clause.book in self.game.BOOKS and in_play and reached


def invariant(
    *clauses: str, when: Callable[[Any], object] | None = None, variant: str = ""
) -> Callable[[Statement], StepInvariant]:
    """Make an invariant of a plain statement about these clauses, the most particular first.

    It is checked if its ``variant`` is in play and ``when`` holds of the model. A step exercises
    the clauses that the model found at work, and a failure is attributed to them.
    """

    def decorate(statement: Statement) -> StepInvariant:
        @wraps(statement)
        def checks(step: Step[Any]) -> Iterable[str]:
            if variant and variant not in step.before.setup.variants:
                return ()
            model = due(step)
            if when and not when(model):
                return ()
            try:
                statement(step, model)
            except Broken as broken:
                own = [c for base in broken.clauses for c in model.cited.get(base, [base])]
                likely = named([*own, *_speaking(model, clauses)]) or (*model.at_work, *clauses)
                raise Broken(named(likely), broken.reason) from None
            return _speaking(model, clauses)

        return Invariant(checks)

    return decorate


def _speaking(model: Any, clauses: Iterable[str]) -> list[str]:
    return [clause for base in clauses for clause in model.cited.get(base, ())]


def check_events(step: Step[Any]) -> Iterable[str]:
    """Assert that the events, if they are known, cite the clauses that are due, so many times."""
    if step.events is None:
        return ()
    got, wanted = [event.clause for event in step.events], list[str](due(step).told)
    if sorted(got) != sorted(wanted):
        # An event that is missing says more than one too many.
        for clause in sorted(dict.fromkeys(wanted + got), key=got.count):
            what = f"the number of events that cite {clause}"
            expect(what, got.count(clause), wanted.count(clause), clause)
    return wanted
