import json

import pytest
from attrs import evolve

from dicespec import InputError, RuleViolation, las_vegas, ricochet
from dicespec.formats import dumps, loads
from tests.formats.games import SETUPS, samples

OPENING = ricochet.start(ricochet.Setup(2))
SAVED = dumps(OPENING)


@pytest.mark.parametrize("name", SETUPS)
def test_a_state_of_any_phase_loads_back_equal(name):
    for state in samples(name):
        loaded = loads(dumps(state))
        assert (loaded, hash(loaded)) == (state, hash(state))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be"])
def test_a_saved_state_may_be_bytes(encoding):
    assert loads(SAVED.encode(encoding)) == OPENING


@pytest.mark.parametrize(
    ("state", "clause"),
    [
        (evolve(OPENING, pot=1), "ricochet.setup.chips"),
        (evolve(las_vegas.start(las_vegas.Setup(2)), won=((90_000,), ())), "vegas.setup.bills"),
    ],
    ids=["a chip too many", "a sixth $90,000 bill"],
)
def test_an_impossible_state_is_refused_with_its_clause(state, clause):
    with pytest.raises(RuleViolation) as refused:
        loads(dumps(state))
    assert refused.value.clause == clause


def tables(data):
    if isinstance(data, dict):
        yield data
        data = [value for key, value in data.items() if key != "rulings"]
    for value in data if isinstance(data, list) else ():
        yield from tables(value)


@pytest.mark.parametrize("name", ["boulevard", "solitaire", "ricochet"])
def test_no_field_can_go_missing(name):
    for state in {type(state.phase): state for state in samples(name)}.values():
        saved = json.loads(dumps(state))
        for table in list(tables(saved)):
            for key in list(table):
                value = table.pop(key)
                with pytest.raises(InputError, match=f"(needs|has lost) '[a-z0-9_.]*{key}'"):
                    loads(json.dumps(saved))
                table[key] = value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SAVED[:-1], "is not JSON"),
        (SAVED.replace('"pot": 0', '"pot": 5, "pot": 0'), "gives 'pot' twice"),
        (SAVED.replace('"pot": 0', '"pot": NaN'), "whole number"),
        (SAVED.replace('"pot": 0', '"pot": ' + "9" * 5000), "overlong number"),
        (SAVED.replace('"format": 1', '"format": 2, "new": 1'), "format 2 is newer"),
        (SAVED.replace('"rulings"', '"ruling"'), "did you mean 'rulings'"),
        ("[" * 100_000, "nested too deep"),
        ("[]", "must be a table"),
        (" " * 3_000_000, "limit is 2 MiB"),
        ({"format": 1}, "must be text or bytes"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_malformed_saved_state_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        loads(text)


def test_only_a_state_can_be_saved():
    with pytest.raises(InputError, match="must be a Las Vegas or Ricochet State"):
        dumps(OPENING.setup)
