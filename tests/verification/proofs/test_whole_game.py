"""The reasoned steps of the ending proof, against a search of every table of a smaller game."""

import sys
from random import Random

import pytest

from dicespec import ricochet
from dicespec.formats import make_setup
from dicespec.kits.ricochet.proofs.boards import ROLLS, answers, mapped, positions
from dicespec.kits.ricochet.proofs.ending import prove_ending


@pytest.fixture
def _two_lanes(monkeypatch):
    """Play with two lanes and three chips each, so that all the tables can be listed."""
    small = {"LANES": 2, "STARTS": ((0,), (0, 0))}
    for name, module in list(sys.modules.items()):
        if name.startswith(("dicespec.ricochet", "dicespec.kits.ricochet.proofs")):
            for constant in small.keys() & vars(module).keys():
                monkeypatch.setattr(module, constant, small[constant])


def can_go_on_for_ever(setup):
    """Whether some reachable set of tables has an answer within it to every roll."""
    tables = [ricochet.start(setup)]
    numbers, options = {tables[0]: 0}, []
    for table in tables:
        options.append([set() for _ in ROLLS])
        for ends, roll in zip(options[-1], ROLLS, strict=True):
            for _, after in answers(table, roll):
                if not after.is_over:
                    ends.add(numbers.setdefault(after, len(tables)))
                    if len(numbers) > len(tables):
                        tables.append(after)
    kept = set(range(len(tables)))
    while dropped := {each for each in kept if any(map(kept.isdisjoint, options[each]))}:
        kept -= dropped
    return bool(kept)


def house_rules(seed):
    rng = Random(seed)
    squares = ["R"] * rng.randint(11, 15)
    for square in rng.sample(range(len(squares)), rng.randint(1, 3)):
        squares[square] = rng.choice("WWBBPO")
    return {
        "chips": 3,
        "lane": f"S{''.join(squares)}G",
        "lone-seven": rng.choice(["lose-turn", "use-total"]),
        "pot-in-purple": rng.choice(["allowed", "must-move"]),
        "blue-capture": rng.choice(["any-square", "same-square"]),
        "match-pot": rng.choice(["stays", "to-winner"]),
        "next-starter": rng.choice(["next-seat", "winner"]),
    }


@pytest.mark.usefixtures("_two_lanes")
def test_no_verdict_contradicts_a_search_of_every_table():
    verdicts = set()
    for seed in (0, 8, 10, 22, 29, 31, 41, 46, 69):
        rulings = house_rules(seed)
        setup = make_setup("ricochet", 2, rulings=rulings)
        verdict = prove_ending([setup], mapped(setup, positions(setup.lane, 2, "SWBP"))).verdict
        endless = can_go_on_for_ever(make_setup("ricochet", 2, rulings=rulings, first=0))
        assert verdict in {"undecided", "refuted" if endless else "proved"}, rulings
        verdicts.add(verdict)
    assert {"proved", "refuted"} <= verdicts
