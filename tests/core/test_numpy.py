"""NumPy's integers are accepted wherever a whole number is, and leave no trace."""

import pickle

import pytest

from dicespec import las_vegas, ricochet
from dicespec.formats import Record, from_position, make_setup
from dicespec.las_vegas import boulevard
from tests.playing import unusable

np = pytest.importorskip("numpy")

MAKERS = {
    "Deal": lambda n: las_vegas.Deal(n(50)),
    "Die": lambda n: las_vegas.Die(n(3)).face,
    "Roll": lambda n: las_vegas.Roll([n(3), n(1)]),
    "Place": lambda n: las_vegas.Place(n(3)),
    "Slot": lambda n: boulevard.Slot(n(3)),
    "Kick": lambda n: boulevard.Kick(n(1)),
    "TakeBack": lambda n: boulevard.TakeBack(n(1)),
    "DealBonusCard": lambda n: boulevard.DealBonusCard(n(10)),
    "DrawRival": lambda n: boulevard.DrawRival(n(1)),
    "score_casino": lambda n: las_vegas.score_casino([n(80), n(30)], [n(1), n(2)], n(0)),
    "las-vegas": lambda n: las_vegas.Setup(
        n(3), first=n(1), rounds=n(2), minimum=n(50), deck={n(10): n(60)}
    ),
    "a year": lambda n: las_vegas.Setup(2, deck=n(2018)),
    "ricochet": lambda n: ricochet.Setup(n(3), first=n(1), chips=n(10)),
    "a pair": lambda n: ricochet.Roll(n(4), n(3)),
    "Move": lambda n: ricochet.Move(n(4), n(3)),
    "make_setup": lambda n: make_setup("las-vegas", n(2), (), {"deck": n(2018), "dice": n(5)}),
    "a position": lambda n: from_position(ricochet.Setup(2), {"greens": [n(1), n(0)]}),
    "Record": lambda n: Record(game="ricochet", players=n(2), first=n(1)),
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_numpy_integer_becomes_a_plain_one(name):
    made = MAKERS[name](np.int64)
    assert made == MAKERS[name](int)
    assert b"numpy" not in pickle.dumps(made)


def test_an_array_is_a_list():
    assert las_vegas.Roll(np.array([3, 1], np.uint8)) == las_vegas.Roll([1, 3])


@pytest.mark.parametrize("value", [True, np.True_, np.float64(1), np.array([1, 2])], ids=repr)
def test_truth_values_and_floats_are_still_refused(value):
    assert (
        unusable(las_vegas.Place, value) == f"a die's number must be a whole number, not {value!r}"
    )


def test_a_numpy_integer_has_the_same_bounds():
    assert unusable(las_vegas.Place, np.int8(7)) == "a die's number must be at most 6, not 7"
