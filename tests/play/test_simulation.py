import csv
import gc
import multiprocessing
import os
import tracemalloc
from collections import Counter
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import mean, pstdev

import pytest
from distributed import Client, LocalCluster

from dicespec import InputError, las_vegas, ricochet
from dicespec.play import BotError, csv_rows, random_bot, simulate
from dicespec.sampling.intervals import wilson

TRIO = las_vegas.Setup(3, ["phantom"])
BOTS = ["greedy", random_bot, "dicespec.play:random_bot"]
# With two like bills in the whole game, the win is often shared.
TINY = las_vegas.Setup(2, deck={50_000: 2})


def trial(**how):
    games, other = [], las_vegas.Setup(3, ["phantom"], spare_white="left-out")
    how |= {"against": other, "rotate": True, "on_game": games.append}
    return simulate(TRIO, 23, bots=BOTS, seed=5, **how), games


@pytest.fixture(scope="module")
def alone():
    return trial()


class Lazy(Executor):
    """Runs a task only when its result is asked for, and remembers every future."""

    def __init__(self):
        self.futures, self.most_waiting = [], 0

    def submit(self, task):
        class Deferred(Future):
            def result(self):
                self.set_result(None)
                return task()

        self.futures.append(Deferred())
        self.most_waiting = max(self.most_waiting, sum(not f.done() for f in self.futures))
        return self.futures[-1]


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_any_number_of_jobs_gives_the_same_result(alone, jobs):
    assert trial(jobs=jobs) == alone
    assert not multiprocessing.active_children()


def test_any_executor_gives_the_same_result_and_stays_open(alone):
    spawn = multiprocessing.get_context("spawn")
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, spawn)):
        with executor:
            assert trial(executor=executor) == alone
            assert executor.submit(abs, -1).result() == 1


def test_a_dask_cluster_gives_the_same_result(alone, tmp_path):
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            **local,
        ) as cluster,
        Client(cluster, timeout=120) as client,
    ):
        assert trial(executor=client.get_executor()) == alone


def test_another_seed_gives_another_result(alone):
    assert simulate(TRIO, 23, bots=BOTS, seed=-5, rotate=True).clauses != alone[0].clauses


def test_the_figures_agree_with_what_a_bot_saw():
    turns = []

    def counting(state, choices, rng):
        if state.round == 1 and not any(casino.bets for casino in state.casinos):
            turns.append(0)
        turns[-1] += 1
        return rng.choice(choices)

    result = simulate(TINY, 60, bots=counting)
    assert len(turns) == result.games == 60
    assert result.length.mean == pytest.approx(mean(turns))
    assert result.length.deviation == pytest.approx(pstdev(turns))
    assert (result.length.shortest, result.length.longest) == (min(turns), max(turns))
    assert result.clauses["vegas.turn.place"].times == sum(turns)
    assert (
        result.clauses["vegas.payout.when"].times,
        result.clauses["vegas.payout.when"].games,
    ) == (240, 60)
    assert result.shared == result.clauses["vegas.end.shared"].games > 0
    assert sum(result.wins) == 60


def test_a_game_at_the_cap_is_unfinished_and_wins_nothing():
    result = simulate(ricochet.Setup(2, lane="SRRRRRRRRRRRRWG"), 4, max_turns=30)
    assert (result.unfinished, result.wins, result.length) == (4, (0, 0), None)


def test_a_game_that_ends_on_its_last_allowed_turn_is_finished():
    setup = las_vegas.Setup(2, ["rainbow-bills"])
    turns = simulate(setup, 1).length.longest
    assert simulate(setup, 1, max_turns=turns).unfinished == 0
    assert simulate(setup, 1, max_turns=turns - 1).unfinished == 1


def test_wilson_intervals():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson(1, 10)[1] == 1


def test_progress_counts_up_to_all_the_games():
    seen = []
    simulate(TINY, 30, progress=seen.append)
    assert seen == sorted(set(seen))
    assert seen[0] < seen[-1] == 30


def test_few_tasks_are_in_flight():
    executor = Lazy()
    simulate(TINY, 1000, max_turns=1, executor=executor, jobs=2)
    assert executor.most_waiting <= 6 < len(executor.futures)


def test_a_failure_cancels_the_waiting_tasks():
    executor = Lazy()
    with pytest.raises(BotError):
        simulate(TINY, 10**9, bots=lambda *_: None, executor=executor)
    assert Counter(future.cancelled() for future in executor.futures) == {False: 1, True: 95}


def test_memory_stays_flat_as_games_grow_tenfold():
    held = []

    def weigh(played):
        if played in {200, 2000}:
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        with Path(os.devnull).open("w") as nowhere:
            how = {"against": ricochet.Setup(2, first=1), "on_game": csv_rows(nowhere)}
            simulate(ricochet.Setup(2), 2000, max_turns=1, progress=weigh, rotate=True, **how)
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 20_000


def test_a_bot_that_cannot_travel_is_named():
    with pytest.raises(BotError, match="<lambda> cannot be sent"):
        simulate(TINY, 4, bots=lambda state, choices, rng: choices[0], jobs=2)


def test_a_workers_fault_comes_back_and_leaves_no_process():
    with pytest.raises(BotError, match=r"raised TypeError"):
        simulate(TINY, 10**6, bots=os.getpid, jobs=2)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@x", " =1", "\t=1", "\r=1"])
def test_no_csv_cell_is_a_formula(name):
    def bot(state, choices, rng):
        return choices[0]

    bot.__name__ = name
    rows = list(csv.reader(simulate(TINY, 1, bots=bot).to_csv().splitlines()))
    assert {len(row) for row in rows} == {5}
    assert {row[2][0] for row in rows if row[0] == "bot"} <= {"'", "\\"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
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
        ({"executor": 4}, "executor"),
        ({"setup": "ricochet"}, "set-up"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        simulate(**{"setup": TINY, "games": 1, **arguments})
