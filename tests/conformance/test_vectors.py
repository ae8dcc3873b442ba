import json
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from dicespec.conformance.server import Server
from dicespec.conformance.vectors import files
from dicespec.core.catalogue import clauses, spec_directory, spec_version
from dicespec.formats import make_setup
from dicespec.games import GAMES
from dicespec.scenarios import cases, payout_cases

FOLDER = spec_directory() / "vectors"
README = (FOLDER / "README.md").read_text(encoding="utf-8")
DOCUMENTS = {path.name: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json"))}
VECTORS = {each["name"]: each for document in DOCUMENTS.values() for each in document["vectors"]}
SERVE = [sys.executable, "-m", "dicespec", "serve"]

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def fence(language):
    return re.search(f"```{language}\n(.*?)```", README, re.DOTALL)[1]


def actions_of(vector):
    earlier = actions_of(VECTORS[vector["after"]]) if "after" in vector else []
    return earlier + vector.get("actions", [])


def matches(wanted, got):
    if isinstance(wanted, dict):
        return all(matches(value, got[key]) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(wanted) == len(got) and all(map(matches, wanted, got))
    return wanted == got


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.fixture
def run_with_node(tmp_path):
    """Run the README's own runner, which knows nothing of dicespec."""
    runner = tmp_path / "run.mjs"
    runner.write_text(fence("js"), encoding="utf-8")

    def run(file, program):
        done = subprocess.run(
            ["node", runner, file, *program], capture_output=True, text=True, check=False
        )
        *failures, tally = done.stdout.splitlines()
        return done.returncode, [line.split()[0] for line in failures], json.loads(tally)

    return run


def test_the_vectors_are_not_stale():
    fresh, kept = files(), contents(FOLDER)
    stale = sorted(name for name in fresh | kept if fresh.get(name) != kept.get(name))
    assert not stale, "run: dicespec vectors spec/vectors --force"


def test_they_are_versioned_and_cover_every_clause():
    for document in DOCUMENTS.values():
        assert (document["format"], document["spec"]) == (1, spec_version())
    assert {clause for each in VECTORS.values() for clause in each["clauses"]} == set(clauses())


def test_each_case_is_there_in_full():
    games = {case.name: case.record.actions for game in GAMES for case in cases(game)}
    expected = games | {case.name: () for case in payout_cases()}
    assert {name: tuple(actions_of(each)) for name, each in VECTORS.items()} == expected


def test_the_readme_shows_a_real_vector():
    shown = json.loads(fence("json"))
    assert VECTORS[shown["name"]] == shown


@needs_node
@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_reference_passes_them_as_an_outsider_runs_them(run_with_node, name):
    tally = {"passed": len(DOCUMENTS[name]["vectors"]), "skipped": 0, "failed": 0}
    assert run_with_node(FOLDER / name, SERVE) == (0, [], tally)


@needs_node
def test_the_readmes_runner_fails_a_wrong_program(run_with_node):
    pays_nobody = """while read -r line; do echo '{"won": [0, 0]}'; done"""
    status, failures, _ = run_with_node(FOLDER / "payout.json", ["sh", "-c", pays_nobody])
    assert (status, failures[0] in VECTORS) == (1, True)


def dealt_from_a_list(request, actions):
    """Play as a program that deals from a stacked deck as soon as a bill is due."""
    server, dealt = Server(), [text[5:] for text in actions if text.startswith("deal ")]
    setup = make_setup(*(request[key] for key in ("game", "players", "variants", "rulings")))
    deck = dealt + list((Counter(map(str, setup.ruleset.deck)) - Counter(dealt)).elements())
    others = ({"op": "apply", "action": text} for text in actions if not text.startswith("deal "))
    for each in (request, *others):
        reply = server(each)
        while deck and "view" in (after := server({"op": "apply", "action": f"deal {deck[0]}"})):
            reply, deck = after, deck[1:]
    return reply["view"]


def test_a_program_that_deals_from_a_list_can_follow_the_readme():
    vectors = DOCUMENTS["vegas.json"]["vectors"] + DOCUMENTS["boulevard.json"]["vectors"]
    usable = [v for v in vectors if "position" not in v["request"] and "view" in v["expect"]]
    assert len(usable) > 300
    for vector in usable[::5]:
        if (view := vector["expect"]["view"])["expects"] == "deal":
            view = {key: view[key] for key in ("round", "won", "money") if key in view}
        assert matches(view, dealt_from_a_list(vector["request"], actions_of(vector))), vector[
            "name"
        ]


def test_export_replaces_only_an_earlier_copy_and_only_by_force(dicespec, tmp_path, monkeypatch):
    monkeypatch.setattr("dicespec.cli.check.files", lambda: contents(FOLDER))
    target = tmp_path / "new" / "folder"
    first, again = dicespec("vectors", target), dicespec("vectors", target, "--json")
    assert again.json == {"ok": True, "files": first.out.splitlines()}
    (target / "vegas.json").write_text('{"format": 1, "spec": "0.1", "vectors": []}')
    assert dicespec("vectors", target).status == 2
    assert (dicespec("vectors", target, "--force").status, contents(target)) == (
        0,
        contents(FOLDER),
    )
    for name, mine in [("README.md", "# Vectors\n\nMine"), ("vegas.json", '{"format": 1}')]:
        (folder := tmp_path / name).mkdir()
        (folder / name).write_text(mine)
        assert (dicespec("vectors", folder, "--force").status, contents(folder)) == (
            2,
            {name: mine},
        )
    assert "is not a directory" in dicespec("vectors", folder / name).err
