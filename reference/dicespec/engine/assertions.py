"""How a claim is stated, and how it says that it does not hold."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import singledispatch, wraps
from itertools import groupby
from typing import Any, Generic, ParamSpec, Self, TypeVar

from attrs import evolve

from dicespec.core.game import Action, Phase, State
from dicespec.engine.step import Step, attempt

P = ParamSpec("P")
S = TypeVar("S", bound=State)

_LONG = 7


class Broken(AssertionError):
    """An invariant does not hold. ``clauses`` names what was broken, likeliest first."""

    def __init__(self, clauses: tuple[str, ...], reason: str) -> None:
        super().__init__(clauses, reason)
        self.clauses = clauses
        self.reason = reason
        #: Where it happened, once that is known: a table and the actions from it, or a record.
        self.start: Any = None
        self.actions: Sequence[Action] = ()

    def at(self, start: object, actions: Sequence[Action] = ()) -> Self:
        """Note where it happened."""
        self.start, self.actions = start, actions
        return self

    def size(self) -> tuple[int, int, int]:
        """Measure a failure. The fewer clauses it involves, the better it points at its cause."""
        variants = self.start.setup.variants if isinstance(self.start, State) else ()
        return len(self.clauses), len(variants), len(self.actions)

    def __str__(self) -> str:
        return " ".join([self.reason, *(f"[{clause}]" for clause in self.clauses[:1])])


def expect(what: str, got: object, wanted: object, *clauses: str) -> None:
    """Assert that a value is what the clauses call for."""
    if got != wanted:
        raise Broken(clauses, f"{what} should be {spoken(wanted)}, not {spoken(got)}")


def require(holds: object, otherwise: str, *clauses: str) -> None:
    """Assert a condition."""
    if not holds:
        raise Broken(clauses, otherwise)


def named(clauses: Iterable[object]) -> tuple[str, ...]:
    """Keep each id once, from a list in which ``condition and "an.id"`` may have left gaps."""
    return tuple(dict.fromkeys([clause for clause in clauses if isinstance(clause, str)]))


@singledispatch
def spoken(value: object) -> str:
    """Write a value as a player would read it. A kit registers the words for its own pieces."""
    match value:
        case type() if issubclass(value, Phase):
            return f'"{value.awaits}"'
        case Mapping():
            return spoken([f"{spoken(key)}: {spoken(item)}" for key, item in value.items()])
        case set():
            return spoken(sorted(map(spoken, value)))
        case list() | tuple():
            items = [spoken(item) for item in value]
            if len(items) > _LONG:
                runs = [(item, len(list(run))) for item, run in groupby(items)]
                items = [item if count == 1 else f"{count} of {item}" for item, count in runs]
            return f"[{', '.join(items)}]"
    return "none" if value is None else str(value)


class Invariant(Generic[P]):
    """A claim about the rules. The function's name is its name, and the docstring its claim.

    The function ``checks`` returns the clauses that it had something to check for, or raises
    ``Broken``. Calling the invariant gives them as a set.
    """

    def __init__(self, checks: Callable[P, Iterable[str]]) -> None:
        self._checks = checks
        self.__doc__ = checks.__doc__
        self.name = checks.__name__
        self.claim = (checks.__doc__ or self.name).partition("\n")[0]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> set[str]:
        """Check one case."""
        return set(self._checks(*args, **kwargs))

    def __repr__(self) -> str:
        return f"<invariant {self.name}>"


def _is_excused(step: Step[Any], clauses: Set[str], breaks: Callable[[Step[Any]], bool]) -> bool:
    """Whether a house rule amends one of these clauses, and the others would not break it too."""

    def broken_without(rules: Sequence[str]) -> bool:
        setup = evolve(step.before.setup, variants=[v for v in variants if v not in rules])
        with suppress(Exception):  # Without the rules, the table may make no sense.
            again = attempt(evolve(step.before, setup=setup), step.action)
            return not again.refusal and breaks(again)
        return False

    variants, every = step.before.setup.variants, step.before.setup.house_rules
    amending = [rule for rule in every if not clauses.isdisjoint(rule.amends)]
    return bool(amending) and (not broken_without(amending) or broken_without(every))


StepInvariant = Invariant[[Step[Any]]]


class Claims(Generic[S]):
    """The claims about one step of a game, in the order in which they are ``stated``."""

    def __init__(self) -> None:
        self.stated: list[StepInvariant] = []

    def about(
        self, *clauses: str, when: Callable[[Step[S]], object] = lambda _: True
    ) -> Callable[[Callable[[Step[S]], None]], StepInvariant]:
        """State a claim about these clauses, which each have a say ``when`` it is checked.

        A house rule may break it, if it amends the first of them or one that the failure names.
        """

        def state(asserts: Callable[[Step[S]], None]) -> StepInvariant:
            def breaks(step: Step[S]) -> bool:
                try:
                    if when(step):
                        asserts(step)
                except Broken:
                    return True
                return False

            @wraps(asserts)
            def checks(step: Step[S]) -> Iterable[str]:
                if not when(step):
                    return ()
                try:
                    asserts(step)
                except Broken as broken:
                    if _is_excused(step, {clauses[0], *broken.clauses}, breaks):
                        return ()
                    hint = "; a house rule that means this must amend the clause"
                    reason = broken.reason + hint * bool(step.before.setup.house_rules)
                    raise Broken(named([*broken.clauses, *clauses]), reason) from None
                return clauses

            self.stated.append(Invariant(checks))
            return self.stated[-1]

        return state
