"""One fault hides no other, and what a fault keeps out of reach is never passed."""

import pytest

from dicespec import ricochet
from dicespec.conformance import Server, check
from dicespec.conformance.readings import switched
from dicespec.engine.protocol import Reading
from dicespec.formats import make_setup
from tests.conformance.planting import (
    BRIEFLY,
    FAULTS,
    altered,
    leads,
    offering_the_least,
    patched,
    plain,
    planted,
    without,
)

COMMON = "first-player-never-moves three-rounds no-tie-break colours-without-dice-are-paid"


def vegas(names, **options):
    return check(offering_the_least(*names.split()), game="las-vegas", **BRIEFLY | options)


def test_a_known_failure_hides_no_other(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("vegas.round.first-player\n")
    report = vegas(COMMON, known_failures=known)
    assert leads(report.known) == ["vegas.round.first-player"]
    assert {failure.clauses[0]: failure.switches for failure in report.failures} == {
        "vegas.end.four-rounds": ("rounds=3",),
        "vegas.end.most-bills": ("tie-break=shared",),
        "vegas.payout.no-dice": (),
    }
    assert all(failure.request.get("rulings", {}) == {} for failure in report.failures)


def test_a_known_failure_excuses_only_what_its_clause_could_cause(tmp_path):
    def windfall(reply):
        view = reply["view"]
        for seat in view["winners"]:
            view["won"][seat] = [90_000, 90_000, *view["won"][seat]]
            view["money"][seat] += 180_000

    (known := tmp_path / "known.txt").write_text("vegas.payout.ties")
    options = {"clauses": ["vegas.payout"], "known_failures": known, **BRIEFLY, "players": 3}
    program = offering_the_least("ties-cancel-only-at-the-top")
    assert not check(program, **options).failures
    report = check(altered(windfall, program), **options)
    assert leads(report.known) == ["vegas.payout.ties"]
    assert [failure.clauses for failure in report.failures] == [()]
    assert "No breach of a clause of vegas.payout" in report.failures[0].message


@pytest.mark.parametrize(
    ("new", "clause"),
    [
        ("self.deck[:0] = pile", "vegas.deal.returned"),
        ("self.left = getattr(self, 'left', [])[-5:] + [pile]", "vegas.round.new-deal"),
    ],
)
def test_unwon_bills_that_go_on_top_of_the_deck_or_stay_where_they_are(new, clause):
    old = "[[] for _ in range(7 if"
    stay = {"clause": clause, "old": old, "new": f"getattr(self, 'left', None) or {old}"}
    program = planted(stay | {"old": "self.returned += pile", "new": new}, stay, takes_deck=True)
    assert leads(check(plain(program), game="las-vegas", **BRIEFLY).failures) == [clause]


def test_a_clause_is_checked_behind_another_fault():
    asked = {"clauses": ["vegas.end.four-rounds"]}
    report = vegas("first-player-never-moves three-rounds", **asked)
    assert leads(report.failures) == ["vegas.end.four-rounds"]
    assert vegas("first-player-never-moves", **asked).ok


def test_a_clause_that_a_fault_keeps_out_of_reach_is_no_pass(tmp_path):
    """The game cannot go on after the second round, but the cases that end sooner pass."""
    program = plain(patched("self.round += 1\n", "self.round = 2\n"))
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
    found = check(without(program, "dice"), game="las-vegas", players=3, games=1).failures
    assert sorted((each.clauses[0], *each.expected) for each in found) == [
        ("vegas.payout.most-dice", "won", "money"),
        ("vegas.round.first-player", "turn"),
    ]


@pytest.mark.parametrize(
    ("game", "rulings"),
    [
        ("las-vegas", {"dice": 10, "minimum": 80_000, "rounds": 6}),
        ("las-vegas", {"deck": "2018", "deal-order": "one-each", "rounds": 1}),
        ("ricochet", {"chips": 12, "match-pot": "to-winner", "next-starter": "winner"}),
        ("ricochet", {"lone-seven": "use-total", "dead-match": "stall"}),
        ("ricochet", {"lane": "SWWWBBRWWPPWOWWWG"}),
    ],
)
def test_each_switch_that_a_program_plays_by_is_named(game, rulings):
    server = Server()
    lacks = ("variants", "position") if len(rulings) > 2 else ()
    program = without(lambda request: server(request | {"rulings": rulings}), "rulings", *lacks)
    found = check(program, game=game, **BRIEFLY).failures
    assert sorted(each.switches for each in found) == sorted(
        (f"{name}={value}",) for name, value in rulings.items()
    )
    assert all(f"{each.switches[0]} would explain" in str(each) for each in found)


def test_another_minimum_is_named_in_a_program_that_deals_for_itself():
    program = plain(patched("in on else 50_000", "in on else 70_000", takes_deck=True))
    (failure,) = check(program, game="las-vegas", **BRIEFLY).failures
    assert failure.switches == ("minimum=70000",)


@pytest.mark.parametrize(
    ("name", "players"), [("no-tie-break", 4), ("the-second-die-is-played-after-green", 3)]
)
def test_a_program_for_one_larger_table_meets_the_directed_cases(name, players):
    program, fault = offering_the_least(name), FAULTS[name]

    def only(request):
        seated = request["op"] != "payout" and request.get("players", players) == players
        return program(request) if seated else {"unsupported": "not so many"}

    (failure,) = check(only, games=0, clauses=[fault["clause"]]).failures
    assert failure.clauses[0] == fault["clause"]


def test_a_lane_that_may_explain_one_game_is_not_tried_on_a_longer_one():
    lane = make_setup("ricochet", 2).lane
    longer = make_setup("ricochet", 2, rulings={"lane": "SW" + lane[1:]})
    assert switched(ricochet.start(longer), Reading("lane", lane)) is None
