"""The unions of actions, and the classes of events."""

from inspect import getmembers, isclass
from typing import get_args

import pytest

from dicespec import las_vegas, ricochet
from dicespec.las_vegas import boulevard

EVENTS = (las_vegas.events, boulevard.events, ricochet.events)


def test_the_unions_of_las_vegas_hold_what_its_rules_can_offer():
    setups = [las_vegas.Setup(2, las_vegas.VARIANTS[2:]), las_vegas.Setup(1, ["solitaire"])]
    rules = [rule for setup in setups for rule in setup.ruleset.table]
    assert set(get_args(las_vegas.Choice)) == {rule.action for rule in rules if rule.options}
    assert set(get_args(las_vegas.Chance)) == {rule.action for rule in rules if rule.odds}


def test_the_unions_of_ricochet_hold_all_its_actions():
    public = [getattr(ricochet, name) for name in ricochet.__all__]
    actions = {kind for kind in public if isclass(kind) and ricochet.Action in kind.__bases__}
    assert set(get_args(ricochet.Choice)) == actions - {ricochet.Roll}
    assert ricochet.Chance is ricochet.Roll


def test_an_unknown_name_is_refused_as_in_any_module():
    with pytest.raises(AttributeError) as caught:
        _ = las_vegas.Place_
    assert str(caught.value) == "module 'dicespec.las_vegas' has no attribute 'Place_'"


def test_only_the_documented_events_are_kinds_of_another():
    events = [
        kind
        for module in EVENTS
        for _, kind in getmembers(module, isclass)
        if kind.__module__ == module.__name__
    ]
    assert [
        (kind.__name__, kind.__base__.__name__) for kind in events if kind.__base__ in events
    ] == [
        ("CardKept", "RoundBegan"),
        ("RunnerUpPaid", "BillWon"),
        ("SoloDecided", "GameWon"),
        ("WhiteWon", "BillWon"),
        ("WinShared", "GameWon"),
        ("WonOnBills", "GameWon"),
        ("RivalDrawn", "RivalDrawn"),
        ("RivalRolled", "RivalRolled"),
        ("SlotPlayed", "Placed"),
        ("MovedFromPurple", "Moved"),
        ("MovedOneDie", "Moved"),
        ("WinShared", "GameWon"),
    ]
