"""The tools serve a game that they have never heard of, and name no game themselves.

Adding a game changes a whole process, so each command here has one of its own.
"""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dicespec
from dicespec.games import GAMES

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "tests.toy"]
#: The same command, with rules in which twenty points are one too few.
FAULTY = [
    sys.executable,
    "-c",
    "from tests.toy import pig; from dicespec.cli.app import main; pig.GOAL = 21; main()",
]


def run(command, *arguments):
    done = subprocess.run([*command, *arguments], cwd=ROOT, capture_output=True, check=False)
    assert done.stdout, done.stderr.decode()
    return done.returncode, json.loads(done.stdout)


def test_it_is_verified():
    status, report = run(COMMAND, "verify", "--game", "pig", "--json", "--seed", "1", "--jobs", "2")
    own = [each["status"] for each in report["clauses"] if each["id"].startswith("pig.")]
    assert (status, own) == (0, ["verified"] * 6)


def test_a_fault_in_its_rules_is_found_and_shrunk():
    status, report = run(FAULTY, "verify", "--game", "pig", "--json", "--seed", "1", "--jobs", "1")
    failure = report["properties"][0]
    assert (status, failure["clauses"][0]) == (1, "pig.end.goal")
    assert failure["counterexample"].count("roll ") <= 4


def test_a_program_that_plays_it_is_checked():
    options = "check", "--game", "pig", "--games", "10", "--json", "--"
    status, report = run(COMMAND, *options, *COMMAND, "serve")
    assert (status, report["failures"]) == (0, [])
    status, report = run(COMMAND, *options, *FAULTY, "serve")
    assert (status, report["failures"][0]["clauses"][0]) == (1, "pig.end.goal")


def test_it_is_simulated():
    options = "--games", "200", "--bot", "greedy", "--bot", "random", "--jobs", "2", "--json"
    status, report = run(COMMAND, "simulate", "pig", *options)
    assert (status, sum(report["wins"]), report["clauses"]["pig.end.goal"]["games"]) == (
        0,
        200,
        200,
    )


def test_its_odds_are_estimated_since_a_search_would_go_round_in_circles(tmp_path):
    record = tmp_path / "pig.toml"
    actions = ["roll 6", *["go-on", "roll 6"] * 3]
    record.write_text(f'game = "pig"\nplayers = 2\nactions = {actions}')
    status, found = run(COMMAND, "odds", record, "--work", "5000", "--json")
    (hold, go_on) = found["choices"]
    assert (status, found["method"], hold["action"], hold["value"]) == (0, "estimated", "hold", 1)
    assert go_on["value"] < 1


SHARED = [
    "core",
    "formats",
    "engine",
    "verification",
    "conformance",
    "analysis",
    "play",
    "adapters",
    "scenarios",
]
#: The homes of released names that are about one game.
RELEASED = {"typed.py", "strategies.py", "openspiel.py", "payouts.py"}


@pytest.mark.parametrize("package", SHARED)
def test_shared_code_names_no_game_or_variant(package):
    """Imports are for `make lint` to check. This is about texts, other than docstrings."""
    names = [name for game in GAMES.values() for name in (game.NAME, *game.BOOKS, *game.VARIANTS)]
    for path in (Path(dicespec.__file__).parent / package).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        found = [text for text in texts if re.search("|".join(names), text, re.IGNORECASE)]
        assert path.name in RELEASED or found == [], path
