import os
import subprocess
import sys

import pytest

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, replay
from dicespec.verification import Result, proofs

pytestmark = pytest.mark.usefixtures("brief")

BASE = ("verify", "--seed", 1, "--players", 2)


def statuses(result):
    return {clause["id"]: clause["status"] for clause in result.json["clauses"]}


def test_the_table_has_a_row_for_each_clause_and_ends_with_the_seed(dicespec):
    result = dicespec("verify", "--game", "ricochet")
    rows = [line.split() for line in result.out.splitlines() if line.startswith("ricochet.")]
    assert [row[0] for row in rows] == [name for name in clauses() if name.startswith("ricochet.")]
    assert ["vegas.*", "not", "applicable"] in map(str.split, result.out.splitlines())
    assert result.status == 0
    assert result.out.splitlines()[-1].startswith("OK. Repeat this run with --seed ")


def test_a_variant_implies_its_game_and_narrows_the_clauses(dicespec):
    result = dicespec(*BASE, "--variant", "Kickers", "--json")
    assert (result.status, result.json["ok"], result.json["seed"]) == (0, True, 1)
    assert statuses(result)["boulevard.kickers.kick"] == "verified"
    for clause in ("boulevard.kickers.large", "vegas.phantom.rank", "ricochet.red.pot"):
        assert statuses(result)[clause] == "not applicable"
    for each in result.json["properties"]:
        assert (each["ok"], each["method"], each["counterexample"]) == (True, "sampled", None)
        assert each["cases"] > 0


@pytest.mark.parametrize(
    ("ruling", "ends"),
    [
        ("refill=never", False),
        ("lane=SRRRRRRRRRRRRWG", False),
        ("lane=SRRRRRRRRRRRWRRRRRRRRRRRWRRRRRG", True),  # Fair dice would need ages.
        ("rounds=20", True),
    ],
)
def test_a_game_that_cannot_end_fails_and_a_long_one_does_not(dicespec, ruling, ends):
    result = dicespec(*BASE, "--ruling", ruling, "--json")
    failed = [each for each in result.json["properties"] if not each["ok"]]
    assert (result.status, [each["name"] for each in failed]) == (
        1 - ends,
        ["every_game_ends"][ends:],
    )
    assert "broken" not in statuses(result).values()
    assert not any(replay(parse_record(each["counterexample"])).state.is_over for each in failed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--game poker", "unknown game 'poker'"),
        ("--variant kicker", "did you mean 'kickers'"),
        ("--ruling refil=never", "did you mean 'refill'"),
        ("--ruling refill=sometimes", "unknown refill value"),
        ("--ruling lane=SWG", "ricochet.setup.lane-shape"),
        ("--players 0", "vegas.setup.players"),
        ("--players 9", "vegas.setup.players"),
        ("--game ricochet --players 5", "ricochet.setup.players"),
        ("--variant kickers --variant extra-dice --players 8", "boulevard.kickers.players"),
        ("--variant solitaire --variant phantom", "boulevard.solitaire.combinations"),
        ("--game ricochet --variant phantom", "the variant phantom belongs to las-vegas"),
        ("--variant phantom --ruling refill=never", "the switch refill belongs to ricochet"),
        ("--ruling rounds=21", "rounds must be from 1 to 20, not 21"),
        ("--ruling dice=-1", "dice must be from 1 to 12, not -1"),
        ("--ruling chips=many", "chips must be a whole number"),
        ("--ruling deck=2020", "the year 2012 or 2018"),
        ("--seed x", "--seed"),
        ("--jobs 0", "--jobs must be at least 1"),
    ],
)
def test_choices_that_cannot_be_used_exit_2(dicespec, arguments, cause):
    result = dicespec("verify", *arguments.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err


def test_a_fault_gives_its_clause_and_a_short_game(dicespec, monkeypatch):
    monkeypatch.setattr(ricochet.colours, "exposed", lambda *_: False)
    result = dicespec("verify", "--game", "ricochet", "--seed", 1, "--json")
    failure = result.json["properties"][0]
    assert (result.status, result.json["ok"], failure["ok"]) == (1, False, False)
    assert failure["clauses"][0] == "ricochet.blue.capture"
    assert statuses(result)["ricochet.blue.capture"] == "broken"
    record = parse_record(failure["counterexample"])
    assert len(record.actions) <= 8
    monkeypatch.undo()
    assert "ricochet.blue.capture" in [event.clause for event in replay(record).steps[-1].events]


def test_a_crash_is_a_failure_of_the_rule_it_happened_in(dicespec, monkeypatch):
    monkeypatch.setattr(las_vegas.events, "Cancelled", lambda *_: 1 / 0)
    result = dicespec(*BASE, "--variant", "big-bills")
    assert (result.status, result.err) == (1, "")
    assert "ZeroDivisionError in dicespec.las_vegas.payout.rank" in result.out
    assert "[vegas.payout.ties]" in result.out
    assert 'game = "las-vegas"' in result.out
    assert result.out.splitlines()[-1] == "NOT OK. Repeat this run with --seed 1."


def test_a_setup_that_is_wrongly_refused_is_a_failure_and_not_bad_input(dicespec, monkeypatch):
    monkeypatch.setattr(sys.modules["dicespec.ricochet.setup"], "MOST_PLAYERS", 1)
    result = dicespec("verify", "--game", "ricochet", "--json")
    assert (result.status, statuses(result)["ricochet.setup.players"]) == (1, "broken")


def test_a_refuted_house_rule_exits_1_with_its_record(dicespec):
    result = dicespec(*BASE, "--prove", "--ruling", "lane=SRRRRRRRRRRRRWG", "--json")
    (refuted,) = (
        each
        for each in result.json["properties"]
        if each["method"] == "exhaustive" and not each["ok"]
    )
    assert (result.status, refuted["verdict"]) == (1, "refuted")
    assert replay(parse_record(refuted["counterexample"])).ok
    assert refuted["reason"] in result.err


@pytest.mark.parametrize(("verdict", "status"), [("proved", 0), ("undecided", 1)])
def test_only_a_proof_is_ok(dicespec, monkeypatch, verdict, status):
    words = {"name": "it_ends", "claim": "It ends.", "scope": "all [b]", "reason": "Just so."}
    answer = Result(**words, method="exhaustive", verdict=verdict, cases=1234, notes=("Dead: 3.",))
    monkeypatch.setattr(proofs, "each_proof", lambda *_: [answer])
    result = dicespec(*BASE, "--prove", "--variant", "big-bills")
    assert result.status == status
    for text in (f"{verdict}: it_ends", "It ends.", "all [b]", "1,234", "Just so.", "Dead: 3."):
        assert text in result.out


def test_each_clause_is_marked_proved_or_sampled(dicespec):
    command = (*BASE, "--prove", "--ruling", "lane=SWWRRRRRRRRRG", "--ruling", "chips=6")
    rows = {
        row[0]: row[1] for row in map(str.split, dicespec(*command).out.splitlines()) if row[1:]
    }
    marks = {each["id"]: each for each in dicespec(*command, "--json").json["clauses"]}
    assert (rows["ricochet.move.split"], rows["ricochet.setup.lane-shape"]) == ("proved", "sampled")
    assert marks["ricochet.move.split"]["proved_by"] == "every_move_is_lawful"
    assert [name for name in rows if rows[name] == "proved"] == [
        name for name, clause in marks.items() if clause["proved"]
    ]


def test_a_deck_that_runs_out_is_a_finding_and_breaks_no_clause(dicespec):
    command = (*BASE, "--prove", "--variant", "big-bills", "--ruling", "deck=50k:1")
    result = dicespec(*command, "--ruling", "dice=1")
    assert (result.status, "finding: the_deck_never_runs_out" in result.out) == (0, True)
    report = dicespec(*command, "--ruling", "dice=1", "--json").json
    (deck,) = (each for each in report["properties"] if each["finding"])
    assert (report["ok"], deck["ok"], deck["verdict"]) == (True, True, "finding")
    assert replay(parse_record(deck["counterexample"])).ok
    assert "The game works, and no rule is broken." in result.out.splitlines()[-1]
    assert not {"refuted", "NOT", "suspect"} & set(result.out.replace(":", " ").split())
    assert ["vegas.setup.deck", "proved"] in [row.split()[:2] for row in result.out.splitlines()]


def test_a_seed_repeats_across_processes_and_leaves_no_litter(tmp_path):
    program = (
        "import sys; from dicespec.cli import app; from dicespec.verification import sampler as s;"
        "sample = s._sample; s._sample = lambda a, b, _, c: sample(a, b, [1, 1, 1], c);"
        "s._directed = s._endings = s.chance_task = lambda *_: None; s.LONGEST_GAME = 40;"
        "sys.exit(app.run('verify --players 2 --json --seed 3 --jobs 1'.split()))"
    )

    def run(hash_seed):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=environment
        )

    assert run("1") == run("2")
    assert list(tmp_path.iterdir()) == []


def test_a_table_with_its_own_numbers_is_verified(dicespec):
    numbers = "rounds=5", "dice=7", "minimum=60k", "deck=2018"
    result = dicespec(*BASE, *(f"--ruling={each}" for each in numbers), "--json")
    assert (result.status, statuses(result)["vegas.end.four-rounds"]) == (0, "verified")
