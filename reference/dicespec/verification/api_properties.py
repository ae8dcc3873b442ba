"""What the five functions of any game must do, at any table.

``game`` is a game's module, or anything that has the same functions over the same states.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from attrs import fields

from dicespec.core.checks import readings, switches
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Game, State
from dicespec.engine.assertions import Invariant, expect, named, require
from dicespec.engine.parts.oracle import Judgement, Oracle
from dicespec.engine.parts.positions import Positions
from dicespec.engine.parts.properties import Properties
from dicespec.formats import Record, dumps, loads, parse_action, replay
from dicespec.formats.notation import Notation
from dicespec.formats.tables import written
from dicespec.games import game_named
from dicespec.verification.crashes import crash


def upheld(judgement: Judgement, what: object, call: Callable[[], object]) -> tuple[str, ...]:
    """Assert that a legal call is accepted, and any other refused by a clause that it breaks."""
    clauses = judgement.clauses
    try:
        call()
    except RuleViolation as refusal:
        if refusal.clause not in clauses or not judgement.faults:
            reason = f"{what} is legal, but was refused: {refusal.message}"
            require(judgement.faults, reason, *named([refusal.clause, *clauses]))
            reason = f"{what} was refused by {refusal.clause}, which it does not break"
            require(False, reason, *clauses)
        # With two faults, either rule would hide the loss of the other.
        return clauses if len(judgement.faults) == 1 else ()
    except Exception as error:
        raise crash(error, *clauses) from error
    require(not judgement.faults, f"{what} is illegal, but was accepted", *clauses)
    return clauses


@Invariant
def setups_follow_the_box(game: Game, record: Record) -> Iterable[str]:
    """A set-up is refused just when a clause forbids it, and otherwise opens as the box allows."""
    rules = game_named(record.game)
    judgement = Oracle.of(rules, record.variants).judge_setup(record)
    exercised = [*upheld(judgement, "the set-up", record.setup)]
    if judgement.faults:
        return exercised
    setup, known = record.setup(), switches(rules.Setup)
    for name, (default, clause) in Oracle.of(rules).defaults().items():
        got, wanted = getattr(setup, known[name].name), record.rulings.get(name, default)
        wanted = Notation.of(rules).setting(name, wanted)
        expect(f"the {name} switch", written(got), written(wanted), clause)
    # A component such as a deck has no other check; a named reading has to show in play.
    components = Oracle.at(setup).defaults().items()
    exercised += (clause for name, (_, clause) in components if not readings(known[name]))
    return exercised + Properties.at(setup).check_opening(record, game.start(setup))


@Invariant
def apply_accepts_exactly_the_legal_actions(
    game: Game, state: State, action: Action
) -> Iterable[str]:
    """An action is accepted if the clauses allow it, and otherwise refused by one it breaks."""
    judgement = Oracle.at(state.setup).judge(state, action)
    return upheld(judgement, f"'{action}'", partial(game.apply, state, action))


@Invariant
def the_listed_actions_are_the_legal_ones(game: Game, state: State) -> Iterable[str]:
    """The list of choices has each legal one once, and nothing else."""
    oracle, listed = Oracle.at(state.setup), Counter(game.legal_actions(state))
    judged = {action: oracle.judge(state, action) for action in (*oracle.choices(state), *listed)}
    # The plainest action that is wrongly listed says most about the cause.
    for action, judgement in sorted(judged.items(), key=lambda pair: len(pair[1].clauses)):
        wanted = int(not judgement.faults and state.expects == "choice")
        what = f"the number of times that '{action}' is listed"
        expect(what, listed[action], wanted, *judgement.clauses)
    return [clause for each in judged.values() if len(each.faults) < 2 for clause in each.clauses]


@Invariant
def apply_changes_nothing_it_is_given(game: Game, state: State, action: Action) -> Iterable[str]:
    """A state and an action are left as they were, and give the same result a second time."""
    clause, given = state.phase.clause, _fingerprint(state, action)
    after, events = game.apply(state, action)
    require(_fingerprint(state, action) == given, "apply changed what it was given", clause)
    again = game.apply(state, action)
    same = again[0] == after and list(again[1]) == list(events) and hash(again[0]) == hash(after)
    require(same, "the same action at the same table had another result", clause)
    require(after.setup == state.setup, "the action changed the set-up", clause)
    return [clause]


def _fingerprint(*things: Any) -> list[int]:
    # A whole object may have cached its hash, and would hide a change.
    return [hash(getattr(thing, part.name)) for thing in things for part in fields(type(thing))]


@Invariant
def actions_and_events_read_as_text(game: Game, state: State, action: Action) -> Iterable[str]:
    """An action reads back from its text, and every event is a sentence."""
    read, (_, events) = parse_action(game.NAME, str(action)), game.apply(state, action)
    expect(f"the reading of '{action}'", read, action, state.phase.clause)
    for event in events:
        sentence = str(event)
        holds = sentence[0].isupper() and sentence.endswith(".")
        require(holds, f"{sentence!r} is not a sentence", event.clause)
    return [state.phase.clause, *(event.clause for event in events)]


@Invariant
def any_table_can_be_saved_and_loaded(state: State) -> Iterable[str]:
    """A table that play can reach is accepted as a position, and loads back equal."""
    clause, text = state.phase.clause, dumps(state)
    return upheld(
        Judgement([], [clause]),
        "the table",
        lambda: require(loads(text) == state, "the table loads back changed", clause),
    )


@Invariant
def impossible_tables_are_refused(state: State) -> Iterable[str]:
    """A table with a bill, die or chip too many or out of place is refused by its clause."""
    exercised: list[str] = []
    for what, spoilt, clause in Positions.at(state.setup).impossible(state):
        load = partial(loads, dumps(spoilt))
        exercised += upheld(Judgement([(clause,)]), f"this table with {what}", load)
    return exercised


@Invariant
def examples_replay_as_written(record: Record, *clauses: str) -> Iterable[str]:
    """Each example in the spec, and each directed case, comes to what it says."""
    verdict = replay(record)
    refusal = verdict.foul and f"action {verdict.foul.number} was refused: {verdict.foul.message}"
    require(verdict.ok, "; ".join(map(str, verdict.differences)) or str(refusal), *clauses)
    return clauses
