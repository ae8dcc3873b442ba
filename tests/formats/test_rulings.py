"""A ruling that has no switch is named where it decided something, and only there."""

import pytest

from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, replay, report
from tests.formats.games import toml

RULINGS = [each for each in clauses().values() if each.basis == "ruling" and not each.switch]
HOME = "roll 1 2", "move 13+3"
DEALS = ["deal 50k"] * 6
RAINBOW = ["deal rainbow", *DEALS]
THIN = ["deal rainbow"] * 5
BETS = "roll 3 3 3 3 3 3 3 3", "place 3", "roll 2 2 2 2 2 2 2 2", "place 2"


def ricochet(*actions, chips, rest=""):
    return toml(*actions, rest=f"[position]\nchips = {chips}\n{rest}")


def vegas(*actions, variant):
    return toml(*actions, game="las-vegas", rest=f'variants = ["{variant}"]')


#: For the rulings whose example in the rulebook would come out the same under another reading.
DECIDING = {
    "boulevard.rainbow-bills.order": vegas(*RAINBOW, *BETS, "deal 60k", variant="rainbow-bills"),
    "boulevard.rainbow-bills.leave": vegas(*RAINBOW, *BETS, *THIN, variant="rainbow-bills")
    + "rulings.deck = { 50k = 6 }",
    "ricochet.setup.first": toml("move 0+3", rest=""),
    "vegas.setup.first-player": toml("Bo: deal 50k", game="las-vegas"),
}


def rests_on(text):
    record = parse_record(text)
    found = report(record, replay(record))["rests_on"]
    return {clause: each["message"] for each in found for clause in each["clauses"]}


@pytest.mark.parametrize("clause", RULINGS, ids=lambda clause: clause.id)
def test_every_ruling_without_a_switch_is_named_where_it_decides(clause):
    assert clause.title in rests_on(DECIDING.get(clause.id, clause.examples[0]))[clause.id]


@pytest.mark.parametrize(
    ("clause", "text"),
    [
        ("ricochet.end.in-play", ricochet(*HOME, chips=[[13], [0]], rest="greens = [4, 0]")),
        ("ricochet.end.start-chips", ricochet(*HOME, chips=[[13], [0, 4]], rest="greens = [4, 0]")),
        ("ricochet.match.in-play", ricochet(*HOME, chips=[[13], [4, 9]])),
        ("ricochet.match.at-once", ricochet("roll 1 3", "move 13+3 0+1", chips=[[0, 13], [0]])),
        ("ricochet.move.order", ricochet("roll 1 3", "move 13+3 0+1", chips=[[0, 13], [0]])),
        ("ricochet.move.landing", ricochet("roll 4 4", "move 0+8", chips=[[0], [0]])),
        ("ricochet.blue.own", ricochet("roll 1 3", "move 0+4", chips=[[0, 0], [0]])),
        ("ricochet.blue.reserve", ricochet("roll 1 3", "move 0+4", chips=[[0] * 5, [5]])),
        ("ricochet.purple.when", ricochet("roll 1 2", "move 0+1 8+2", chips=[[0, 8], [0]])),
        (
            "boulevard.kickers.targets",
            vegas(*DEALS, "roll 1k 1k 2 2 2 2 2 2", "place 1", variant="kickers"),
        ),
        (
            "boulevard.slot-machine.white",
            vegas(*DEALS, "deal 60k", "roll 1 1 1 1 2 2 2 2", "slot 1", variant="slot-machine"),
        ),
    ],
    ids=lambda value: value.partition("\n")[0],
)
def test_a_ruling_that_made_no_difference_is_not_named(clause, text):
    assert replay(parse_record(text)).ok
    assert clause not in rests_on(text)


def test_the_first_action_that_a_ruling_decided_is_given_with_a_count_of_the_rest(referee):
    text = toml(*["roll 2 4", "move 0+6"] * 3)
    message = 'The ruling "It goes at once" has no switch, and decided action 2 and 2 more.'
    assert rests_on(text)["ricochet.red.at-once"] == message
    assert f"- {message}" in referee(text).out
