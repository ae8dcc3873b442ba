import pytest

from dicespec import InputError
from dicespec.formats import Record
from dicespec.scenarios import actions, read_case

OPENING = Record(game="ricochet", players=2)


@pytest.mark.parametrize(
    ("game", "script", "expected"),
    [
        ("las-vegas", "deal 20k  rainbow", ["deal 20000", "deal rainbow"]),
        ("las-vegas", "511 2w2b: slot 1", ["roll 1 1 2b 2w 5", "slot 1"]),
        ("las-vegas", "3 1r2 1r5", ["roll 1r2 1r5 3"]),
        ("ricochet", "2 x 43: pass\n11", ["roll 3 4", "pass", "roll 3 4", "pass", "roll 1 1"]),
        ("ricochet", "\n", []),
    ],
)
def test_short_forms(game, script, expected):
    assert list(actions(game, script)) == expected


def test_a_case_plays_on_from_another():
    first = read_case("a", {"clauses": ["x"], "players": 3, "point": "56; 12"}, OPENING)
    second = read_case("b", {"clauses": ["y"], "lead-in": "13", "point": "44"}, first.record)
    assert (first.point, second.point) == (1, 4)
    assert second.record.players == 3
    assert second.record.actions == ("roll 5 6", "roll 1 2", "roll 1 3", "roll 4 4")


def test_a_case_with_no_actions_makes_its_point_at_the_set_up():
    assert read_case("a", {"clauses": ["x"]}, OPENING).point == 0


def test_slips_are_not_ignored():
    with pytest.raises(TypeError, match="leadin"):
        read_case("a", {"clauses": ["x"], "leadin": "56"}, OPENING)
    with pytest.raises(InputError, match="two dice"):
        actions("ricochet", "123")
