"""A whole run: what it covers and reports, that the seed alone decides it, and that it ends."""

import multiprocessing
import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.formats import Record, parse_record, replay
from dicespec.verification import Result, crashes, proofs, sampler, suite
from tests.rows import for_each

BASE = ("verify", "--seed", 1, "--players", 2)
forks = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches a worker")


def skipped(*_, **__):
    """Stand in for a part of a run, even in a worker."""


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    """Make a run take a moment: little play, little shrinking and no directed cases."""

    def tasks(scope, seed, _effort):
        yield partial(sampler._setups, scope)
        yield partial(sampler._endings, scope, str(seed), 3)
        yield partial(sampler._sample, scope, str(seed), [2, 12, 2])

    monkeypatch.setattr(sampler, "tasks", tasks)
    monkeypatch.setattr(sampler.Sampler, "examine_chance", skipped)
    monkeypatch.setattr(suite, "_ATTEMPTS", (60,))
    monkeypatch.setattr("dicespec.cli.verify.cores", lambda: 1)


def failures(result):
    return [each for each in result.json["properties"] if not each["ok"]]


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


@for_each(
    "ruling, ends",
    ("refill=never", False),
    ("lane=SRRRRRRRRRRRRWG", False),
    ("lane=SRRRRRRRRRRRWRRRRRRRRRRRWRRRRRG", True),  # Fair dice would need ages.
    ("rounds=20 dice=7 minimum=60k deck=2018", True),
)
def test_a_game_that_cannot_end_fails_and_a_long_one_does_not(dicespec, ruling, ends):
    result = dicespec(*BASE, *(f"--ruling={each}" for each in ruling.split()), "--json")
    failed = failures(result)
    assert result.status == (0 if ends else 1)
    assert [each["name"] for each in failed] == ([] if ends else ["every_game_ends"])
    assert "broken" not in statuses(result).values()
    assert (statuses(result)["vegas.end.four-rounds"] == "verified") == ("rounds" in ruling)
    assert not any(replay(parse_record(each["counterexample"])).state.is_over for each in failed)


@for_each(
    "arguments, cause",
    ("--game poker", "unknown game 'poker'"),
    ("--variant kicker", "did you mean 'kickers'"),
    ("--ruling refil=never", "did you mean 'refill'"),
    ("--players 0", "vegas.setup.players"),
    ("--players 9", "vegas.setup.players"),
    ("--game ricochet --players 5", "ricochet.setup.players"),
    ("--game ricochet --variant phantom", "the variant phantom belongs to las-vegas"),
    ("--variant phantom --ruling refill=never", "the switch refill belongs to ricochet"),
    ("--ruling dice=-1", "dice must be from 1 to 12, not -1"),
    ("--seed x", "--seed"),
    ("--jobs 0", "--jobs must be at least 1"),
)
def test_choices_that_cannot_be_used_exit_2(dicespec, arguments, cause):
    assert cause in dicespec("verify", *arguments.split()).refusal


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
    assert "ZeroDivisionError in dicespec.las_vegas.payout.settle" in result.out
    assert "[vegas.payout.ties]" in result.out
    assert 'game = "las-vegas"' in result.out
    assert 0 < len(re.findall(r'"(?:deal|roll|place) ', result.out.split("format = 1")[1])) <= 10
    assert result.out.splitlines()[-1] == "NOT OK. Repeat this run with --seed 1."


def test_a_setup_that_is_wrongly_refused_is_a_failure_and_not_bad_input(dicespec, monkeypatch):
    monkeypatch.setattr(sys.modules["dicespec.ricochet.setup"], "MOST_PLAYERS", 1)
    result = dicespec("verify", "--game", "ricochet", "--json")
    assert (result.status, statuses(result)["ricochet.setup.players"]) == (1, "broken")


@pytest.mark.parametrize("rule", ["Setup.__attrs_post_init__", "Roll.__str__", "State.__hash__"])
def test_rules_that_are_broken_to_the_core_get_a_report(dicespec, monkeypatch, rule):
    monkeypatch.setattr(f"dicespec.ricochet.{rule}", lambda _: 1 / 0)
    result = dicespec(*BASE, "--ruling", "chips=6")
    assert (result.status, "ZeroDivisionError" in result.out) == (1, True)


UNBUILDABLE = """
import attrs, sys
from dicespec import las_vegas, ricochet

las_vegas.VARIANTS  # Loads them.
rules = las_vegas.__name__, ricochet.__name__
for module in [module for name, module in sys.modules.items() if name.startswith(rules)]:
    for each in vars(module).values():
        if isinstance(each, type) and each.__module__.startswith(rules) and attrs.has(each):
            each.__init__ = lambda *_, **__: 1 / 0
from dicespec.cli import app
sys.exit(app.run(["verify", "--prove", "--players=2", "--jobs=1"]))
"""


def test_nothing_of_the_rules_is_built_on_import_so_that_any_fault_gets_a_report():
    done = subprocess.run([sys.executable, "-c", UNBUILDABLE], capture_output=True, check=False)
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    assert b"ZeroDivisionError" in done.stdout
    assert done.stdout.splitlines()[-1].startswith(b"NOT OK")


def for_ever(*_):
    while True:
        with suppress(Exception):  # Not even this keeps the watchdog out.
            sum(range(100))


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=forks)])
def test_a_rule_that_loops_for_ever_is_reported(dicespec, monkeypatch, jobs):
    monkeypatch.setattr(crashes, "PATIENCE", 0.3)
    monkeypatch.setattr(las_vegas.turn, "Skipped", for_ever)
    failure = failures(dicespec(*BASE, "--variant", "big-bills", "--jobs", jobs, "--json"))[0]
    assert failure["name"] == "every_call_of_the_rules_returns"
    assert "dicespec.las_vegas.turn.next_turn" in failure["reason"]
    assert "vegas.turn.skip" in failure["clauses"]
    assert parse_record(failure["counterexample"]).actions[0].startswith("place")


def test_a_full_run_that_misses_a_clause_is_not_ok(dicespec, monkeypatch):
    monkeypatch.setattr(sampler, "tasks", lambda *_: ())
    (gap,) = failures(result := dicespec("verify", "--json"))
    assert (gap["name"], gap["verdict"]) == ("every_clause_is_exercised", "undecided")
    assert "vegas.payout.ties" in gap["clauses"]
    assert (result.status, statuses(result)["vegas.payout.ties"]) == (1, "not reached")


@for_each("verdict, status", ("proved", 0), ("undecided", 1), ("refuted", 1))
def test_only_a_proof_is_ok_and_marks_its_clauses(dicespec, monkeypatch, verdict, status):
    words = {"name": "it_ends", "claim": "It ends.", "scope": "all [b]", "reason": "Just so."}
    ties, record = "vegas.payout.ties", Record(game="las-vegas", players=2)
    rest = {"cases": 1234, "notes": ("Dead: 3.",), "clauses": (ties,), "counterexample": record}
    answer = Result(**words, **rest, method="exhaustive", verdict=verdict)
    monkeypatch.setattr(proofs, "each_proof", lambda *_: [answer])
    result = dicespec(*BASE, "--prove", "--variant", "big-bills")
    assert (result.status, "Just so." in result.err) == (status, bool(status))
    for text in (f"{verdict}: it_ends", *words.values(), "1,234", "Dead: 3.", record.text()):
        assert text in result.out
    rows = dict(line.split()[:2] for line in result.out.splitlines() if line.startswith("vegas."))
    assert [name for name in rows if rows[name] == "proved"] == ([] if status else [ties])
    assert rows["vegas.turn.roll"] == "sampled"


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
    proved = {each["id"]: each["proved_by"] for each in report["clauses"] if each["proved"]}
    assert proved["vegas.payout.ties"] == "every_payout_is_by_rank"
    assert "vegas.setup.deck" in proved
    assert [row.split()[0] for row in result.out.splitlines() if "  proved " in row] == [*proved]


@forks
def test_a_failure_is_the_same_for_any_number_of_jobs_but_not_for_any_seed(dicespec, monkeypatch):
    monkeypatch.setattr(ricochet.colours, "exposed", lambda *_: False)
    run = partial(dicespec, "verify", "--game", "ricochet", "--players", 2, "--json", "--seed")
    assert failures(run(5, "--jobs", 2)) == failures(run(5)) != failures(run(6))


SMALL_RUN = """
import functools, multiprocessing, sys
import hypothesis
settings = hypothesis.settings.default
from dicespec.cli import app
from dicespec.verification import crashes, sampler, strategies, suite
multiprocessing.set_start_method("spawn")
sampler.tasks = lambda scope, *_: [functools.partial(sampler._sample, scope, "3", [0, 2, 1])]
perform = suite._perform
suite._perform = lambda tasks, *rest: perform(tasks[-2:], *rest)
assert app.run(["verify", "--players=2", "--json", "--seed=3", "--jobs", sys.argv[1]]) == 0
assert hypothesis.settings.default is settings
"""


def test_a_run_repeats_in_other_processes_and_changes_no_file_or_setting(tmp_path):
    def run(number):
        command, hashing = [sys.executable, "-c", SMALL_RUN, number], {"PYTHONHASHSEED": number}
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | hashing)

    assert run("1") == run("2")
    assert list(tmp_path.iterdir()) == []
