"""Every tool takes a house rule, claims no more than it knows of it, and refuses a bad one."""

import io
import json
from functools import partial
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from dicespec import las_vegas, ricochet
from dicespec.adapters.pettingzoo import env
from dicespec.conformance import Server, check
from dicespec.formats import Record, dumps, load_house_rules, loads, parse_record, replay, report
from dicespec.verification import crashes, invariants, sampler, strategies, suite
from tests.conformance.planting import leads
from tests.house import EXAMPLES, example, rule, written
from tests.logs.writing import MONEY, judged, reference_game
from tests.playing import after, unusable
from tests.ricochet.boards import board
from tests.rows import for_each

STAY = "next_starter", "return state.first_player"
TALKS = "needs_bill", "return print('Asked.') or usual(state, *more)"
OPENING = 'game = "las-vegas"\nplayers = 2\nvariants = ["ours"]\n'


@pytest.fixture
def verify(dicespec, monkeypatch):
    """Verify a rule's file on a few games, and give the failures and each clause's status."""
    monkeypatch.setattr(sampler, "_PARTS", 1)
    monkeypatch.setattr(sampler.Sampler, "examine_chance", lambda *_, **__: None)
    monkeypatch.setattr(suite, "_ATTEMPTS", (30,))
    whole = suite.verify
    monkeypatch.setattr(suite, "verify", lambda *a, **k: whole(*a, **k | {"effort": 0.02}))

    def call(path, *more):
        found = dicespec("verify", "--variant", path, "--seed=1", "--jobs=1", "--json", *more).json
        odd = {each["name"]: each for each in found["properties"] if each["verdict"] != "held"}
        return found["ok"], odd, {each["id"]: each["status"] for each in found["clauses"]}

    return call


@for_each("name", *EXAMPLES)
def test_an_example_takes_effect_and_breaks_only_what_it_amends(verify, name):
    (ok, odd, statuses), ours = verify(EXAMPLES[name], "--players=3"), example(name)
    assert (ok, odd, statuses[ours.clause]) == (True, {}, "verified")
    assert {clause for clause in statuses if statuses[clause] == "amended"} == ours.bears_on


@for_each(
    "game, point, body, failure",
    ("las_vegas", "payout", "return [{0: 90_000}]", "bills_are_conserved"),
    ("las_vegas", "next_deck", "return state.deck[1:] + state.deck[-1:]", "bills_are_conserved"),
    ("ricochet", "spoils", "return {0: more[0] + 1}", "chips_total_twenty_a_player"),
    ("las_vegas", "needs_bill", "return not state.casinos[more[0] - 1].bills", "every_casino_"),
    ("ricochet", "landing", "return 1", "every_game_ends"),
)
def test_a_rule_that_breaks_a_claim_unannounced_fails(verify, tmp_path, game, point, body, failure):
    ok, odd, _ = verify(written(tmp_path, game, point, body), "--players=2")
    assert not ok
    assert any(name.startswith(failure) for name in odd)


def test_one_rule_is_not_excused_by_what_another_amends(verify, tmp_path):
    path = written(tmp_path, "las_vegas", "next_deck", "return state.deck[1:] + state.deck[-1:]")
    assert "bills_are_conserved" in verify(path, "--variant", EXAMPLES["split_ties"])[1]
    assert verify(
        EXAMPLES["two_bills"], "--variant", EXAMPLES["split_ties"], "--variant=rainbow-bills"
    )[0]


@for_each(
    "body, cause",
    ("while True: pass", "line 5: the house rule ours failed in next_starter: it had not returned"),
    ("return next(seats) % 2", "line 2: the house rule ours played 'place"),
)
def test_a_rule_that_stalls_or_remembers_is_refused(dicespec, tmp_path, monkeypatch, body, cause):
    monkeypatch.setattr(crashes, "PATIENCE", 0.3)
    path = written(tmp_path, "las_vegas", "next_starter", body, more="seats = iter(range(10**9))")
    assert cause in dicespec("verify", "--variant", path, "--jobs=1", "--players=2").refusal


def test_a_claim_of_the_rules_own_is_checked_and_shrunk(verify, tmp_path):
    claim = "@rule.claim\ndef no_six(step):\n    assert str(step.action) != 'place 6'\n"
    path = written(tmp_path, "las_vegas", *STAY, more=claim)
    ok, odd, statuses = verify(path, "--players=2")
    record = parse_record(odd["no_six"]["counterexample"], load_house_rules(path))
    assert (ok, statuses["house.ours"], replay(record).ok) == (False, "broken", True)
    assert record.actions[-1] == "place 6"
    assert len(record.actions) < 12
    assert list(odd) == ["no_six"]


def test_verify_names_the_clauses_that_a_rule_replaces_unannounced(dicespec, verify, tmp_path):
    path = written(tmp_path, "las_vegas", *STAY)
    said = " ".join(dicespec("verify", "--variant", path, "--players=2", "--jobs=1").out.split())
    assert "in place of vegas.round.first-player, which it does not amend" in said


def test_a_rule_that_does_nothing_is_a_finding_and_no_proof_is_claimed(verify, tmp_path):
    path = written(tmp_path, "las_vegas", "next_starter", "return usual(state)")
    ok, odd, statuses = verify(path, "--players=2")
    assert (ok, statuses["house.ours"]) == (True, "not reached")
    assert "never took effect" in odd["house_rules_take_effect"]["reason"]
    _, odd, _ = verify(path, "--players=2", "--prove")
    assert {each["verdict"] for each in odd.values()} == {"finding", "undecided"}


def test_a_simulation_compares_with_and_without_whatever_the_jobs(dicespec):
    command = "simulate", "--against", EXAMPLES["split_ties"], "--games=6", "--json"
    found = dicespec(*command).json
    assert found == dicespec(*command, "--jobs=2").json
    assert (found["variants"], found["against"]["variants"]) == ([], ["split-ties"])
    assert found["against"]["clauses"]["house.split-ties"]["times"] > 0


def test_a_game_is_saved_before_its_rule_is_refused_and_replays_with_the_file(dicespec, tmp_path):
    path = written(tmp_path, "las_vegas", "next_starter", "return [0, 0, 0][state.round]")
    saved = tmp_path / "game.toml"
    result = dicespec("play", "--variant", path, "--seat=random", "--seat=random", "--save", saved)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "ours.py, line 5: the house rule ours failed in next_starter: IndexError" in result.err
    assert "--variant FILE.py" in dicespec("replay", saved).refusal
    assert "[house.ours]" in dicespec("replay", saved, "--variant", path).out


@for_each("command", "verify --jobs=2", "simulate --jobs=2")
def test_a_bad_rule_gets_one_line_from_any_command(dicespec, tmp_path, command):
    path, (name, *more) = written(tmp_path, "las_vegas", "needs_bill", "pass"), command.split()
    error = dicespec(name, "--variant", path, *more).refusal
    assert "ours.py, line 3: the house rule ours gave a bad answer to needs_bill" in error


@for_each("command", "verify --jobs=1", "simulate", "replay game.toml", "odds game.toml")
def test_a_rule_that_deals_nothing_is_refused(dicespec, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    path = written(tmp_path, "las_vegas", "needs_bill", "return False")
    Path("game.toml").write_text(f'{OPENING}actions = ["deal 50k"]')
    error = dicespec(*command.split(), "--variant", path).refusal
    assert "ours.py, line 3: the house rule ours deals no bill to any casino" in error


@for_each(
    "command",
    "simulate --games=1 --from game.toml",
    "replay game.toml",
    "odds game.toml --work=1",
    "review game.toml --work=1",
    "check --log game.jsonl",
)
def test_what_a_rule_prints_is_kept_out_of_json(dicespec, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    path = written(tmp_path, "las_vegas", *TALKS, more="print('Loaded.')")
    log = reference_game(2, Random(1), variants=[rule(las_vegas)])
    Path("game.jsonl").write_text("\n".join(map(json.dumps, log)))
    Path("game.toml").write_text(f'{OPENING}actions = ["deal 50k"]')
    result = dicespec(*command.split(), "--variant", path, "--json")
    assert (result.status, type(result.json)) == (0, dict)
    assert "Asked." in result.err


def test_nor_does_it_spoil_the_json_of_verify(verify, tmp_path):
    assert verify(written(tmp_path, "las_vegas", *TALKS), "--players=2")[0]


def test_serve_offers_the_rules_of_its_file(dicespec, monkeypatch):
    start = {"op": "start", "game": "ricochet", "players": 2, "variants": ["bump-back"]}
    for options, key in ([], "error"), (["--variant", EXAMPLES["bump_back"]], "view"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(start).encode())))
        assert key in dicespec("serve", *options).json


@for_each("name", "split_ties", "bills_stay", "shuffle_back", "doubles_again")
def test_a_program_passes_with_a_rule_and_is_blamed_on_it_without(name):
    ours, server = example(name), Server()
    options = {"variants": [ours], "players": 2, "games": 1, "clauses": [ours.clause]}
    assert check(Server([ours]), **options).ok
    found = check(lambda request: server(request | {"variants": []}), **options)
    assert leads(found.failures) == [ours.clause]
    assert ours.text[:30] in str(found)


@for_each("name", "split_ties", "two_bills", "bills_stay", "top_casino_starts")
def test_so_is_a_log(name):
    ours, play = example(name), partial(reference_game, 3, deals=False, shown=MONEY)
    log = [*play(Random(1), variants=[ours])]
    assert judged(log, house_rules=[ours], clauses=[ours.clause]).ok
    assert "--variant FILE.py" in unusable(judged, log)
    header, *usual = play(Random(1))
    assert leads(judged([log[0], *usual], house_rules=[ours]).failures) == [ours.clause]
    assert "no game in the log has" in unusable(judged, [header, *usual], house_rules=[ours])


def rising(_usual, state, casino):
    totals = [0, *(sum(each.bills) for each in state.casinos)]
    return totals[casino] <= totals[casino - 1]


def until_a_small_bill(_usual, state, casino):
    return min(state.casinos[casino - 1].bills, default=90_000) > 40_000


@pytest.mark.parametrize("needs_bill", [rising, until_a_small_bill])
def test_piles_are_right_if_a_rule_can_deal_them_in_any_order(needs_bill):
    ours = rule(las_vegas, needs_bill=needs_bill)
    play = partial(reference_game, 2, deals=False, shown=MONEY, rulings={"rounds": 1})
    for seed in range(5):
        log = [*play(Random(seed), variants=[ours])]
        assert judged(log, house_rules=[ours]).ok
        log[1]["view"]["casinos"][5]["bills"] = []
        found = judged(log[:2], house_rules=[ours])
        assert (leads(found.failures), "Casino 6 has" in str(found)) == ([ours.clause], True)


def test_piles_are_not_blamed_if_the_search_for_their_order_gives_up(monkeypatch):
    monkeypatch.setattr("dicespec.conformance.logs.piles._MOST_TRIED", 5)
    ours = rule(las_vegas, needs_bill=rising)
    log = reference_game(2, Random(0), deals=False, shown=MONEY, variants=[ours])
    assert "line 2: these piles have too many orders" in unusable(judged, log, house_rules=[ours])


def test_a_game_is_refereed_though_its_rule_allows_only_one_order_of_a_split():
    ours = rule(ricochet, allows=lambda _, __, choice: str(choice) != "move 0+2 15+1")
    table = after(board([0, 15], variants=[ours]), "roll 1 2")
    record = Record.of(table, [ricochet.Split(ricochet.Move(15, 1), ricochet.Move(0, 2))])
    assert report(record, replay(record))["ok"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(strategies.positions(strategies.setups(ricochet, variants=[example("bump_back")])))
def test_the_strategies_draw_tables_that_keep_to_a_rule_and_load_back(state):
    assert invariants.check_rules(ricochet, state)
    assert loads(dumps(state), [example("bump_back")]) == state


def test_the_environments_offer_only_what_a_rule_allows():
    ours = rule(las_vegas, allows=lambda _, at, choice: choice == las_vegas.legal_actions(at)[0])
    (game := env(las_vegas.Setup(2, [ours]))).reset(seed=1)
    assert game.last()[0]["action_mask"].sum() == 1
    assert not game.observation_space("player_0")["observation"].is_bounded("above")
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("dicespec.adapters.openspiel").register(ours, example("split_ties"))
    game = pyspiel.load_game("dicespec_las_vegas(variants=ours+split-ties,rounds=1)")
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)
