"""One fault hides no other, and what a fault keeps out of reach is never passed."""

import pytest

from dicespec import ricochet
from dicespec.conformance import Server, check
from dicespec.conformance.readings import switched
from dicespec.engine.protocol import Reading
from dicespec.formats import make_setup, replay
from tests.conformance.planting import (
    ALL_FAULTS,
    BRIEFLY,
    from_the_opening,
    game_of,
    offering_the_least,
    planted,
    sections,
    without,
)

COMMON = "first-player-never-moves three-rounds no-tie-break colours-without-dice-are-paid"
MIXES = [
    COMMON,
    "red-returns-the-chip doubles-roll-again the-finisher-wins-ties",
    "seat-one-begins third-place-is-not-paid a-shared-win-goes-to-one",
    "two-bills-at-most play-goes-anticlockwise three-rounds",
    "twenty-in-reserve the-farthest-purple-moves rivals-keep-their-greens",
    "a-roll-off-tie-goes-to-the-first red-sends-the-chip-to-start stakes-are-made-on-credit",
]


def vegas(names, **options):
    return check(offering_the_least(*names.split()), game="las-vegas", **BRIEFLY | options)


def firsts(failures):
    return sorted(failure.clauses[0] for failure in failures)


@pytest.mark.faults
@pytest.mark.parametrize("mix", MIXES)
def test_a_default_run_names_each_fault_of_a_mix(mix):
    faults = [ALL_FAULTS[name] for name in mix.split()]
    found = check(offering_the_least(*mix.split()), game=game_of(faults[0])).failures
    assert sorted(sections(each)[0] for each in found) == sorted(f["section"] for f in faults)
    assert all(replay(each.record).ok for each in found if each.record)


@pytest.mark.faults
@pytest.mark.parametrize(
    "name",
    [
        "a-tie-stops-the-payout",
        "the-richest-starts-the-round",
        "everyone-rolls-off-again",
        "orange-goes-back-to-its-owner",
        "purple-cannot-play-a-seven",
    ],
)
def test_what_follows_from_a_fault_is_no_second_one(name):
    fault = ALL_FAULTS[name]
    (failure,) = check(from_the_opening(planted(fault)), game=game_of(fault)).failures
    assert sections(failure)[0] == fault["section"]


def test_a_known_failure_hides_no_other(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("vegas.round.first-player\n")
    report = vegas(COMMON, known_failures=known)
    assert firsts(report.known) == ["vegas.round.first-player"]
    assert {failure.clauses[0]: failure.switches for failure in report.failures} == {
        "vegas.end.four-rounds": ("rounds=3",),
        "vegas.end.most-bills": ("tie-break=shared",),
        "vegas.payout.no-dice": (),
    }
    assert all(failure.request.get("rulings", {}) == {} for failure in report.failures)


def test_a_clause_is_checked_behind_another_fault():
    asked = {"clauses": ["vegas.end.four-rounds"]}
    report = vegas("first-player-never-moves three-rounds", **asked)
    assert firsts(report.failures) == ["vegas.end.four-rounds"]
    assert vegas("first-player-never-moves", **asked).ok


def test_a_clause_that_a_fault_keeps_out_of_reach_is_no_pass(tmp_path):
    """The game cannot go on after the second round, but the cases that end sooner pass."""
    old = "self.round += 1\n"
    stuck = {"section": "vegas.round", "old": old, "new": "self.round = 2\n"}
    program = without(planted(stuck), "position", "first", "rulings", "variants")
    report = check(program, clauses=["vegas.turn.place", "vegas.end.most-bills"], **BRIEFLY)
    assert (report.ok, report.failures, report.unreached) == (False, (), ("vegas.end.most-bills",))
    assert str(report).endswith("Not a pass: vegas.end.most-bills could not be checked.")

    known = tmp_path / "known.txt"
    known.write_text("vegas.round\n")
    report = check(program, game="las-vegas", known_failures=known, **BRIEFLY)
    assert report.ok
    (line,) = (line for line in report.not_checked if "out of reach" in line)
    assert "vegas.end:" in line


def test_fields_that_go_wrong_in_one_reply_are_separate_faults():
    """With no payout requests and three seats, every round ends with the wrong turn."""
    program = offering_the_least("first-player-moves-backwards", "smallest-bill-first")

    def games_only(request):
        return {"unsupported": ""} if request["op"] == "payout" else program(request)

    found = check(games_only, game="las-vegas", players=3, games=1).failures
    assert sorted((sections(each)[0], *each.expected) for each in found) == [
        ("vegas.payout", "won", "money"),
        ("vegas.round", "turn"),
    ]


@pytest.mark.parametrize(
    ("game", "rulings"),
    [
        ("las-vegas", {"dice": 10, "minimum": 80_000, "rounds": 6}),
        ("las-vegas", {"deck": "2018", "deal-order": "one-each", "rounds": 1}),
        ("ricochet", {"chips": 12, "match-pot": "to-winner", "next-starter": "winner"}),
    ],
)
def test_each_switch_that_a_program_plays_by_is_named(game, rulings):
    server = Server()
    program = without(
        lambda request: server({**request, "rulings": rulings}), "rulings", "variants", "position"
    )
    found = check(program, game=game, **BRIEFLY).failures
    assert sorted(each.switches for each in found) == sorted(
        (f"{name}={value}",) for name, value in rulings.items()
    )


def test_another_minimum_is_named_in_a_program_that_deals_for_itself():
    fault = {"section": "vegas.deal", "old": "in on else 50_000", "new": "in on else 70_000"}
    program = without(planted(fault, takes_deck=True), "rulings", "variants", "position")
    (failure,) = check(program, game="las-vegas", **BRIEFLY).failures
    assert failure.switches == ("minimum=70000",)


@pytest.mark.parametrize(
    ("name", "players"), [("no-tie-break", 4), ("the-second-die-is-played-after-green", 3)]
)
def test_a_program_for_one_larger_table_meets_the_directed_cases(name, players):
    program, fault = offering_the_least(name), ALL_FAULTS[name]

    def only(request):
        seated = request["op"] != "payout" and request.get("players", players) == players
        return program(request) if seated else {"unsupported": "not so many"}

    (failure,) = check(only, game=game_of(fault), games=0).failures
    assert sections(failure)[0] == fault["section"]


def test_a_lane_that_may_explain_one_game_is_not_tried_on_a_longer_one():
    lane = make_setup("ricochet", 2).lane
    longer = make_setup("ricochet", 2, rulings={"lane": "SW" + lane[1:]})
    assert switched(ricochet.start(longer), Reading("lane", lane)) is None
