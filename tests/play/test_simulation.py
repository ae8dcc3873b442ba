"""The figures of a simulation, wherever its games are played."""

import csv
import gc
import io
import json
import multiprocessing
import os
import tracemalloc
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import accumulate, groupby
from math import exp, lgamma, pi, sqrt
from pathlib import Path
from statistics import mean, pstdev, stdev
from unittest.mock import Mock

import pytest
from attrs import astuple, evolve
from distributed import Client, LocalCluster

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.analysis.findings import student, wilson
from dicespec.formats import from_position, view
from dicespec.kits import kit_for
from dicespec.play import BotError, csv_rows, random_bot, simulate
from tests.playing import unusable
from tests.rows import for_each
from tests.tables import SETUPS, choosing, random_game

TRIO = las_vegas.Setup(3, ["phantom"])
BOTS = ["greedy", random_bot, "dicespec.play:random_bot"]
# With so few bills in the whole game, the win is often shared.
TINY = las_vegas.Setup(2, deck={50_000: 2})
FEW = las_vegas.Setup(3, deck={50_000: 3})
MORE = las_vegas.Setup(3, deck={50_000: 2, 20_000: 4})
FEW_DICE = evolve(FEW, dice=2)


def played(*arguments, **how):
    games = []
    return simulate(*arguments, on_game=games.append, **how), games


def watcher(seen):
    """Return a random bot that lists the states at which it is asked."""
    return lambda state, choices, rng: seen.append(state) or rng.choice(choices)


def trial(**how):
    other = evolve(TRIO, spare_white="left-out")
    return played(TRIO, 9, bots=BOTS, seed=5, against=other, rotate=True, **how)


def test_any_number_of_jobs_from_any_thread_gives_the_same_result():
    with ThreadPoolExecutor(1) as thread:
        assert trial() == trial(jobs=2) == thread.submit(trial, jobs=3).result()
    assert not multiprocessing.active_children()


def test_any_executor_gives_the_same_result_and_stays_open():
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": "."}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **local)
    with cluster, Client(cluster, timeout=120) as client, ThreadPoolExecutor(3) as threads:
        for executor in (threads, client.get_executor()):
            assert trial(executor=executor) == trial()
            assert executor.submit(abs, -1).result() == 1


def test_few_tasks_are_in_flight_and_a_failure_cancels_them():
    futures = [Future() for _ in range(6)]
    futures[0].set_exception(BotError("faulty"))
    executor = Mock(Executor, submit=Mock(side_effect=futures))
    with pytest.raises(BotError):
        simulate(TINY, 10**9, executor=executor, jobs=2)
    assert [future.cancelled() for future in futures] == [False, *[True] * 5]


def test_the_figures_agree_with_what_a_bot_saw():
    result, games = played(TINY, 60, bots=watcher(seen := []), progress=(told := []).append)
    turns = [game.turns for game in games]
    openings = [n for n, at in enumerate(seen) if at.round == 1 and sum(map(len, at.hands)) == 16]
    assert [*accumulate(turns, initial=0)] == [*openings, len(seen)]
    assert told == [16, 32, 48, 60]
    lengths = mean(turns), pstdev(turns), min(turns), max(turns)
    assert astuple(result.length) == pytest.approx(lengths)
    assert result.clauses["vegas.turn.place"].times == len(seen)
    assert astuple(result.clauses["vegas.payout.when"]) == (240, 60)
    assert result.shared == result.clauses["vegas.end.shared"].games > 0
    assert sum(result.wins) == result.games == 60


def test_a_game_that_ends_on_its_last_allowed_turn_is_finished():
    setup = las_vegas.Setup(2, ["rainbow-bills"])
    turns = simulate(setup, 1).length.longest
    assert simulate(setup, 1, max_turns=turns).unfinished == 0
    assert simulate(setup, 1, max_turns=turns - 1).unfinished == 1


def test_wilson_intervals():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson(1, 10)[1] == 1


def test_memory_stays_flat_as_games_grow_tenfold():
    held = []

    def weigh(played):
        if played in {100, 1000}:
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        with Path(os.devnull).open("w") as nowhere:
            setup, rows = evolve(TINY, dice=1, rounds=1), csv_rows(nowhere)
            simulate(setup, 1000, against=evolve(setup, first=1), progress=weigh, on_game=rows)
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 10_000


def test_a_workers_fault_comes_back_and_leaves_no_process():
    with pytest.raises(BotError, match=r"raised TypeError"):
        simulate(TINY, 10**6, bots=os.getpid, jobs=2)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", " =1", "\t=1", "\r=1"])
def test_no_csv_cell_is_a_formula(name):
    result = simulate(TINY, 1, bots=Mock(wraps=random_bot, __name__=name))
    rows = list(csv.reader(result.to_csv().splitlines()))
    assert {len(row) for row in rows} == {5}
    assert {row[2][0] for row in rows if row[0] == "bot"} in ({"'"}, {"\\"})


@for_each(
    "arguments, cause",
    ({"games": 0}, "games must be at least 1"),
    ({"games": True}, "games must be a whole number"),
    ({"jobs": 0}, "jobs must be at least 1"),
    ({"jobs": 10_000}, "jobs must be at most"),
    ({"seed": "1"}, "seed"),
    ({"max_turns": 0}, "max_turns"),
    ({"bots": ["random"] * 3}, "or 2, not 3"),
    ({"bots": []}, "not 0"),
    ({"bots": [1, 2]}, "a bot must be a function"),
    ({"rotate": "no"}, "rotate must be True or False"),
    ({"on_game": "games.csv"}, "on_game must be a function"),
    ({"progress": True}, "progress must be a function"),
    ({"against": TINY}, "games to compare must be at least 2"),
    ({"against": TRIO, "games": 2}, "same game and players"),
    ({"against": ricochet.Setup(2), "games": 2}, "same game and players"),
    ({"against": {"tie-break": "shared"}, "games": 2}, "set-up"),
    ({"bots": lambda *_: None, "games": 2, "jobs": 2}, "<lambda> cannot be sent"),
    ({"setup": [*random_game(TINY)][-1]}, "the game is over"),
    ({"executor": 4}, "executor"),
    ({"setup": "ricochet"}, "set-up"),
)
def test_bad_arguments_are_named(arguments, cause):
    assert cause in unusable(simulate, **{"setup": TINY, "games": 1, **arguments})


def test_each_reading_gets_its_own_result_and_the_differences_are_paired_means():
    result, games = played(FEW, 40, against=MORE, rotate=True)
    pairs, found = list(zip(games[::2], games[1::2], strict=True)), result.differences

    def expected(figure):
        changes = [figure(changed) - figure(first) for first, changed in pairs]
        reach = 2.022691 * stdev(changes) / sqrt(40)
        assert reach > 0
        return pytest.approx([mean(changes) + side * reach for side in (0, -1, 1)], rel=1e-5)

    def won(game, seat):
        return (seat % 3 in game.winners) / len(game.winners)

    assert result.against == simulate(MORE, 40, rotate=True)
    assert evolve(result, against=None, differences=None) == simulate(FEW, 40, rotate=True)
    assert result.shared > 0
    assert astuple(found.turns) == expected(lambda game: game.turns)
    assert astuple(found.margin) == expected(lambda g: max(g.scores) - sorted(g.scores)[-2])
    for n in range(3):
        assert astuple(found.wins[n]) == expected(lambda game, n=n: won(game, n))
        assert astuple(found.bot_wins[n]) == expected(lambda game, n=n: won(game, n + game.number))


def test_only_the_pairs_that_a_reading_touches_differ():
    setup = las_vegas.Setup(2, deck={50_000: 1, 100_000: 1, 150_000: 1})
    result = simulate(setup, 60, against=evolve(setup, tie_break="shared"))
    assert result.differences.games == result.clauses["vegas.end.most-bills"].games > 0
    assert result.differences.turns.mean == result.differences.margin.mean == 0


@pytest.mark.parametrize(("pairs", "unseen"), [(2, 0.8419), (10, 0.3085), (100, 0.0362)])
def test_a_change_that_never_varies_allows_for_the_pairs_that_were_not_seen(pairs, unseen):
    """``unseen`` is the top of Clopper and Pearson's interval for none in so many."""
    one, two = (evolve(TINY, dice=1, rounds=rounds) for rounds in (1, 2))
    found = simulate(one, pairs, against=two, max_turns=10).differences
    assert astuple(found.turns) == pytest.approx((2, 2 - 12 * unseen, 2 + 8 * unseen), abs=1e-3)


def test_the_bots_go_round_the_seats_and_keep_their_own_wins():
    bots = [watcher(seen := []), "greedy", "random"]
    result, games = played(las_vegas.Setup(3), 9, bots=bots, rotate=True)
    assert [seat for seat, _ in groupby(state.turn for state in seen)] == [0, 1, 2] * 3
    assert games[1].bots == ("random", "<lambda>", "greedy")
    winners = [game.bots[seat] for game in games for seat in game.winners]
    assert result.by_bot.wins == tuple(map(winners.count, result.bots)) != result.wins


@pytest.mark.parametrize("name", ["every-module", "solitaire", "ricochet"])
def test_games_go_on_from_a_table(name):
    table = choosing(SETUPS[name])[-1]
    result = simulate(table, 2, bots=watcher(seen := []), against=table.setup)
    assert seen.count(table) == 4
    assert result.start == result.against.start == table
    assert from_position(table.setup, json.loads(json.dumps(result.to_dict()["start"]))) == table


def test_a_table_is_played_on_under_the_changed_reading():
    table = from_position(ricochet.Setup(2), {"chips": [[0, 13], [0]], "roll": "1 2"})
    other = simulate(table, 2, against=ricochet.Setup(2, passing="allowed"), max_turns=1).against
    assert (other.start.setup.passing, view(other.start)) == ("allowed", view(table))
    with pytest.raises(RuleViolation, match="impossible under the changed reading"):
        simulate(table, 2, against=ricochet.Setup(2, lane="SWWWWWWWWWWWG"))


def test_scores_are_the_money_or_the_chips_and_a_lone_margin_is_over_the_best_rival():
    _, games = played(SETUPS["solitaire"], 4)
    assert [game.margin for game in games] == [g.scores[0] - max(g.scores[1:]) for g in games]
    assert min(game.margin for game in games) < 0
    assert {sum(game.scores) for game in played(ricochet.Setup(2), 3)[1]} == {40}
    for game in played(las_vegas.Setup(3), 3)[1]:
        assert all(score % 10_000 == 0 for score in game.scores)
        assert all(game.scores[seat] == max(game.scores) > 0 for seat in game.winners)


def test_a_game_that_is_stopped_counts_in_no_figure():
    result, games = played(FEW, 40, against=FEW_DICE, max_turns=67)
    done = [game for game in games[::2] if game.finished]
    assert 5 < len(done) == 40 - result.unfinished < 35
    assert result.win_rates == pytest.approx([won / len(done) for won in result.wins])
    assert result.intervals[0] == wilson(result.win_rates[0], len(done))
    assert result.clauses["vegas.turn.place"].times == sum(game.turns for game in done)
    found, others = result.differences, [games[2 * game.number + 1] for game in done]
    assert (found.games, found.pairs) == (40, len(done))
    assert found.turns.mean == pytest.approx(mean(g.turns for g in others) - result.length.mean)
    assert sum(change.mean for change in found.wins) == pytest.approx(0)


def test_a_row_parts_shared_winners_by_spaces():
    page, (game, *_) = io.StringIO(), played(FEW, 1, seed=-7)[1]
    csv_rows(page)(evolve(game, winners=(0, 2), turns=9, scores=(5, 1, 5)))
    assert page.getvalue().splitlines()[1] == "-7,0,0,1,0 2,9,0,5,1,5,random,random,random"


def test_if_no_game_finishes_nothing_is_claimed():
    page = io.StringIO()
    result = simulate(FEW, 2, max_turns=1, against=MORE, on_game=csv_rows(page))
    assert (result.unfinished, result.length, result.intervals) == (2, None, ((0, 1),) * 3)
    assert result.to_dict()["differences"] is None
    assert page.getvalue().splitlines()[2] == "0,0,1,0,,1,,0,0,0,random,random,random"


def test_order_of_play_counts_from_the_winner_of_the_roll_off():
    result, games = played(ricochet.Setup(3), 6, bots=watcher(seen := []))
    turns, expected = [state.turn for state in seen], [0, 0, 0]
    for game in games:
        for seat in game.winners:
            expected[turns[:3].index(seat)] += 1 / len(game.winners)
        del turns[: game.turns]
    assert result.by_order.wins == pytest.approx(expected)
    assert result.by_order.wins != result.wins


def test_no_paired_interval_leaves_what_is_possible():
    runs = [simulate(FEW, 2, seed=n, max_turns=80, against=FEW_DICE).differences for n in range(9)]
    assert max(abs(end) for run in runs for each in run.wins for end in astuple(each)) == 1
    assert max(abs(end) for run in runs for end in astuple(run.margin)) == 150_000
    assert min(run.turns.low for run in runs) == -80


def test_no_score_passes_the_most_that_the_kit_allows():
    setup = las_vegas.Setup(2, ["bonus-cards"], deck={50_000: 1})
    best = max(max(game.scores) for game in played(setup, 40)[1])
    assert 50_000 < best <= kit_for(setup).values.most_score(setup)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 6, 30, 999])
def test_students_t_leaves_two_and_a_half_percent_in_each_tail(freedom):
    power, step = (freedom + 1) / 2, student(freedom) / 2000
    peak = exp(lgamma(power) - lgamma(freedom / 2)) / sqrt(freedom * pi)
    heights = (peak * (1 + ((n + 0.5) * step) ** 2 / freedom) ** -power for n in range(2000))
    assert sum(heights) * step == pytest.approx(0.475, abs=2e-5)
