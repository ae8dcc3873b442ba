"""The part of a kit that states a second time what an action does."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, ClassVar

from dicespec.core.game import State
from dicespec.engine.step import Step
from dicespec.games import game_of
from dicespec.kit import assembled


class Model(ABC):
    """A working copy of a table, on which one legal action is played without calling the rules.

    It notes the clauses that have a say, so that no invariant has to work them out.
    """

    module: ClassVar[str] = "model"

    def __init__(self, before: Any) -> None:
        #: The clause of each event that the action must tell.
        self.told: list[str] = []
        #: Each clause that is at work, or is amended, with the clauses that speak for it.
        self.cited: dict[str, list[str]] = {}

    @abstractmethod
    def play(self, action: Any) -> None:
        """Carry out the action, and all that follows from it."""

    @abstractmethod
    def table(self) -> State:
        """Return the table that is due."""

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

    @property
    def at_work(self) -> list[str]:
        """Every clause that has a say, in the order in which it came up."""
        return [clause for clause, speakers in self.cited.items() if clause in speakers]


@lru_cache(maxsize=1)  # All the invariants look at one step before any looks at the next.
def due(step: Step[State]) -> Any:
    """Play a legal step on its kit's model. The step's own outcome is never looked at."""
    setup = step.before.setup
    model: Model = assembled(Model, game_of(setup), setup.variants)(step.before)
    model.play(step.action)
    return model
