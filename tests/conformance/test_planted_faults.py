"""Each planted fault is caught, reported once, and led by its clause."""

import pytest

from dicespec.conformance import check, checker
from dicespec.conformance.comparison import base_fields
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, position, replay
from dicespec.games import GAMES
from dicespec.kits import kit_of
from dicespec.las_vegas import VARIANTS
from dicespec.sampling.scope import Scope
from tests.conformance.planting import FAULTS, game_of, leads, offering_the_least, planted, without

#: These need a switch, another variant or a few generated games, so all of those are offered.
RARE = {
    "a-rainbow-pays-40k",
    "bills-count-before-money",
    "five-may-not-have-the-phantom",
    "returned-bills-are-never-dealt",
    "two-kickers-kick-once",
    "two-kickers-with-six-players",
    "white-dice-come-back-too",
}
#: The cases of their own section alone do not tell these from a neighbouring clause.
WIDE = {"a-split-needs-two-squares", "bills-count-before-money", "scaled-minimum-never-falls"}
MIXES = [
    "first-player-never-moves three-rounds no-tie-break colours-without-dice-are-paid",
    "red-returns-the-chip doubles-roll-again the-finisher-wins-ties",
    "seat-one-begins third-place-is-not-paid a-shared-win-goes-to-one",
    "two-bills-at-most play-goes-anticlockwise three-rounds",
    "twenty-in-reserve the-farthest-purple-moves rivals-keep-their-greens",
    "a-roll-off-tie-goes-to-the-first red-sends-the-chip-to-start stakes-are-made-on-credit",
    "a-ricochet-is-one-off orange-goes-back-to-its-owner the-finisher-always-wins",
    "red-returns-the-chip captured-chips-go-to-the-pot",
    "a-seven-may-be-a-total start-chips-do-not-count",
    "three-way-ties-are-missed third-place-is-not-paid no-tie-break",
]


@pytest.fixture(autouse=True)
def _shrinking_little(monkeypatch):
    monkeypatch.setattr(checker, "_ATTEMPTS", 4)


def test_every_section_has_a_fault():
    planted = {clauses()[fault["clause"]].section for fault in FAULTS.values()}
    assert planted == {clause.section for clause in clauses().values()}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_table_of_fields_names_only_what_exists(game):
    """A slip in it would fail nothing, and only blunt the blame."""
    fields = {*base_fields(game)}
    for variants in [(), *zip(game.VARIANTS)]:
        table = position(Scope(game, variants=variants).seatings()[0].start())
        fields |= {*table, *(f"casinos.{key}" for each in table.get("casinos", ()) for key in each)}
    for start, names in kit_of(game).protocol.shown_in().items():
        assert any(clause.startswith(start) for clause in clauses())
        assert set(names.replace(";", " ").split()) <= fields, start


@pytest.mark.faults
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_in_a_program_that_offers_the_least(name):
    """The run plays the cases of the fault's section. Any other failure would be in its notes."""
    fault = FAULTS[name]
    section = clauses()[fault["clause"]].section
    variant = section.split(".")[1]
    program = without(planted(fault), "position", "first")

    def least(request):
        needless = request.get("variants") and variant not in request["variants"]
        return {"unsupported": "no"} if needless or request.get("rulings") else program(request)

    offered, games = (program, 6) if name in RARE else (least, int(variant not in VARIANTS))
    wanted = [] if name in WIDE else [section]
    report = check(offered, game=game_of(fault), games=games, clauses=wanted)
    assert leads(report.failures) == [fault["clause"]]
    assert "outside the clause filter" not in " ".join(report.not_checked)
    assert replay(parse_record(report.failures[0].record.text())).ok


@pytest.mark.faults
@pytest.mark.parametrize("mix", MIXES)
def test_each_fault_of_a_mix_leads_one_failure(mix):
    faults = [FAULTS[name] for name in mix.split()]
    found = check(offering_the_least(*mix.split()), game=game_of(faults[0]), games=2).failures
    assert leads(found) == sorted(fault["clause"] for fault in faults)
    assert all(replay(each.record).ok for each in found if each.record)
