"""The strategies draw what they promise."""

import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from dicespec import las_vegas, ricochet
from dicespec.formats import dumps, loads, parse_record, replay
from dicespec.games import GAMES, game_of
from dicespec.verification import strategies
from tests.playing import unusable, violation
from tests.rows import for_each

# Every health check applies, but the one that times the machine.
PATIENT = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
QUICK = settings(PATIENT, max_examples=60, derandomize=True, database=None)
VEGAS, RICOCHET = strategies.setups(las_vegas), strategies.setups(ricochet)


def drawn(strategy, count=60):
    examples = []

    @settings(QUICK, max_examples=count)
    @given(strategy)
    def collect(example):
        examples.append(example)

    collect()
    return examples


def events_within_one_choice(state):
    game = game_of(state.setup)
    return [event for each in game.legal_actions(state) for event in game.apply(state, each)[1]]


def test_setups_cover_every_count_variant_and_switch():
    vegas, boards = drawn(VEGAS, 200), drawn(RICOCHET, 100)
    assert {setup.players for setup in vegas} == set(range(1, 9))
    assert {name for setup in vegas for name in setup.variants} == set(las_vegas.VARIANTS)
    assert len({(setup.tie_break, setup.spare_white) for setup in vegas}) == 4
    assert {setup.players for setup in boards} == {2, 3, 4}
    assert len({(setup.refill, setup.passing) for setup in boards}) == 4
    assert len({setup.lane for setup in boards}) > 3


def test_what_is_named_stays_fixed_and_is_seated_where_it_can_be_played():
    for setup in drawn(strategies.setups("Las Vegas", 3, ["phantom"], {"tie_break": "shared"}), 20):
        assert (setup.players, setup.variants, setup.tie_break) == (3, ("phantom",), "shared")
    large = strategies.setups("las-vegas", variants=["extra-dice", "kickers"], rulings={"dice": 1})
    assert {setup.players for setup in drawn(large, 10)} <= {6, 7}


def test_choices_that_nobody_can_play_are_refused_at_once():
    said = violation(strategies.setups, las_vegas, variants=["solitaire", "kickers"])
    assert "boulevard.solitaire.combinations" in said
    assert "las-vegas" in unusable(drawn, strategies.empty_decks(RICOCHET))


@for_each(
    "edge, setups, clause",
    (strategies.multiway_ties, VEGAS, "vegas.payout.ties"),
    (strategies.empty_decks, VEGAS, "vegas.deal.reshuffle"),
    (strategies.level_finishes, VEGAS, "vegas.end.most-bills"),
    (strategies.level_finishes, VEGAS, "vegas.end.shared"),
    (strategies.void_matches, RICOCHET, "ricochet.match.void"),
    (strategies.last_greens, RICOCHET, "ricochet.end.shared"),
)
def test_an_edge_position_is_often_one_choice_from_its_clause(edge, setups, clause):
    states = drawn(edge(setups))
    hits = [any(e.clause == clause for e in events_within_one_choice(state)) for state in states]
    assert sum(hits) >= 5
    assert all(loads(dumps(state)) == state for state in states)


def test_ties_go_beyond_two_colours():
    states = drawn(strategies.multiway_ties(strategies.setups(las_vegas, 5, ())))
    events = [event for state in states for event in events_within_one_choice(state)]
    assert {len(e.colours) for e in events if e.clause == "vegas.payout.ties"} == {2, 3, 4, 5}


def test_everyone_is_broke():
    for state in drawn(strategies.everyone_broke(RICOCHET)):
        assert not any(section.chips or section.reserve for section in state.sections)


@pytest.mark.parametrize("game", GAMES.values())
def test_the_standard_game_varies_only_in_its_players(game):
    setups = set(drawn(strategies.standard(game)))
    assert setups == {game.Setup(n) for n in range(2, 6 if game is las_vegas else 5)}


def report_of(strategy, test):
    """Return what Hypothesis prints when a test fails, and the records in that."""
    phases = [Phase.generate, Phase.shrink]
    plain = settings(QUICK, phases=phases, report_multiple_bugs=False, print_blob=False)
    with pytest.raises(AssertionError) as failure:
        plain(given(strategy)(test))()
    said = "\n".join(failure.value.__notes__)
    records = re.findall(r"^format = 1.*?(?=^The t|^Fa|^Expl|\Z)", said, re.M | re.S)
    return said, [parse_record(text) for text in records]


def test_a_failing_position_shrinks_and_is_printed():
    def no_seat_has_bet_on_casino_1(state):
        # The rivals of solitaire bet before anyone plays, which would be a second plainest case.
        assert all(bet.colour not in range(state.setup.players) for bet in state.casinos[0].bets)

    said, (record,) = report_of(strategies.positions(VEGAS), no_seat_has_bet_on_casino_1)
    table = replay(record).state
    assert table.setup == las_vegas.Setup(2)
    assert [bool(casino.bets) for casino in table.casinos] == [True] + [False] * 5
    assert str(table) in said
    assert "Random(" not in said


def test_a_failing_game_shrinks_and_says_where_the_test_stopped():
    def nobody_is_paid(game):
        for step in game:
            assert "vegas.payout.when" not in [event.clause for event in step.events]

    said, (whole, last) = report_of(strategies.games(VEGAS), nobody_is_paid)
    assert (whole.players, whole.variants, replay(whole).state.is_over) == (2, (), True)
    assert len(whole.actions) < 80
    (step,) = replay(last).steps
    assert "vegas.payout.when" in [event.clause for event in step.events]
    assert str(last.start()) in said
