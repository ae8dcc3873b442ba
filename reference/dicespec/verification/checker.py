"""Put the cases of a proof to the rules, and hold every answer to the kit's model and oracle."""

from collections import Counter
from collections.abc import Sequence, Set
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from attrs import evolve

from dicespec.core.errors import Stalled
from dicespec.core.game import Action, Event, State
from dicespec.engine.assertions import Broken, expect
from dicespec.engine.proofs import Case
from dicespec.engine.step import attempt
from dicespec.formats import Record, position
from dicespec.games import game_named
from dicespec.kits import kit_of
from dicespec.sampling.games import probes
from dicespec.sampling.tally import Tally
from dicespec.verification import invariants
from dicespec.verification.crashes import crash, watched

S = TypeVar("S", bound=State)

#: No case examines a table with more outcomes than twelve like dice have.
_MOST_OUTCOMES = 6_188


class Run(NamedTuple):
    """What came of some of a check's cases: their count, what they returned, and any failure."""

    check: str
    size: int
    tally: Tally
    found: dict[Any, Any]
    counterexample: Record | None


def run(game: str, check: str, cases: Sequence[Case]) -> Run:
    """Check cases until one fails. A crash fails it, as does a rule that does not return."""
    checker, tally, found, record = Checker(game), Tally(), dict[Any, Any](), None
    try:
        with watched():
            for case in cases:
                found |= case(checker) or {}
    except (Exception, Stalled) as error:
        tally.fail(check, crash(error))
        with suppress(Exception):  # The rules may be too broken to write the table down.
            record = checker.record()
    tally.count(check, checker.clauses)
    tally.cases[check], tally.played = checker.cases, checker.played
    return Run(check, len(cases), tally, found, record)


def opens(record: Record, checker: Any) -> None:
    """The case of a set-up: its refusal, or else its opening table, must be the oracle's."""
    checker.last = record
    checker.cases += 1
    checker.clauses |= invariants.setups_follow_the_box(checker.game, record)


class Checker:
    """Does what ``engine.proofs.Checker`` describes, and keeps count."""

    def __init__(self, game: str) -> None:
        self.game, self.kit = game_named(game), kit_of(game_named(game))
        self.cases, self.clauses = 0, set[str]()
        #: The steps that were played in full, in each phase and of each kind, such as "Place when
        #: Choosing". One that came up and was never played has a count of 0.
        self.played: Counter[str] = Counter()
        #: What was last put to the rules, for a counterexample.
        self.last: Record | State | tuple[State, Action] | None = None
        self.events: Sequence[Event] = ()

    def examine(self, table: State) -> Sequence[Action]:
        """Compare the choices, odds and refusals with the oracle's, and list what can happen."""
        self.last, game, clauses = table, self.game, self.clauses
        invariants.a_live_game_has_something_to_do(game, table)
        if not table.is_over:
            expect("the winners so far", table.winners, ())
        clauses |= invariants.the_listed_actions_are_the_legal_ones(game, table)
        clauses |= invariants.chance_outcomes_sum_to_one(game, table, _MOST_OUTCOMES)
        actions = [*game.legal_actions(table), *(each for each, _ in game.chance_outcomes(table))]
        for action in probes(table):
            if action in actions or self.kit.positions.is_foreign(table.setup, action):
                continue
            self.last = table, action
            self.cases += 1
            judgement = self.kit.oracle.judge(table, action)
            clauses.update(invariants.upheld(judgement, "it", partial(game.apply, table, action)))
        self.played.update({_kind(table, action): 0 for action in actions})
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
        self.cases += 1
        self.last = table, action
        step = attempt(table, action)
        if refusal := step.refusal:
            raise Broken((refusal.clause,), f"it is legal, but was refused: {refusal.message}")
        self.events = step.events or ()
        self.clauses |= invariants.agrees_with_the_model(step)
        for holds in self.kit.proofs.claims:
            holds(step)
        if not self.played[kind := _kind(table, action)]:  # A counterexample is given as text.
            invariants.actions_and_events_read_as_text(self.game, table, action)
        self.played[kind] += 1
        self.played[type(table.phase).__name__] += 1
        if not step.after.is_over:
            self.played[type(step.after.phase).__name__] += 0
        return step.after

    def play_to(self, table: State, action: Action, wanted: State, told: list[str]) -> None:
        """Play an action whose table and sorted event clauses the model has stated in advance."""
        self.cases += 1
        self.last = table, action
        after, events = self.game.apply(table, action)
        if not (after == wanted and sorted([event.clause for event in events]) == told):
            expect("the shortcut's board", wanted, self.play(table, action))

    def record(self) -> Record | None:
        """Write down the last case, with what the clauses expect of it."""
        last, oracle = self.last, self.kit.oracle
        if isinstance(last, State):
            legal = [str(a) for a in oracle.choices(last) if not oracle.judge(last, a).faults]
            return evolve(Record.of(last, []), expect={"legal": legal} if legal else {})
        if not isinstance(last, tuple):
            return last
        (table, action), got = last, position(last[0])
        record = Record.of(table, [action])
        if (judgement := oracle.judge(table, action)).faults:
            return evolve(record, expect={"refused": judgement.clauses[0]})
        with suppress(Exception, Stalled), watched():
            got = position(attempt(table, action).after)
        due = position(oracle.model(table, action).table())
        return evolve(record, expect={key: due[key] for key in due if due[key] != got[key]})


def _kind(table: State, action: Action) -> str:
    return f"{type(action).__name__} when {type(table.phase).__name__}"
