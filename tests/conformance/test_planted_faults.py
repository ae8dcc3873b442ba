"""The default run catches each planted fault, reports it once, and names its section."""

import pytest

from dicespec.conformance import check
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, replay
from tests.conformance.planting import FAULTS, game_of, offering_the_least, sections


def test_every_section_has_a_fault():
    everywhere = {clause.section for clause in clauses().values()}
    assert {fault["section"] for fault in FAULTS.values()} == everywhere


@pytest.mark.faults
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_in_a_program_that_offers_the_least(name):
    fault = FAULTS[name]
    (failure,) = check(offering_the_least(name), game=game_of(fault)).failures
    assert fault["section"] in sections(failure)[:2]
    assert replay(parse_record(failure.record.text())).ok
