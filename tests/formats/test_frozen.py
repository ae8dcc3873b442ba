"""Files in format 1, which every later version must open whole. Never edit or regenerate them.

Each record leads to the saved state of the same name.
"""

import json
from pathlib import Path

import pytest

from dicespec.formats import dumps, load_record, loads, replay

FROZEN = Path(__file__).parent / "frozen"
NAMES = ["las-vegas", "boulevard", "solitaire", "ricochet"]


@pytest.mark.parametrize("name", NAMES)
def test_a_format_1_saved_state_keeps_every_field(name):
    text = (FROZEN / f"{name}.json").read_bytes()
    old, new = json.loads(text), json.loads(dumps(loads(text)))
    assert old.pop("position").items() <= new["position"].items()
    assert {**old, "format": new["format"]}.items() <= new.items()


@pytest.mark.parametrize("name", NAMES)
def test_a_format_1_record_replays_to_its_saved_state(name):
    record = load_record(FROZEN / f"{name}.toml")
    verdict = replay(record)
    assert verdict.ok
    assert verdict.state == loads((FROZEN / f"{name}.json").read_bytes())
    assert record.names[0] == "Zoë"
