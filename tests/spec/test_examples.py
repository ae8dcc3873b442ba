"""Every example in the rulebooks comes out as written, and shows the clause that it is under."""

import pytest
from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.checks import readings, switches
from dicespec.formats import parse_action, parse_record, replay
from dicespec.games import game_named
from dicespec.verification import invariants
from dicespec.verification.invariants import Transition, check

EXAMPLES = [
    pytest.param(clause, parse_record(example), id=clause.id)
    for clause in clauses().values()
    for example in clause.examples
]


def shown_by(record):
    """Ask the invariants which clauses decide a record: its set-up, its moves and its refusal."""
    game, verdict = game_named(record.game), replay(record)
    shown = invariants.setups_follow_the_box(game, record)
    if verdict.state is None:
        return shown | {verdict.foul.clause}
    state = record.start()
    for step in verdict.steps:
        shown |= invariants.apply_accepts_exactly_the_legal_actions(game, state, step.action)
        transition = Transition(state, step.action, *game.apply(state, step.action))
        shown |= check(transition)
        state = transition.after
    if verdict.foul:
        refused = parse_action(game, record.actions[-1])
        shown |= invariants.apply_accepts_exactly_the_legal_actions(game, state, refused)
    if "legal" in record.expect:
        shown |= invariants.the_listed_actions_are_the_legal_ones(game, state)
    return shown


def test_every_clause_has_an_example_which_does_not_show_its_neighbour():
    assert [clause.id for clause in clauses().values() if not clause.examples] == []
    record = parse_record(clauses()["vegas.payout.runners-up"].examples[0])
    assert "vegas.payout.ties" not in shown_by(record)


@pytest.mark.parametrize(("clause", "record"), EXAMPLES)
def test_an_example_comes_out_as_written_and_shows_its_clause(clause, record):
    verdict = replay(record)
    assert record.expect
    assert verdict.ok, verdict.differences or verdict.foul
    assert clause.id in shown_by(record)


def test_the_example_of_a_switch_comes_out_differently_under_its_other_reading():
    tried = 0
    for clause in filter(lambda clause: clause.switch, clauses().values()):
        record, *later = map(parse_record, clause.examples)
        for other in readings(switches(game_named(record.game).Setup)[clause.switch])[1:]:
            has_its_own = any(each.rulings == {clause.switch: other} for each in later)
            assert has_its_own or not replay(evolve(record, rulings={clause.switch: other})).ok
            tried += 1
    assert tried


def test_an_example_that_sets_its_switch_needs_it_and_every_number_has_one():
    for clause in filter(lambda clause: clause.switch, clauses().values()):
        records = [parse_record(example) for example in clause.examples]
        setting = [record for record in records if clause.switch in record.rulings]
        default = switches(game_named(records[0].game).Setup)[clause.switch].default
        assert setting or not isinstance(default, int), clause.id
        assert not any(replay(evolve(record, rulings={})).ok for record in setting), clause.id
