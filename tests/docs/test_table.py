"""The Python of the table in a browser, without the browser."""

import json
import re
from html import unescape
from random import Random

import pytest

from dicespec.core.catalogue import clauses
from dicespec.formats import Record
from dicespec.games import game_at
from docs import table
from docs.table.links import packed
from tests.formats.games import played


def show(link, **change):
    return json.loads(table.show(link, json.dumps(change)))


def test_every_example_of_the_rulebooks_opens():
    for clause in clauses().values():
        for number, _ in enumerate(clause.examples, 1):
            assert clause.id in show(f"record?example={clause.id}&number={number}")["html"]


def tapped(link, **change):
    """Yield each action that taps on the table can make, through any chips that are picked."""
    page = show(link, **change)
    for value in re.findall(r'<button[^>]* value="([^"]*)"', page["html"].partition("<aside")[0]):
        tap = json.loads(unescape(value))
        if "do" in tap:
            yield tap["do"]
        elif len(tap.get("pick", "")) > len(change.get("pick", "")) + bool(change):
            yield from tapped(link, **tap)


@pytest.mark.parametrize("name", ["boulevard", "solo", "ricochet"])
def test_every_legal_choice_can_be_tapped(name):
    states, actions = played(name)
    choosing = [n for n, state in enumerate(states[:120]) if state.expects == "choice"]
    for at in Random(1).sample(choosing, 25):
        link = f"play?record={packed(Record.of(states[0], actions[:at]).text())}"
        assert {*map(str, game_at(states[at]).legal_actions(states[at]))} <= {*tapped(link)}


def test_a_link_never_brings_in_a_house_rule_or_a_bot():
    text = 'game = "ricochet"\nplayers = ["A (sys:exit)", "B"]\nfirst = 0\nactions = ["roll 1 2"]\n'
    assert not show(f"play?record={packed(text)}", go="1")["goes_on"]
    ruled = packed(f'{text}variants = ["examples/house_rules/bump_back.py"]')
    assert "never loads" in show(f"record?record={ruled}")["problem"]
