"""Measure the reference against its targets: `bench.py PYTHON`, a Python that has `lasvegas`."""

import gc
import platform
import random
import subprocess
import sys
import tracemalloc
from contextlib import ExitStack
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from statistics import median
from time import process_time
from typing import NamedTuple

from contenders import CONTENDERS
from strength import assumed_game

from dicespec import las_vegas, ricochet
from dicespec.analysis import odds, review
from dicespec.kits import kit_for

ROUNDS = 21
WARM_UP = 2
SPEED_TARGETS = [
    ("games", "las_vegas", "lasvegas", 1.5),
    ("transitions", "las_vegas", "python_tic_tac_toe", 5),
    ("transitions", "ricochet", "python_tic_tac_toe", 3),
    ("transitions", "las_vegas", "pig", 0.25),
    ("transitions", "ricochet", "pig", 0.15),
]


class Rate(NamedTuple):
    games: float
    transitions: float


def race(peer_python):
    """Let the contenders take turns, so that a slow spell of the machine falls on them all."""
    script = Path(__file__).with_name("contenders.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        runners = {
            name: stack.enter_context(
                subprocess.Popen(
                    [peer_python if name == "lasvegas" else sys.executable, script, name], **pipes
                )
            )
            for name in CONTENDERS
        }
        rounds = [
            {name: lap(runner) for name, runner in runners.items()} for _ in range(ROUNDS + WARM_UP)
        ]
    return rounds[WARM_UP:]


def lap(runner):
    print(file=runner.stdin, flush=True)
    return Rate(*map(float, runner.stdout.readline().split()))


def kept_states(game, games):
    setup, rng, kept = game.Setup(players=4), random.Random(1), []
    for _ in range(games):
        state = game.start(setup)
        while not state.is_over:
            legal = game.legal_actions(state)
            state, _ = game.apply(state, rng.choice(legal) if legal else game.sample(state, rng))
            kept.append(state)
    return kept


def bytes_a_state(game):
    kept_states(game, 20)  # The tables of odds are built once, and belong to no state.
    gc.collect()
    tracemalloc.start()
    kept = kept_states(game, 20)
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / len(kept)


def import_seconds(module):
    code = f"from time import process_time as t; t0 = t(); import {module}; print(t() - t0)"
    return float(subprocess.check_output([sys.executable, "-I", "-c", code]))


def row(measure, result, target, met):
    print(f"| {measure} | {result} | {target} | {'met' if met else 'MISSED'} |")


def timed(function, *arguments, **options):
    began = process_time()
    return function(*arguments, **options), process_time() - began


def advice_rows():
    """The yardstick of time is `--goal round` for four: the default work, all through `apply`."""
    yardstick = None
    for game, share, reach in ((las_vegas, 0.25, 0.02), (ricochet, 1, 0.03)):
        rng, start = random.Random(1), game.start(game.Setup(players=4))
        games, loop = timed(list, (assumed_game(game, start, rng) for _ in range(20)))
        choosing = [at for at, _ in games[0] if len(game.legal_actions(at)) > 2]
        tables = choosing[: len(choosing) * 3 // 4 : len(choosing) // 6]
        yardstick = yardstick or median(timed(odds, at, goal="round")[1] for at in tables)
        found, times = zip(*(timed(odds, at, seed=n) for n, at in enumerate(tables)), strict=True)
        ratio = max(times) / yardstick
        result = f"{ratio:.2f} times ({max(times):.2f} s against {yardstick:.2f} s)"
        row(f"The slowest `odds` of `{game.NAME}`", result, f"at most {share}", ratio <= share)
        choices = [choice for each in found for choice in each.choices if choice.interval]
        widest = max(abs(end - choice.value) for choice in choices for end in choice.interval)
        row("Its widest margin", f"{widest:.2%}", f"at most {reach:.0%}", widest <= reach)
        if game is las_vegas:
            play_out = kit_for(start.setup).values.goals["win"].batch(start).play_out
            ours, theirs = 10_000 / timed(play_out, [start], 10_000, 1)[1], len(games) / loop
            result = f"{ours / theirs:.0f} times ({ours:,.0f} against {theirs:,.0f})"
            row("Play-outs a second, against `apply`", result, 100, ours >= 100 * theirs)
            ratio = timed(review, start, [action for _, action in games[0][:-1]])[1] / yardstick
            row("The time of a `review`", f"{ratio:.2f} times", "at most 5", ratio <= 5)
    peak = getrusage(RUSAGE_SELF).ru_maxrss / 1024
    row("Memory for all that advice", f"{peak:.0f} MB", "under 500", peak < 500)


def main(peer_python):
    print(f"Python {platform.python_version()}, {platform.machine()}, {ROUNDS} rounds\n")
    print("| Measure | Result | Target | |\n|---|---|---|---|")
    advice_rows()
    rounds = race(peer_python)
    for unit, name, peer, target in SPEED_TARGETS:
        pairs = [(getattr(rates[name], unit), getattr(rates[peer], unit)) for rates in rounds]
        ratio = median(ours / theirs for ours, theirs in pairs)
        ours, theirs = map(median, zip(*pairs, strict=True))
        result = f"{ratio:.2f} times ({ours:,.0f} against {theirs:,.0f})"
        row(f"`{name}` {unit} a second, against `{peer}`", result, target, ratio >= target)
    ratio = median(rates["las_vegas"].games / rates["greedy"].games for rates in rounds)
    measure = "The time of a greedy game of Las Vegas, against a random one"
    row(measure, f"{ratio:.2f} times", "at most 3", ratio <= 3)
    for game in (las_vegas, ricochet):
        size = bytes_a_state(game)
        row(f"Memory for each `{game.NAME}` state", f"{size:.0f} bytes", "under 600", size < 600)
    times = [(import_seconds("dicespec.las_vegas"), import_seconds("attrs")) for _ in range(ROUNDS)]
    ratio = median(ours / theirs for ours, theirs in times)
    ours, theirs = (1000 * median(each) for each in zip(*times, strict=True))
    result = f"{ratio:.2f} times ({ours:.0f} ms against {theirs:.0f} ms)"
    row("`import dicespec.las_vegas`, against `import attrs`", result, "under 3", ratio < 3)


if __name__ == "__main__":
    main(sys.argv[1])
