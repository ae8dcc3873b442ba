"""The default run catches each planted fault, reports it once, and names its section."""

import pytest

from dicespec.conformance import check
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, replay
from dicespec.las_vegas import VARIANTS
from tests.conformance.planting import FAULTS, from_the_opening, game_of, planted, sections, without


def test_every_section_has_a_fault():
    everywhere = {clause.section for clause in clauses().values()}
    assert {fault["section"] for fault in FAULTS.values()} == everywhere


@pytest.mark.faults
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_in_a_program_that_offers_the_least(name):
    """It takes no position, no first seat and no switch, and no variant unless one is at fault."""
    fault = FAULTS[name]
    program = without(from_the_opening(planted(fault)), "rulings")
    if fault["section"].rpartition(".")[2] not in VARIANTS:
        program = without(program, "variants")
    (failure,) = check(program, game=game_of(fault)).failures
    assert fault["section"] in sections(failure)[:2]
    assert replay(parse_record(failure.record.text())).ok
