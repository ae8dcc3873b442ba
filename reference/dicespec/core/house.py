"""House rules: a user's own answers to the questions that the rules mark as points.

A point is an ordinary function of the rules, under ``@point``. With no house rule it is simply
called. Otherwise each rule that replaces it is asked in turn, and ``played`` tells which of them
changed the step. ``allows`` and ``winners`` are asked here, for both games.
"""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial, wraps
from traceback import extract_stack, extract_tb
from types import ModuleType
from typing import Any, Self, TypeVar, cast

from attrs import evolve, frozen

from dicespec.core.checks import listed, one_of, shown, unknown, whole, wrong_type
from dicespec.core.errors import BadHouseRule, InputError, RuleViolation, Stalled
from dicespec.core.game import Action, Event, Events, Game, Setup, State, Who
from dicespec.core.wording import joined

F = TypeVar("F", bound=Callable[..., object])
S = TypeVar("S", bound=State)
A = TypeVar("A", bound=Action)

Accept = Callable[[Any, Any], object]
"""Takes a table and a rule's answer, and refuses it or returns it in the rules' own form."""


class HouseClause(str):
    """The id of a house rule's clause. No rulebook has it, so it brings its ``rule`` along."""

    rule: "HouseRule"

    def __reduce__(self) -> tuple[object, ...]:
        return str, (str(self),)


class HouseRule(str):
    """A change to one game: ``HouseRule(las_vegas, "richest-starts", "The richest opens.")``.

    A rule is also its name, so it goes wherever variants are listed. ``amends`` holds the ids of
    the clauses that it contradicts, whose claims are then not held against it.
    """

    def __new__(cls, game: Game, name: str, text: str, amends: Iterable[str] = ()) -> Self:
        """Refuse a name that could not be a clause's id."""
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
            raise wrong_type(name, "a house rule's name", "lower-case words joined by hyphens")
        return super().__new__(cls, name)

    def __init__(self, game: Game, name: str, text: str, amends: Iterable[str] = ()) -> None:
        from dicespec.core.catalogue import clauses  # noqa: PLC0415 (a plain game reads no spec)

        self.name = name
        self.replacements: dict[str, Callable[..., object]] = {}
        self.claims: list[Callable[[Any], object]] = []
        caller = extract_stack(limit=2)[0]
        self.file, self._line = caller.filename, caller.lineno
        self._source: tuple[str, bytes] | None = None
        with self.blamed("cannot be made:"):
            if not (isinstance(game, ModuleType) and hasattr(game, "POINTS")):
                raise wrong_type(game, "its game", "dicespec.las_vegas or dicespec.ricochet")
            if name in game.VARIANTS:
                raise InputError("a built-in variant has that name")
            if not isinstance(text, str) or not text.strip() or not text.isprintable():
                raise wrong_type(text, "its text", "a sentence or a few, on one line")
            own = [each.id for each in clauses().values() if each.book in game.BOOKS]
            self.game, self.text, self._points = game.NAME, text.strip(), dict(game.POINTS)
            self.amends = tuple(one_of(each, own, "clause") for each in listed(amends, "amends"))

    def replaces(self, point: str) -> Callable[[F], F]:
        """Decorate the function that answers a point. It takes ``usual``, then the point's own."""
        with self.blamed("cannot be made:"):
            if one_of(point, self._points, "point") in self.replacements:
                raise InputError(f"it replaces {point} twice")

        def register(replacement: F) -> F:
            self.replacements[point] = replacement
            return replacement

        return register

    def claim(self, holds: F) -> F:
        """Decorate a function that asserts something of every step, for ``verify`` to check."""
        self.claims.append(holds)
        return holds

    @property
    def clause(self) -> str:
        """The id by which it is cited: ``house.NAME``."""
        clause = HouseClause(f"house.{self.name}")
        clause.rule = self
        return clause

    @property
    def bears_on(self) -> set[str]:
        """The clauses that it amends, and those that the points which it replaces carry out."""
        return {*self.amends}.union(*(self._points[point] for point in self.replacements))

    def fault(self, what: str, function: object = None, line: int | None = None) -> BadHouseRule:
        """Make the error for a fault in one of the rule's functions, or else in the whole of it."""
        code = getattr(function, "__code__", None)
        file, first = (code.co_filename, code.co_firstlineno) if code else (self.file, self._line)
        return BadHouseRule(f"{file}, line {line or first}: the house rule {self} {what}")

    @contextmanager
    def blamed(self, what: str, function: object = None) -> Iterator[None]:
        """Put any error down to this rule, at the last line of its own file that was reached."""
        try:
            yield
        except BadHouseRule:
            raise
        except (Exception, SystemExit, Stalled) as error:
            if isinstance(error, SystemExit) and type(error) is not SystemExit:  # A signal came.
                raise
            stack = [*(() if function else extract_stack()), *extract_tb(error.__traceback__)]
            lines = [None, *(frame.lineno for frame in stack if frame.filename == self.file)]
            raise self.fault(f"{what} {_told(error)}", function, lines[-1]) from error

    def __eq__(self, other: object) -> bool:
        # Two rules of one name may differ, and so do their games.
        return vars(self) == vars(other) if isinstance(other, HouseRule) else self.name == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process cannot import a file that was loaded by its path.
        if self._source:
            return _rule_in, (*self._source, self.name)
        for function in (*self.replacements.values(), *self.claims):
            if "<" in getattr(function, "__qualname__", ""):
                advice = "define its functions at the top level of a module"
                raise self.fault(f"cannot be sent to another process; {advice}", function)
        return str.__new__, (HouseRule, self.name), vars(self)

    def __repr__(self) -> str:
        return f"<house rule {self.name}>"


def _told(error: BaseException) -> str:
    in_words = isinstance(error, InputError | Stalled)
    return str(error) if in_words else f"{type(error).__name__}: {error}"


def variants_of(game: str, given: Iterable[str], built_in: Iterable[str]) -> tuple[str, ...]:
    """Put a set-up's built-in variants in their own order, and its house rules after them."""
    rules, known = house_rules(names := listed(given, "variants")), [*built_in]
    for name in (name for name in names if name not in rules):
        built_in_variant(name, known)
    for rule in rules:
        if rule.game != game:
            raise rule.fault(f"is for {rule.game}, not {game}")
        if [each.name for each in rules].count(rule.name) > 1:
            raise rule.fault("has the same name as another")
    return (*(name for name in known if name in names), *rules)


def built_in_variant(name: object, known: Collection[str]) -> str:
    """Accept a variant's name. Any other may be that of a house rule which was not given."""
    if not isinstance(name, str):
        raise wrong_type(name, "the variant", "a name, or a HouseRule")
    if name not in known:
        how = "give its file with --variant FILE.py, or in Python the rule itself"
        raise InputError(f"{unknown(name, known, 'variant')} (for a house rule, {how})")
    return name


def house_rules(variants: Iterable[object]) -> tuple[HouseRule, ...]:
    """Pick the house rules out of a list of variants."""
    return tuple(dict.fromkeys(each for each in variants if isinstance(each, HouseRule)))


def spoken_for(ids: Iterable[str], rules: Sequence[HouseRule]) -> list[str]:
    """Put each house rule's clause in the place of those that it bears on."""
    own = {clause: rule.clause for rule in rules for clause in rule.bears_on}
    return [*dict.fromkeys(own.get(clause, clause) for clause in ids)]


@contextmanager
def unless_amended(setup: Setup, *others: str) -> Iterator[None]:
    """Let a position break a clause, if a house rule bears on it or on one of these others."""
    try:
        yield
    except RuleViolation as violation:
        if not any(rule.bears_on & {violation.clause, *others} for rule in setup.house_rules):
            raise


# Asking the rules

#: The rules that have changed the step in hand.
_changing: ContextVar[list[HouseRule] | None] = ContextVar("changing", default=None)
#: Inside ``allows``, every choice is allowed, so that a rule can look at the others or ahead.
_allowing = ContextVar("allowing", default=False)


def point(accept: Accept, name: str = "") -> Callable[[F], F]:
    """Mark a function of a table as one that a house rule may replace, under its own name."""

    def mark(usual: F) -> F:
        @wraps(usual)
        def asked(state: State, *more: object) -> object:
            answer: Callable[..., object] = usual
            for rule in state.setup.house_rules:
                answer = partial(_answer, rule, name or usual.__name__, accept, answer)
            return answer(state, *more)

        return cast(F, asked)

    return mark


def answerer(asked: F, state: State) -> F:
    """Give the function that answers a point at a table, to a loop that asks it again and again."""
    return asked if state.setup.house_rules else getattr(asked, "__wrapped__", asked)


def replacing(rules: Iterable[HouseRule], name: str) -> list[HouseRule]:
    """Pick the rules that replace a point, in order."""
    return [rule for rule in rules if name in rule.replacements]


def fault_at(state: State, name: str, what: str) -> BadHouseRule:
    """Blame the rule that has the last word at a point, for answers that leave no way on."""
    rule = replacing(state.setup.house_rules, name)[-1]
    return rule.fault(what, rule.replacements[name])


def _answer(
    rule: HouseRule, name: str, accept: Accept, usual: Callable[..., object], *given: Any
) -> object:
    if not (replacement := rule.replacements.get(name)):
        return usual(*given)
    with rule.blamed(f"failed in {name}:", replacement):
        answer = replacement(usual, *given)
    with rule.blamed(f"gave a bad answer to {name}:", replacement):
        answer = accept(given[0], answer)
    if (changing := _changing.get()) is not None and answer != usual(*given):
        changing.append(rule)
    return answer


@contextmanager
def setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    """Give a context variable a value for a while."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def yes_or_no(_state: State, answer: object) -> bool:
    """Accept ``True`` or ``False``. ``None`` is most likely a missing ``return``."""
    if not isinstance(answer, bool):
        raise wrong_type(answer, "it", "True or False")
    return answer


def a_seat(state: State, answer: object) -> int:
    """Accept a seat at this table."""
    return whole(answer, "a seat", 0, state.setup.players - 1)


def _some_seats(state: State, answer: object) -> tuple[int, ...]:
    seats = {a_seat(state, seat) for seat in listed(answer, "the winners")}
    if not seats and state.setup.players > 1:  # A player alone may lose to the rivals.
        raise InputError("somebody must win")
    return tuple(sorted(seats))


def forbidding(state: State, choice: Action) -> HouseRule | None:
    """Find the first rule that takes away a choice which the rulebook offers."""
    if _allowing.get() or state.expects != "choice":
        return None
    with setting(_allowing, True), setting(_changing, None):
        for rule in state.setup.house_rules:
            if not _answer(rule, "allows", yes_or_no, lambda *_: True, state, choice):
                return rule
    return None


def allowed(state: State, choices: Sequence[A]) -> tuple[A, ...]:
    """Keep the choices that no rule takes away. There must be one."""
    against = {choice: forbidding(state, choice) for choice in choices}
    if choices and all(against.values()):
        rule = cast(HouseRule, against[choices[-1]])
        what = f"leaves no legal choice, out of {joined(repr(str(each)) for each in choices[:6])}"
        raise rule.fault(what, rule.replacements["allows"])
    return tuple(choice for choice in choices if not against[choice])


@point(_some_seats)
def winners(state: State) -> tuple[int, ...]:
    """The winners are those of the rulebook's ending."""
    return state.winners


def declared(state: S) -> S:
    """Give a final table the winners that its house rules name."""
    table: Any = state
    if state.is_over and (seats := winners(state)) != state.winners:
        return cast(S, evolve(table, phase=evolve(table.phase, leaders=seats)))
    return state


@frozen
class Amended(Event):
    """A house rule has changed this step. It may have named the ``winners``."""

    rule: HouseRule
    winners: tuple[int, ...] | None = None

    @property
    def clause(self) -> str:  # type: ignore[override]  # noqa: D102
        return self.rule.clause

    def _words(self, who: Who) -> str:
        if self.winners is None:
            return f"House rule {self.rule}: {self.rule.text.removesuffix('.')}"
        return (
            f"By a house rule, the game is won by {joined([*map(who, self.winners)] or ['nobody'])}"
        )


def played(apply: Callable[[S, A], tuple[S, Events]], state: S, action: A) -> tuple[S, Events]:
    """Play an action under house rules, with an event for each rule that changes the step."""
    changing: list[HouseRule] = []
    with setting(_changing, changing):
        usual, events = apply(state, action)
        if rule := forbidding(state, action):
            raise RuleViolation(rule.clause, f"the house rule {rule} does not allow '{action}'")
        after = declared(usual)
    told = tuple(map(Amended, dict.fromkeys(changing)))
    if after is usual:
        return after, events + told
    return after, (*events[:-1], *told, Amended(changing[-1], after.winners))


# A user's file


def load_house_rules(path: str | os.PathLike[str]) -> tuple[HouseRule, ...]:
    """Run a Python file, and return the house rules at its top level, in order."""
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib would slow the import of a game)
        return _rules_in(str(path), file.read())


@cache
def _rules_in(path: str, source: bytes) -> tuple[HouseRule, ...]:
    # An import would leave compiled files beside the user's, and could run a stale one.
    module = sys.modules[f"<{path}>"] = ModuleType(f"<{path}>")
    module.__file__ = path
    sys.path.append(os.path.dirname(os.path.realpath(path)))  # noqa: PTH120
    try:
        exec(compile(source, path, "exec"), vars(module))
    except BadHouseRule:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path
        ]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        raise BadHouseRule(f"{path}, line {line}: no house rule loads: {_told(error)}") from error
    if not (rules := house_rules(vars(module).values())):
        raise BadHouseRule(f"{shown(path)} has no HouseRule at its top level")
    for rule in rules:
        rule._source = path, source
    return rules


def _rule_in(path: str, source: bytes, name: str) -> HouseRule:
    return next(rule for rule in _rules_in(path, source) if rule == name)
