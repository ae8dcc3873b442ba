"""Put the cases of a proof to the rules, and hold every answer to the kit's model and oracle."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any, TypeVar

from attrs import define, evolve, field, fields

from dicespec.core.game import Action, Event, State
from dicespec.engine.assertions import Broken, expect
from dicespec.engine.parts.model import due
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.proofs import Case, Proofs
from dicespec.engine.parts.properties import Properties
from dicespec.engine.step import Step, attempt
from dicespec.engine.watchdog import Stalled, watched
from dicespec.formats import Record, position
from dicespec.games import game_named
from dicespec.sampling.games import illegal_actions
from dicespec.verification import api_properties as api
from dicespec.verification import chance_properties as chance
from dicespec.verification.crashes import crash

S = TypeVar("S", bound=State)

#: No case examines a table with more outcomes than twelve like dice have.
_MOST_OUTCOMES = 6_188


@define
class Outcome:
    """What came of some cases. A kind of step is a type of phase and a type of action."""

    cases: int = 0
    #: The steps at which the pieces were counted.
    counted: int = 0
    clauses: set[str] = field(factory=set)
    played: set[tuple[type, type]] = field(factory=set)
    offered: set[tuple[type, type]] = field(factory=set)
    reached: set[type] = field(factory=set)
    found: dict[Any, Any] = field(factory=dict)
    broken: Broken | None = None
    counterexample: Record | None = None

    def add(self, other: "Outcome") -> None:
        """Take in what came of further cases."""
        self.cases += other.cases
        self.counted += other.counted
        self.clauses |= other.clauses
        self.played |= other.played
        self.offered |= other.offered
        self.reached |= other.reached
        self.found |= other.found
        self.broken, self.counterexample = other.broken, other.counterexample


def run(game: str, cases: Iterable[Case]) -> Outcome:
    """Check cases until one fails. A crash fails it, as does a rule that does not return."""
    checker = Checker(game)
    outcome = checker.outcome
    try:
        with watched():
            for case in cases:
                outcome.found |= case(checker) or {}
    except (Exception, Stalled) as error:
        outcome.broken = crash(error)
        with suppress(Exception):  # The rules may be too broken to write the table down.
            outcome.counterexample = checker.record()
    return outcome


class Checker:
    """Does what ``engine.parts.proofs.Checker`` describes, and keeps count."""

    def __init__(self, game: str) -> None:
        self.game, self.outcome = game_named(game), Outcome()
        self.kit = Proofs.of(self.game, ())
        #: What was last put to the rules, for a counterexample.
        self.last: Record | State | Step[Any] | None = None
        self.events: Sequence[Event] = ()

    def open(self, record: Record) -> None:
        """Compare a set-up's refusal, or else its opening table, with the oracle's."""
        self.last = record
        self.outcome.cases += 1
        self.outcome.clauses |= api.setups_follow_the_box(self.game, record)

    def examine(self, table: State) -> Sequence[Action]:
        """Compare the choices, odds and refusals with the oracle's, and list what can happen."""
        self.last, game, clauses = table, self.game, self.outcome.clauses
        chance.a_live_game_has_something_to_do(game, table)
        if not table.is_over:
            expect("the winners so far", table.winners, ())
        clauses |= api.the_listed_actions_are_the_legal_ones(game, table)
        clauses |= chance.chance_outcomes_sum_to_one(game, table, _MOST_OUTCOMES)
        for action in illegal_actions(table):
            self.last = Step(table, action, table)
            self.outcome.cases += 1
            clauses |= api.apply_accepts_exactly_the_legal_actions(game, table, action)
        actions = [*game.legal_actions(table), *(each for each, _ in game.chance_outcomes(table))]
        self.outcome.offered.update((type(table.phase), type(action)) for action in actions)
        return actions

    def choices(self, table: State, stated: Set[Action]) -> Sequence[Action]:
        """Return the choices, which must be these."""
        self.last = table
        listed = self.game.legal_actions(table)
        if len(listed) != len(stated) or stated != set(listed):
            self.examine(table)  # It names the clause.
            expect("the choices", sorted(map(str, listed)), sorted(map(str, stated)))
        return listed

    def play(self, table: S, action: Action) -> S:
        """Apply a legal action, and compare the whole next table and the events with the model."""
        outcome = self.outcome
        outcome.cases += 1
        self.last = Step(table, action, table)
        self.last = step = attempt(table, action)
        after, model, self.events = step.after, due(step), step.events or ()
        told = [event.clause for event in self.events]
        if after != model.table() or (told != model.told and sorted(told) != sorted(model.told)):
            _explain(step)
        for invariant in self.kit.conserved:
            invariant(step)
        outcome.counted += 1
        if not after.is_over:
            outcome.reached.add(type(after.phase))
        else:
            for invariant in self.kit.final:
                invariant(step)
        outcome.played.add((type(table.phase), type(action)))
        if not outcome.clauses.issuperset(model.cited):
            outcome.clauses.update(model.at_work)
        return after

    def play_to(self, table: S, action: Action, wanted: S, told: list[str]) -> S:
        """Play an action whose table and sorted event clauses the model has stated in advance."""
        try:
            after, events = self.game.apply(table, action)
        except BaseException:
            self.last = Step(table, action, table)
            raise
        if after == wanted and sorted([event.clause for event in events]) == told:
            self.outcome.cases += 1
            return wanted
        return self.play(table, action)

    def record(self) -> Record | None:
        """Write down the last case, with what the clauses expect of it."""
        last = self.last
        if isinstance(last, State):
            oracle = Oracle.at(last.setup)
            legal = [str(a) for a in oracle.choices(last) if not oracle.judge(last, a).faults]
            return evolve(Record.of(last, []), expect={"legal": legal} if legal else {})
        if isinstance(last, Step):
            return evolve(Record.of(last.before, [last.action]), expect=_expected(last))
        return last


def _explain(step: Step[Any]) -> None:
    """Raise for a step that differs from the model's, in an invariant's words if one breaks."""
    model = due(step)
    if refusal := step.refusal:
        raise Broken((refusal.clause,), f"it is legal, but was refused: {refusal.message}")
    for invariant in Properties.at(step.before.setup).invariants():
        invariant(step)
    wanted = model.table()
    for name in (each.name for each in fields(type(wanted))):
        expect(f"the {name}", getattr(step.after, name), getattr(wanted, name), *model.at_work)
    raise Broken(tuple(model.at_work), "the step is not the one that the clauses state")


def _expected(step: Step[Any]) -> Mapping[str, Any]:
    judgement = Oracle.at(step.before.setup).judge(step.before, step.action)
    if judgement.faults:
        return {"refused": judgement.clauses[0]}
    got = position(step.after)
    return {key: value for key, value in position(due(step).table()).items() if value != got[key]}
