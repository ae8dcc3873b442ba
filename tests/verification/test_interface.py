"""Each property of the five functions trips over a game that has one of them wrong."""

from contextlib import suppress
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest
from attrs import evolve

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.formats import Record, from_position
from dicespec.verification import Result, invariants
from dicespec.verification.invariants import Broken, check_rules
from tests.rows import for_each

ROLLING = from_position(ricochet.Setup(2), {"turn": 0, "chips": [[0, 8], [0]]})
SEVEN, _ = ricochet.apply(ROLLING, ricochet.Roll(3, 4))
DEALING = las_vegas.start(las_vegas.Setup(2))
ROLL, TOTAL, PASS = ricochet.Roll(1, 2), ricochet.Move(0, 7), ricochet.Pass()


def but(game, **functions):
    return SimpleNamespace(**{name: getattr(game, name) for name in game.__all__} | functions)


def trips(holds, *arguments):
    with pytest.raises(Broken) as broken:
        holds(*arguments)
    return broken.value.clauses[0]


def lenient(state, action):
    with suppress(RuleViolation):
        return ricochet.apply(state, action)
    return state, ()


def refusing(*_):
    raise RuleViolation("ricochet.pot.empty", "no")


@for_each(
    "apply, state, action, clause",
    (lenient, SEVEN, TOTAL, "ricochet.move.seven"),
    (refusing, SEVEN, PASS, "ricochet.turn.pass"),
    (refusing, ROLLING, ROLL, "ricochet.pot.empty"),
    (lambda *_: 1 / 0, SEVEN, TOTAL, "ricochet.move.seven"),
)
def test_apply_must_accept_exactly_the_legal_actions(apply, state, action, clause):
    holds = invariants.apply_accepts_exactly_the_legal_actions
    assert trips(holds, but(ricochet, apply=apply), state, action) == clause


@pytest.mark.parametrize("change", [lambda a: a[1:], lambda a: (*a, TOTAL), lambda a: (*a, a[0])])
def test_the_list_must_have_each_legal_action_once(change):
    game = but(ricochet, legal_actions=lambda state: change(ricochet.legal_actions(state)))
    for holds in (invariants.the_listed_actions_are_the_legal_ones, check_rules):
        assert trips(holds, game, SEVEN) == "ricochet.move.seven"


def test_apply_must_change_nothing():
    def meddling(state, action):
        object.__setattr__(state, "pot", 1)
        return ricochet.apply(state, action)

    pots = iter(range(9))
    moody = but(ricochet, apply=lambda state, _: (evolve(state, pot=next(pots)), ()))
    for game in (but(ricochet, apply=meddling), moody):
        assert trips(invariants.apply_changes_nothing_it_is_given, game, evolve(ROLLING), ROLL)


def test_a_live_game_must_have_something_to_do():
    holds = invariants.a_live_game_has_something_to_do
    assert trips(holds, but(ricochet, legal_actions=lambda _: ()), SEVEN)
    assert trips(holds, but(ricochet, chance_outcomes=lambda _: iter(())), ROLLING)


@for_each(
    "change",
    lambda outcomes: outcomes[1:],
    lambda outcomes: [outcomes[0], *outcomes[:-1]],
    lambda outcomes: [(action, Fraction(1, 21)) for action, _ in outcomes],
)
def test_the_odds_must_be_exact(change):
    game = but(ricochet, chance_outcomes=lambda s: change(list(ricochet.chance_outcomes(s))))
    assert trips(invariants.chance_outcomes_sum_to_one, game, ROLLING) == "ricochet.turn.roll"


@for_each(
    "game, state, sample",
    (ricochet, ROLLING, lambda _, rng: ricochet.Roll(*rng.choices(range(1, 6), k=2))),
    (ricochet, ROLLING, lambda state, _: ricochet.sample(state, Random())),
    (las_vegas, DEALING, lambda _, rng: las_vegas.Deal(rng.randint(1, 9) * 10_000)),
)
def test_dice_and_deals_must_follow_the_odds_and_the_generator(game, state, sample):
    clause = trips(invariants.sample_follows_the_odds, but(game, sample=sample), state, 2_000)
    assert clause == ("ricochet.turn.roll" if game is ricochet else "vegas.deal.random")


def test_the_opening_must_follow_the_box(monkeypatch):
    short = but(las_vegas, start=lambda _: evolve(DEALING, deck=DEALING.deck[1:]))
    choices = Record(game="las-vegas", players=2)
    assert trips(invariants.setups_follow_the_box, short, choices) == "vegas.setup.deck"
    monkeypatch.setattr(Record, "setup", lambda _: DEALING.setup)
    crowd = evolve(choices, players=6)
    assert trips(invariants.setups_follow_the_box, las_vegas, crowd) == "vegas.setup.players"


@for_each(
    "variant, field, kept, clause",
    ("big-bills", "deck", slice(1, None), "boulevard.big-bills.deck"),
    ("rainbow-bills", "deck", slice(-1), "boulevard.rainbow-bills.deck"),
    ("slot-machine", "casinos", slice(-1), "boulevard.slot-machine.casino"),
    ("solitaire", "won", slice(-1), "boulevard.solitaire.rivals"),
    ("large-dice", "hands", slice(-1), "boulevard.large-dice.hand"),
    ("kickers", "hands", slice(-1), "boulevard.kickers.hand"),
    ("phantom", "hands", slice(-1), "vegas.phantom.share"),
    ("solo", "hands", slice(-1), "vegas.solo.own-dice"),
)
def test_a_missing_component_is_attributed_to_its_variant(variant, field, kept, clause):
    players = 1 if variant in {"solo", "solitaire"} else 2
    record = Record(game="las-vegas", players=players, variants=(variant,))
    whole = getattr(record.start(), field)
    fewer = tuple(hand[kept] for hand in whole) if field == "hands" else whole[kept]
    short = but(las_vegas, start=lambda setup: evolve(las_vegas.start(setup), **{field: fewer}))
    assert trips(invariants.setups_follow_the_box, short, record) == clause


def test_an_action_must_read_back(monkeypatch):
    monkeypatch.setattr(ricochet.Roll, "__str__", lambda _: "roll 6 6")
    assert trips(invariants.actions_and_events_read_as_text, ricochet, ROLLING, ROLL)


def test_a_table_must_load_back(monkeypatch):
    holds = invariants.any_table_can_be_saved_and_loaded
    assert trips(holds, evolve(ROLLING, pot=1)) == "ricochet.setup.chips"
    monkeypatch.setattr(invariants, "loads", lambda _: SEVEN)
    assert trips(holds, ROLLING)


def test_an_impossible_table_must_be_refused(monkeypatch):
    monkeypatch.setattr(invariants, "loads", lambda _: None)
    assert trips(invariants.impossible_tables_are_refused, DEALING) == "vegas.setup.bills"
    assert trips(invariants.impossible_tables_are_refused, ROLLING) == "ricochet.setup.chips"


def test_an_example_must_come_to_what_it_says():
    record = Record(game="ricochet", players=2, expect={"pot": 1})
    assert trips(invariants.examples_replay_as_written, record, "ricochet.setup.start")


@pytest.mark.parametrize(("method", "verdict"), [("sampled", "proved"), ("exhaustive", "held")])
def test_a_sample_is_never_called_a_proof(method, verdict):
    with pytest.raises(ValueError, match="cannot give the verdict"):
        Result(name="", claim="", scope="", method=method, verdict=verdict, cases=1)
