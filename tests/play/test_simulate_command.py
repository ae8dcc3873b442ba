import csv
import os
import signal
from pathlib import Path

import pytest

from dicespec import las_vegas
from dicespec.play import simulate

RUN = ("simulate", "las-vegas", "--games", 12, "--players", 2, "--seed", 3)


def test_json_holds_what_the_library_found(dicespec):
    result = dicespec(*RUN, "--variant", "kickers", "--ruling", "tie-break=shared", "--json")
    found = simulate(las_vegas.Setup(2, ["kickers"], tie_break="shared"), 12, seed=3)
    assert (result.status, result.err) == (0, "")
    assert (result.json["games"], result.json["wins"]) == (12, list(found.wins))
    assert result.json["rulings"] == {"tie-break": "shared"}
    assert result.json["clauses"]["vegas.payout.when"] == {"times": 48, "games": 12}


def test_jobs_do_not_change_the_output(dicespec):
    assert dicespec(*RUN, "--json", "--jobs", 2) == dicespec(*RUN, "--json")


def test_the_report_and_the_csv_agree_with_the_json(dicespec):
    figures = dicespec(*RUN, "--json").json
    low, high = figures["intervals"][1]
    assert f"{figures['win_rates'][1]:.1%}  {low:.1%} to {high:.1%}" in dicespec(*RUN).out
    rows = list(csv.reader(dicespec(*RUN, "--csv").out.splitlines()))
    assert ["win_rate", "1", *map(str, (figures["win_rates"][1], low, high))] in rows
    assert ["clause_times", "vegas.payout.when", "48", "", ""] in rows


def test_stalled_games_are_reported(dicespec):
    stalling = ("--ruling", "refill=never", "--max-turns", 200)
    result = dicespec("simulate", "ricochet", "--games", 3, *stalling)
    assert "Unfinished after turn 200: 3." in result.out


def test_the_seats_follow_the_variant_or_the_bots(dicespec):
    one = ("simulate", "las-vegas", "--games", 1, "--json")
    assert dicespec(*one, "--variant", "Solitaire").json["players"] == 1
    assert dicespec(*one, "--bot", "greedy", "--bot", "random").json["bots"] == ["greedy", "random"]


def test_a_bot_in_this_folder_may_print(dicespec):
    Path("chatty.py").write_text("print('hi')\ndef bot(s, c, r):\n    print('hm')\n    return c[0]")
    result = dicespec(*RUN, "--bot", "chatty:bot", "--json")
    assert result.json["bots"] == ["chatty:bot"] * 2
    assert "hm" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--games", 0), "games"),
        (("--jobs", -1), "jobs"),
        (("--players", 9), "vegas.setup.players"),
        (("--bot", "nobody"), "unknown bot"),
        (("--csv", "--json"), "not both"),
    ],
)
def test_bad_options_get_one_line(dicespec, arguments, cause):
    result = dicespec(*RUN, *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err


def test_a_worker_that_dies_is_reported(launch):
    Path("dying.py").write_text("import os\ndef bot(*_):\n    os._exit(3)")
    process = launch("simulate", "ricochet", "--jobs", "2", "--bot", "dying:bot")
    _, errors = process.communicate(timeout=120)
    assert (process.returncode, errors.count(b"\n")) == (2, 1)
    assert b"a worker process died" in errors


@pytest.mark.parametrize(
    ("send", "stop"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
)
def test_stopping_leaves_no_worker_even_if_a_bot_hangs(launch, send, stop):
    Path("hung.py").write_text(
        "import os, time\ndef bot(*_):\n    os.write(1, b'.')\n    time.sleep(999)"
    )
    process = launch("simulate", "ricochet", "--jobs", "2", "--bot", "hung:bot")
    assert process.stdout.read(2) == b".."
    send(process.pid, stop)
    # The pipes close only when every process that holds them has ended.
    _, errors = process.communicate(timeout=120)
    assert b"Traceback" not in errors
    assert process.returncode != 0
