import csv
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
        (("--csv", "--rows", "-"), "--csv or --rows -, not both"),
        (("--rows", "no/such.csv"), "no/such.csv: No such file"),
        (("--first", 2), "vegas.setup.first-player"),
        (("--against", "shared"), "--against takes NAME=VALUE"),
        (("--against", "tie-brake=shared"), "did you mean 'tie-break'"),
        (("--against", "tie-break=shared", "--against", "tie_break=shared"), "set twice"),
        (("--against", "tie-break=shared", "--games", 1), "at least 2"),
        (("--from", "game.toml"), "a record sets its own --players"),
    ],
)
def test_bad_options_get_one_line(dicespec, arguments, cause):
    result = dicespec(*RUN, *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err


def test_against_changes_the_named_switches_and_keeps_the_rest(dicespec):
    given = "--ruling", "tie-break=shared", "--ruling", "deck=50k:9", "--first", 1
    changed = "--against", "Tie_Break=most-bills", "--against", "spare-white=left-out"
    found = dicespec(*RUN, *given, *changed, "--json").json
    assert found["rulings"] == {"tie-break": "shared", "deck": {"50000": 9}}
    assert found["against"]["rulings"] == {"spare-white": "left-out", "deck": {"50000": 9}}
    assert found["first"] == found["against"]["first"] == 1


def test_the_report_and_the_csv_of_an_experiment_agree_with_the_json(dicespec):
    run = *RUN, "--bot", "greedy", "--bot", "random", "--rotate", "--against", "deck=20k:30"
    figures, report = dicespec(*run, "--json").json, " ".join(dicespec(*run).out.split())
    rows = list(csv.reader(dicespec(*run, "--csv").out.splitlines()))
    margin, wins = figures["differences"]["margin"], figures["differences"]["wins"][1]
    assert "Margin {mean:+,.1f} {low:+,.1f} to {high:+,.1f}".format(**margin) in report
    assert "Wins of seat 1 {mean:+.1%} {low:+.1%} to {high:+.1%}".format(**wins) in report
    assert f"greedy {figures['by_bot']['wins'][0]:.1f}" in report
    assert "12 of 12. That is too few" in report
    assert ["difference_margin", "", *map(str, margin.values())] in rows
    assert ["difference_wins", "1", *map(str, wins.values())] in rows
    assert ["bot_wins", "0", str(figures["by_bot"]["wins"][0]), "", ""] in rows
    assert ["against_wins", "1", str(figures["against"]["wins"][1]), "", ""] in rows


def test_rows_go_to_a_file_beside_the_report_or_are_printed_alone(dicespec):
    figures = dicespec(*RUN, "--rows", "games.csv", "--json").json
    text = Path("games.csv").read_text()
    assert dicespec(*RUN, "--rows", "-", "--jobs", 2).out == text
    turns = [int(row["turns"]) for row in csv.DictReader(text.splitlines())]
    assert (len(turns), max(turns)) == (12, figures["length"]["longest"])


def test_old_rows_are_replaced_unless_the_command_is_refused(dicespec):
    (path := Path("games.csv")).touch()
    dicespec(*RUN, "--rows", path)
    assert dicespec(*RUN, "--rows", path, "--bot", "nobody").status == 2
    assert path.read_text().count("\n") == 13
    dicespec(*RUN, "--rows", path, "--games", 2)
    assert path.read_text().count("\n") == 3


@pytest.mark.parametrize("text", ['game = "ricochet"', "def bot(): ...", "seed,yield\n1,2", "seed"])
@pytest.mark.parametrize("name", ["mine.csv", "link.csv"])
def test_rows_replace_no_other_file(dicespec, text, name):
    Path("mine.csv").write_text(text)
    Path("link.csv").symlink_to("mine.csv")
    result = dicespec(*RUN, "--rows", name)
    assert (result.status, result.out, Path("mine.csv").read_text()) == (2, "", text)
    assert "is not this command's output" in result.err


RECORD = 'game = "ricochet"\nplayers = 2\nfirst = 0\nactions = ["roll 1 2", "move 0+3"]\n'


def test_games_start_from_the_last_table_of_a_record(dicespec):
    Path("game.toml").write_text(RECORD)
    for named in ((), ("ricochet",)):
        found = dicespec("simulate", *named, "--from", "game.toml", "--games", 2, "--json").json
        assert (found["start"]["turn"], found["start"]["chips"][0]) == (1, [0, 0, 0, 0, 3])


@pytest.mark.parametrize(
    ("record", "arguments", "cause"),
    [
        (RECORD, ("game.toml",), "give a record with --from FILE"),
        (RECORD, (), "name a game"),
        (RECORD, ("las-vegas", "--from", "game.toml"), "a game of ricochet, not las-vegas"),
        (RECORD, ("--from", "gane.toml"), "did you mean 'game.toml'"),
        (RECORD.replace("0+3", "0+4"), ("--from", "game.toml"), "dicespec replay tells more"),
    ],
)
def test_a_record_that_cannot_be_played_on_gets_one_line(dicespec, record, arguments, cause):
    Path("game.toml").write_text(record)
    result = dicespec("simulate", *arguments)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err
