"""The directed cases and the rulebooks' examples are well formed, and show their clauses."""

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.core.catalogue import clauses
from dicespec.core.checks import readings, switches
from dicespec.formats import Record, parse_action, parse_record, replay
from dicespec.formats.records import steps_of
from dicespec.games import GAMES
from dicespec.las_vegas.events import Reshuffled
from dicespec.scenarios import cases, payout_cases, read_case
from dicespec.verification import invariants
from dicespec.verification.invariants import Transition, check
from tests.playing import unusable

CASES = [case for game in GAMES for case in cases(game)]
SCRIPTED = [case for case in CASES if "/example-" not in case.name]
# What a program can play if it takes no position, no `first` and no switches.
PLAIN = [case for case in SCRIPTED if case.from_opening and not case.record.rulings]
ONLY_BY_OPTION = {"ricochet.setup.first", "ricochet.setup.lane-shape"}


def shown_by(record, point=1):
    """Ask the invariants, which restate the rules, which clauses decide a record from a point."""
    game, verdict = GAMES[record.game], replay(record)
    shown = invariants.setups_follow_the_box(game, record)
    if verdict.state is None:
        return shown | {verdict.foul.clause}
    actions = [step.action for step in (*verdict.steps, verdict.foul) if step]
    for step in list(steps_of(evolve(record, actions=actions)))[point - 1 :] if point else ():
        shown |= invariants.apply_accepts_exactly_the_legal_actions(game, step.before, step.action)
        if not step.refusal:
            shown |= check(Transition(step.before, step.action, step.after, step.events))
    if "legal" in record.expect:
        shown |= invariants.the_listed_actions_are_the_legal_ones(game, verdict.state)
    return shown


def test_each_case_expects_something_and_each_payout_lists_its_bills_largest_first():
    assert [case.name for case in CASES if not case.record.expect] == []
    for case in payout_cases():
        assert list(case.bills) == sorted(case.bills, reverse=True), case.name


def test_each_case_is_in_the_exact_forms_and_can_be_saved():
    for game, text in {(c.record.game, text) for c in CASES for text in c.record.actions}:
        assert str(parse_action(game, text)) == text
    assert [c.name for c in CASES if parse_record(c.record.text()) != c.record] == []


def test_names_are_unique_and_clauses_exist():
    everything = [*CASES, *payout_cases()]
    assert len({case.name for case in everything}) == len(everything)
    for case in everything:
        assert 1 <= len(set(case.clauses)) == len(case.clauses) <= 3, case.name
        assert set(case.clauses) <= clauses().keys(), case.name


def test_no_expectation_is_met_before_the_point():
    for case in SCRIPTED:
        assert (case.point == 0) == (not case.record.actions), case.name
        if case.point:
            lead_in = evolve(case.record, actions=case.record.actions[: case.point - 1])
            assert not replay(lead_in).ok, case.name


@pytest.mark.parametrize("clause", clauses())
def test_a_case_from_the_opening_with_the_default_switches_shows_the_clause(clause):
    # Not every case does: some stand just outside a clause, to show where it stops.
    pool = SCRIPTED if clause in ONLY_BY_OPTION else PLAIN
    assert any(clause in shown_by(c.record, c.point) for c in pool if clause in c.clauses)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_switch_value_decides_a_case_of_its_clause(game):
    for switch, field in switches(game.Setup).items():
        own = {clause.id for clause in clauses().values() if clause.switch == switch}
        decided = [
            case.record.rulings[switch]
            for case in SCRIPTED
            if case.from_opening and switch in case.record.rulings and own & set(case.clauses)
            if not replay(evolve(case.record, rulings={})).ok
        ]
        assert decided, switch
        assert all(value in decided for value in readings(field)[1:]), switch


def test_one_shuffled_list_can_make_the_deals_of_any_case():
    for case in SCRIPTED:
        reshuffled = False
        for step in steps_of(case.record) if case.point else ():
            if reshuffled and isinstance(step.action, las_vegas.Deal):
                assert len(set(step.before.deck)) == 1, case.name
            reshuffled |= any(isinstance(event, Reshuffled) for event in step.events)


@pytest.mark.parametrize("clause", clauses().values(), ids=clauses())
def test_a_clause_has_examples_that_come_out_as_written_and_show_it_and_are_cases(clause):
    records = [parse_record(example) for example in clause.examples]
    assert records
    for record in records:
        verdict = replay(record)
        assert record.expect
        assert verdict.ok, verdict.differences or verdict.foul
        assert clause.id in shown_by(record)
    possible = [record for record in records if not record.position or replay(record).state]
    assert sum("/example-" in c.name and c.clauses == (clause.id,) for c in CASES) == len(possible)


def test_an_example_does_not_show_its_neighbour():
    record = parse_record(clauses()["vegas.payout.runners-up"].examples[0])
    assert "vegas.payout.ties" not in shown_by(record)


@pytest.mark.parametrize("clause", [c for c in clauses().values() if c.switch], ids=lambda c: c.id)
def test_the_examples_of_a_switch_tell_its_values_apart(clause):
    records = [parse_record(example) for example in clause.examples]
    switch = switches(GAMES[records[0].game].Setup)[clause.switch]
    for other in ({clause.switch: value} for value in readings(switch)[1:]):
        has_its_own = any(record.rulings == other for record in records[1:])
        assert has_its_own or not replay(evolve(records[0], rulings=other)).ok
    setting = [record for record in records if clause.switch in record.rulings]
    assert setting or not isinstance(switch.default, int)
    assert not any(replay(evolve(record, rulings={})).ok for record in setting)


def test_a_game_is_given_by_module_or_by_name():
    assert cases(las_vegas) == cases("Las Vegas")
    assert "did you mean 'ricochet'" in unusable(cases, "ricoshet")


def test_a_case_with_an_unknown_key_is_refused():
    with pytest.raises(TypeError, match="leadin"):
        read_case("a", {"clauses": ["x"], "leadin": "56"}, Record(game="ricochet", players=2))
