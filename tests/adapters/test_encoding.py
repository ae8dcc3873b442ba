import subprocess
import sys
from math import prod

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.adapters import Encoding, rewards
from dicespec.formats import view
from dicespec.las_vegas.state import Over
from tests.play.tables import SETUPS, random_game


def flat(parts):
    return tuple(value for part in parts.values() for value in part.values)


@pytest.mark.parametrize("name", SETUPS)
def test_each_choice_has_its_own_number_and_each_table_its_own_observation(name):
    encoding, seen = Encoding(SETUPS[name]), {}
    for state in random_game(SETUPS[name]):
        choices = encoding.choices(state)
        assert list(choices.values()) == list(encoding.game.legal_actions(state))
        parts = encoding.observe(state, 0)
        assert all(0 <= min(p.values) <= max(p.values) <= p.most for p in parts.values())
        assert all(len(part.values) == prod(part.shape) for part in parts.values())
        assert seen.setdefault(flat(parts), state) == state
    assert len({len(values) for values in seen}) == 1


def test_a_las_vegas_observation_agrees_with_the_view():
    encoding, bills = Encoding(SETUPS["phantom"]), range(10_000, 100_000, 10_000)
    for state in random_game(encoding.setup):
        table = view(state)
        parts = {name: list(part.values) for name, part in encoding.observe(state, 2).items()}
        assert parts["observer"] == [0, 0, 1]
        assert parts["round"].index(1) + 1 == table["round"]
        assert parts["bets"] == [n for c in table["casinos"] for n in (*c["dice"], c["white"])]
        assert parts["bills"] == [c["bills"].count(b) for c in table["casinos"] for b in bills]
        assert parts["won"] == [won.count(bill) for won in table["won"] for bill in bills]
        assert (parts["hands"][::2], parts["hands"][1::2]) == (table["hands"], table["white"])
        rolled = (table["roll"] or "").split()
        assert parts["roll"] == [rolled.count(f"{n}{w}") for w in ("", "w") for n in range(1, 7)]


def test_a_ricochet_observation_agrees_with_the_view():
    encoding = Encoding(ricochet.Setup(2))
    for state in random_game(encoding.setup):
        table = view(state)
        parts = {name: list(part.values) for name, part in encoding.observe(state, 0).items()}
        assert parts["chips"] == [own.count(at) for own in table["chips"] for at in range(16)]
        assert (parts["greens"], parts["reserve"]) == (table["greens"], table["reserve"])
        assert parts["pot"] == [table["pot"]]


def test_a_ricochet_number_means_the_same_with_any_roll():
    encoding = Encoding(ricochet.Setup(2, first=0))
    state, _ = ricochet.apply(ricochet.start(encoding.setup), ricochet.Roll(5, 1))
    assert {encoding.names[n]: str(action) for n, action in encoding.choices(state).items()} == {
        "move 0+total": "move 0+6",
        "move 0+low 0+high": "move 0+1 0+5",
        "move 0+high 0+low": "move 0+5 0+1",
    }


@pytest.mark.parametrize(
    ("name", "leaders", "expected"),
    [
        ("las-vegas", (1,), [-0.5, 1, -0.5]),
        ("las-vegas", (0, 2), [0.25, -0.5, 0.25]),
        ("las-vegas", (0, 1, 2), [0, 0, 0]),
        ("solitaire", (0,), [1]),
        ("solitaire", (3,), [-1]),
    ],
)
def test_rewards(name, leaders, expected):
    assert rewards(evolve(las_vegas.start(SETUPS[name]), phase=Over(leaders))) == expected


@pytest.mark.parametrize(("extra", "library"), [("openspiel", "pyspiel"), ("pettingzoo", "numpy")])
def test_a_missing_extra_says_what_to_install(extra, library):
    program = f"import sys; sys.modules['{library}'] = None; import dicespec.adapters.{extra}"
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert result.stderr.endswith(f"pip install '.[{extra}]'\n")
