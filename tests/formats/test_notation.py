"""Actions, positions and saved states."""

import copy
import json
from itertools import islice
from random import Random

import pytest

from dicespec import InputError, RuleViolation, formats, las_vegas, ricochet
from dicespec.formats import dumps, from_position, loads, parse_action, position, view
from dicespec.formats.tables import brief_position
from dicespec.sampling.games import fair, walk
from tests.formats.games import SETUPS, played, samples
from tests.playing import unusable, violation
from tests.rows import for_each

VEGAS, BOARD = las_vegas.Setup(2), ricochet.Setup(2)
PHANTOM, KICKERS = las_vegas.Setup(2, ["phantom"]), las_vegas.Setup(2, ["kickers"])
SLOT = las_vegas.Setup(2, ["slot-machine"])
SOLITAIRE = las_vegas.Setup(1, ["solitaire"])
SAVED = dumps(ricochet.start(BOARD))


@for_each(
    "game, typed, written",
    ("Las Vegas", "DEAL $50,000", "deal 50000"),
    ("las-vegas", "deal $ 50 000", "deal 50000"),
    ("las-vegas", "Deal Rainbow", "deal rainbow"),
    ("las-vegas", "roll 6B,1W, 5 ,1\t1", "roll 1 1 1w 5 6b"),
    ("las-vegas", "roll 61w1 5B2k", "roll 1 1w 2k 5b 6"),
    ("las-vegas", "roll 2r31r35", "roll 1r3 2r3 5"),
    ("ricochet", "roll 12", "roll 1 2"),
    ("las-vegas", "place6", "place 6"),
    ("las-vegas", "slot \uff16", "slot 6"),
    ("las-vegas", "Kick 1B", "kick 1b"),
    ("las-vegas", "bonus card 30k", "bonus-card 30000"),
    ("las-vegas", "action_card Take Back", "action-card take-back"),
    ("ricochet", "roll 4\u20133", "roll 3 4"),
    ("ricochet", "roll\xa04 3\u200b", "roll 3 4"),
    ("ricochet", "move 8 + 4, 0 + 3", "move 8+4 0+3"),
    ("ricochet", "Take POT", "take-pot"),
)
def test_an_action_may_be_typed_loosely(game, typed, written):
    assert str(parse_action(game, typed)) == written


@for_each(
    "game, typed, cause",
    ("las-vegas", "move 8+5", "unknown action 'move'"),
    ("las-vegas", "place 7", "at most 6"),
    ("las-vegas", "place 1 2", "whole number"),
    ("las-vegas", "roll", "at least one die"),
    ("las-vegas", "roll 1 2x", "'2x' is no die"),
    ("ricochet", "roll 10", "at least 1, not 0"),
    ("las-vegas", "deal 50,00", "an amount such as"),
    ("las-vegas", "deal " + "9" * 900, "an amount such as"),
    ("las-vegas", "reroll 3", "nothing may follow"),
    ("ricochet", "roll 3", "two dice, not 1"),
    ("ricochet", "roll -3 4", "whole number"),
    ("ricochet", "move 8 5", "write a move as"),
    ("ricochet", 7, "must be a text"),
    ("ricochet", "e" + "\u0301" * 2000, "longer than 1,000"),
)
def test_an_unreadable_action_is_refused_with_the_cause(game, typed, cause):
    assert cause in unusable(parse_action, game, typed)


def dealt(first=None, **fields):
    """Return a table with $50,000 on each casino, and these fields on the first."""
    casinos = [{"bills": [50_000], **(first or {})}, *[{"bills": [50_000]}] * 5]
    return {"casinos": casinos, **fields}


def test_a_view_works_out_what_is_left_out_and_orders_bills_and_chips():
    first = {"bills": ["30k", "$80,000"], "dice": [2, 0], "white": 1}
    seen = position(from_position(PHANTOM, dealt(first, turn=1, white=[3, 4])))
    assert seen["casinos"][0] == {"bills": [80_000, 30_000], "dice": [2, 0], "white": 1}
    by_number = {str(number): {"bills": ["50k"]} for number in range(6, 0, -1)}
    assert from_position(VEGAS, {"casinos": by_number}) == from_position(VEGAS, dealt())
    assert (seen["hands"], seen["expects"], len(seen["deck"])) == ([6, 8], "roll", 54 - 7)
    seen = view(from_position(BOARD, {"Chips": [[12, 0, 8], []], "greens": [1, 0], "roll": [4, 3]}))
    assert (seen["chips"], seen["reserve"], seen["roll"]) == ([[0, 8, 12], []], [16, 20], "3 4")


@for_each(
    "setup, fields, clause",
    (VEGAS, dealt(hands=[7, 8]), "vegas.setup.dice"),
    (VEGAS, dealt({"white": 1}), "vegas.phantom.share"),
    (VEGAS, dealt({"bills": ["40k"]}), "vegas.deal.minimum"),
    (VEGAS, dealt(money=[1, 0]), "vegas.end.most-money"),
    (VEGAS, dealt(expects="none"), "vegas.end.four-rounds"),
    (VEGAS, {"casinos": [{}] * 7}, "vegas.setup.casinos"),
    (KICKERS, dealt(kick={"casino": 1, "targets": [1]}), "boulevard.kickers.must-kick"),
    (SOLITAIRE, dealt({"rivals": [8, 0, 0, 0, 0]}, rival=2), "boulevard.solitaire.opening"),
    (SLOT, {"casinos": {"7": {"faces": ["2b", ""]}}}, "vegas.setup.dice"),
    (BOARD, {"winners": [0]}, "ricochet.end.most-chips"),
    (BOARD, {"expects": "choice"}, "ricochet.turn.roll"),
)
def test_an_impossible_position_is_refused_with_its_clause(setup, fields, clause):
    assert violation(from_position, setup, fields).endswith(f"[{clause}]")


@for_each(
    "setup, fields, cause",
    (VEGAS, [], "must be a table"),
    (VEGAS, {1: 2}, "a key in the position must be a text"),
    (VEGAS, {"rond": 1}, "did you mean 'round'"),
    (VEGAS, {"round": 1, "Round": 2}, "gives 'round' twice"),
    (VEGAS, {"kick": {"casino": 1, "targets": [1]}}, "unknown key in the position: 'kick'"),
    (VEGAS, {"expects": "rol"}, "did you mean 'roll'"),
    (VEGAS, dealt({"dice": [1]}), "must have 2 entries, not 1"),
    (PHANTOM, dealt({"white": 1}), "needs 'white'"),
    (SLOT, {"casinos": {"7": {"white_faces": "2b"}}}, "only white dice"),
    (VEGAS, dealt({"dice": [101, 0]}), "'dice' in casino 1 must be at most 100"),
    (VEGAS, {"casinos": [{"bills": [1] * 999}] * 6}, "'casinos' in the position has over"),
    (BOARD, {"chips": [[0] * 900_000, []]}, "'chips' in the position has over 2,000 values"),
    (BOARD, {"pot": 1}, "needs 'reserve'"),
    (BOARD, {"roll_off": {}}, "needs 'contenders'"),
)
def test_a_malformed_position_is_refused_with_the_cause(setup, fields, cause):
    assert cause in unusable(from_position, setup, fields)


JUNK = [
    *(None, True, -1, 0, 1, 2, 7, 10**30, 1.5, 50_000, "", "none", "1 2", "3k", "used", "deal"),
    *([], [0], [1, 1], [[]], {}, {1: 2}, {"casino": 1, "targets": ["0"]}, {"contenders": [0, 1]}),
]


def damage(data, rng):
    """Drop, nudge or replace one value, at any depth."""
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if data[key] and isinstance(data[key], list | dict) and rng.random() < 0.8:
        damage(data[key], rng)
    elif rng.random() < 0.2:
        del data[key]
    elif isinstance(data[key], int) and rng.random() < 0.6:
        data[key] += rng.choice([-1, 1])
    else:
        data[key] = copy.deepcopy(rng.choice(JUNK))


@pytest.mark.parametrize("name", SETUPS)
def test_a_damaged_position_is_refused_or_else_plays_on_to_possible_tables(name):
    rng, outcomes = Random(name), set()
    for original in samples(name):
        brief = brief_position(original)
        for fields in [position(original)] * 4 + [brief] * 8:
            damage(damaged := copy.deepcopy(fields), rng)
            try:
                state = from_position(original.setup, damaged)
            except (InputError, RuleViolation) as error:
                outcomes.add("broken" if isinstance(error, RuleViolation) else "unusable")
                continue
            outcomes.add("accepted")
            for step in islice(walk(state, fair, rng), 3):
                assert not step.refusal
                state = step.after
            assert loads(dumps(state)) == state
    assert outcomes == {"accepted", "broken", "unusable"}


def test_the_largest_deck_is_saved_whole():
    state = las_vegas.start(las_vegas.Setup(2, deck=dict.fromkeys(range(1, 1_001), 1)))
    assert loads(dumps(state)) == state


def tables(data):
    if isinstance(data, dict):
        yield data
        data = [value for key, value in data.items() if key != "rulings"]
    for value in data if isinstance(data, list) else ():
        yield from tables(value)


@for_each("name", "boulevard", "solitaire", "ricochet")
def test_no_field_can_go_missing(name):
    for state in samples(name):
        saved = json.loads(dumps(state))
        for key, table in {key: each for each in tables(saved) for key in each}.items():
            value = table.pop(key)
            with pytest.raises(InputError, match=f"(needs|has lost) '[a-z0-9_.]*{key}'"):
                loads(json.dumps(saved))
            table[key] = value


@for_each(
    "text, cause",
    (SAVED[:-1], "is not JSON"),
    (SAVED.replace('"pot": 0', '"pot": 5, "pot": 0'), "gives 'pot' twice"),
    (SAVED.replace('"pot": 0', '"pot": NaN'), "whole number"),
    (SAVED.replace('"pot": 0', '"pot": ' + "9" * 5000), "overlong number"),
    (SAVED.replace('"format": 1', '"format": 2, "new": 1'), "format 2 is newer"),
    ("[" * 100_000, "nested too deep"),
    (SAVED.encode("utf-16"), "save it as UTF-8"),
    (SAVED.replace("[15, 15]", str([0] * 2_001)), "'reserve' in the position has over 2,000"),
    ("[]", "must be a table"),
)
def test_a_malformed_saved_state_is_refused_with_the_cause(text, cause):
    assert cause in unusable(loads, text)


def test_a_saved_state_of_another_game_than_the_one_named_is_refused():
    assert loads(SAVED, game="ricochet") == loads(SAVED, game=ricochet) == loads(SAVED)
    assert "of ricochet, not las-vegas" in unusable(lambda: loads(SAVED, game=las_vegas))


def test_the_types_of_views_have_exactly_the_fields_of_real_ones():
    views = [view(played(name)[0][0]) for name in SETUPS]
    for typed, real in (
        (formats.RicochetView, [each for each in views if "pot" in each]),
        (formats.LasVegasView, [each for each in views if "casinos" in each]),
        (formats.CasinoView, [casino for each in views for casino in each.get("casinos", ())]),
    ):
        assert typed.__required_keys__ == set.intersection(*map(set, real))
        assert set(typed.__annotations__) == set.union(*map(set, real))
