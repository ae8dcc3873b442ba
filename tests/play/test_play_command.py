"""``dicespec play``: the dialogue, the seats and the saved game."""

import errno
import io
import signal
import sys
from itertools import islice
from pathlib import Path

from dicespec import ricochet
from dicespec.formats import Record, load_record, parse_action, parse_record, replay
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.play.table import SaveFile, menu
from tests.playing import after
from tests.ricochet.boards import board
from tests.rows import for_each
from tests.tables import EVERY_MODULE, SETUPS, random_game

VEGAS = ("las-vegas", "--seed", "1")  # The first roll is 1 3 4 4 4 5 5 5.


def saved(path="las-vegas.toml"):
    record = load_record(path)
    assert replay(record).ok
    return record


@for_each("variants", EVERY_MODULE, ["solitaire"], None)
def test_one_person_plays_bots_to_the_end_by_number(play, variants):
    options = [f"--variant={variant}" for variant in variants or ()]
    game = (*VEGAS, "--ruling=rounds=1", *options) if variants else ("ricochet", "--seed=1")
    result = play(*game, typed=[1, *range(12, 0, -1)] * 500)
    record = saved(f"{game[0]}.toml")
    assert (result.status, replay(record).state.is_over, "\x1b" in result.out) == (0, True, False)
    assert record.names in {("Seat 0",), ("Seat 0", "Seat 1 (greedy)", "Seat 2 (greedy)")}
    assert all(f"dicespec {how} {game[0]}.toml" in result.out for how in ("replay", "review"))


@for_each("answer", "y", "")
def test_a_person_at_a_terminal_is_offered_the_review(dicespec, monkeypatch, answer):
    monkeypatch.setattr(sys, "stdin", typed := io.StringIO(f"\n{answer}\n"))
    monkeypatch.setattr(typed, "isatty", lambda: True)
    out = dicespec("play", *VEGAS, "--players=2", "--ruling=rounds=1", "--ruling=dice=1").out
    assert ("Review the game?" in out, "lost by choice" in out) == (True, answer == "y")


@for_each("name", "every-module", "shortest-lane")
def test_the_menu_reaches_every_table_and_a_casino_by_its_number(name):
    game = game_of(SETUPS[name])
    for state in islice(random_game(SETUPS[name]), 250):
        offered = {game.apply(state, each)[0] for each in menu(state).values()}
        assert offered == {game.apply(state, c)[0] for c in game.legal_actions(state)}
        for number, choice in menu(state).items() if name == "every-module" else ():
            assert (number <= 6) == (str(choice) == f"place {number}")


def test_the_two_orders_of_a_split_are_one_choice():
    state = after(board([0, 3, 8]), "roll 1 2")
    assert (len(ricochet.legal_actions(state)), len(menu(state))) == (15, 9)


LAST = "move 13+3 (to 16 GREEN: wins the match, "


@for_each(
    "state, roll, entry",
    (board([0]), "1 2", "move 0+3 (to 3 WHITE)"),
    (board([0], [4, 5]), "1 3", "move 0+4 (to 4 BLUE: captures 2 chips)"),
    (board([3, 11]), "1 3", "move 3+3 11+1 (to 6 RED and 12 ORANGE: loses 1 chip, freezes 1 chip)"),
    (board([0], [12]), "2 4", "move 0+6 (to 6 RED: loses 1 chip, voids the match)"),
    (board([0, 13]), "1 3", "move 13+3 0+1 (to 16 GREEN: wins the match)"),
    (board([0], pot=3), "1 1", "take-pot (takes 3 chips)"),
    (board([0]), "3 4", "pass ()"),
    (board([13], [1], greens=[4, 0]), "1 2", LAST + "wins the game)"),
    (board([13], [1], greens=[4, 0], reserve=[14, 20]), "1 2", LAST + "shares the game)"),
    (board([13], [1], greens=[4, 0], reserve=[0, 34]), "1 2", LAST + "LOSES the game)"),
)
def test_a_ricochet_choice_says_what_it_wins_and_loses(state, roll, entry):
    state, choice = after(state, f"roll {roll}"), parse_action(ricochet, entry.partition(" (")[0])
    assert f"{choice} ({kit_for(state.setup).views.effect(state, choice, ())})" == entry


@for_each("line", "4", "place 4", " PLACE  4 ")
def test_a_choice_is_a_number_or_an_action(play, line):
    assert "4) place 4 (4 4 4)" in play(*VEGAS, typed=[line]).out
    assert next(a for a in saved().actions if a.startswith("place")) == "place 4"


def test_enter_takes_an_only_choice(play):
    result = play("ricochet", "--seed", 1, typed=["", 1, ""])
    assert result.out.count("choose one of 1, 2 (") == 1
    assert "move 10+9" in saved("ricochet.toml").actions


@for_each(
    "line, answer",
    ("pass", "[vegas.turn.no-pass]\n  No passing"),
    ("roll 6 6 6 6 6 6 6 6", "Not allowed"),
    ("0", "choose one of 1, 3, 4, 5"),
    ("9" * 50, "whole number"),
    ("9" * 5000, "longer than"),
    ("plce 4", "did you mean 'place'"),
    ("[/red]\x1b[2J", r"\x1b"),
    ("undo", "nothing to undo"),
    ("undo 3", "nothing may follow 'undo'"),
    ("udno", "did you mean 'undo'"),
    ("xyzzy", "choose from 'place', 'undo', "),
    ("help", "such as 'place 1'"),
    ("why", "Seat 0 rolls 1 3 4 4 4 5 5 5. [vegas.turn.roll]"),
)
def test_other_input_is_answered_and_changes_nothing(play, line, answer):
    out = play(*VEGAS, typed=[line]).out
    assert (answer in out, "\x1b" in out) == (True, False)
    assert saved().actions[-1] == "roll 1 3 4 4 4 5 5 5"


def test_clause_ids_come_on_request_for_all_since_the_last_choice(play):
    before, since = play(*VEGAS, typed=[4, "why"]).out.split("> why\n")
    assert "[vegas." not in before
    assert since.startswith("Seat 0 places 4 4 4 on casino 4. [vegas.turn.place]\n")


def test_input_that_is_never_any_use_ends_the_game(play):
    assert "1,000 lines" in play(*VEGAS, typed=["y"] * 1001).out
    assert sys.stdin.read() == "y\n"


def test_lines_break_between_words_at_the_terminals_width(play, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    name = "Ann " * 12
    out = play(*VEGAS, "--seat", f"{name}=human", typed=["xyzzy", "pass", "help", "why"]).out
    assert max(map(len, out.splitlines())) <= 80
    assert f"{name}rolls 1 3 4 4 4 5 5 5. [vegas.turn.roll]" in " ".join(out.split())


def test_people_and_bots_take_any_seats(play):
    Path("mine.py").write_text("def lowest(state, choices, rng):\n    return choices[0]")
    seats = ("--seat", "mine:lowest", "--seat", "[b]Ann=human", "--seat", "Bo=random")
    assert "[b]Ann> " in play(*VEGAS, *seats, "--players", 4).out
    assert saved().names == ("Seat 0 (mine:lowest)", "[b]Ann", "Bo (random)", "Seat 3 (greedy)")


def test_bots_alone_stop_when_the_game_stalls(play):
    bots = ("--seat", "random", "--seat", "greedy", "--max-turns", 150)
    result = play("ricochet", *bots, "--ruling", "lane=SRRRRRRRRRRRRWG")
    assert (result.status, "Stopped unfinished" in result.out) == (0, True)
    assert sum(not action.startswith("roll") for action in saved("ricochet.toml").actions) == 150


def test_a_faulty_bot_is_named_and_the_game_is_saved(play):
    result = play(*VEGAS, "--seat", "human", "--seat", "math:sqrt", typed=[3])
    assert (result.status, "sqrt in seat 1 raised TypeError" in result.err) == (2, True)
    assert "place 3" in saved().actions


def test_undo_and_resuming_carry_on_the_same_game_with_the_same_seats_and_dice(play):
    seats = ("--seat", "Ann=human", "--seat", "random", "--ruling", "tie-break=shared")
    play(*VEGAS, *seats, "--save", "straight.toml", typed=[3, *range(1, 7)])
    play(*VEGAS, *seats, typed=[1, "undo", 4, "quit", 5])
    play("--resume", "las-vegas.toml", "--seed", 1, typed=["undo", 3, *range(1, 7)])
    assert saved() == saved("straight.toml")


def test_a_record_cannot_make_a_module_load(play):
    Path("unasked.py").write_text("open('ran', 'w')")
    Path("a.toml").write_text('game = "ricochet"\nplayers = ["A", "B (unasked:f)"]\nactions = []')
    assert "say with --seat" in play("--resume", "a.toml").err
    assert play("--resume", "a.toml", "--seat", "human", "--seat", "random").status == 0
    assert saved("a-2.toml").names == ("A", "B (random)")
    assert not Path("ran").exists()


@for_each(
    "arguments, cause",
    ((), "name a game"),
    (("foul.toml",), "--resume"),
    (("chess",), "unknown game"),
    ((*VEGAS, "--players", 9), "vegas.setup.players"),
    ((*VEGAS, "--seat", "Ann"), "Ann=human"),
    ((*VEGAS, "--seat", "Ann (math:sqrt)=human"), "read as a bot's"),
    ((*VEGAS, "--seat", "A=human", "--seat", "a=human"), "one name"),
    ((*VEGAS, "--seat", "\x1b=human"), "control character"),
    ((*VEGAS, "--players", 2, *["--seat", "human"] * 3), "3 seats"),
    ((*VEGAS, "--save", "foul.toml"), "already exists"),
    ((*VEGAS, "--save", "."), "folder"),
    ((*VEGAS, "--save", "nowhere/a.toml"), "no folder"),
    (("--resume", "missing.toml"), "missing.toml"),
    (("--resume", "foul.toml"), "action 1 (line 3) breaks [ricochet.setup.roll-off]"),
    ((*VEGAS, "--resume", "foul.toml"), "a game of ricochet"),
    (("--resume", "foul.toml", "--players", 3), "sets its own"),
)
def test_bad_options_are_refused_before_play(play, arguments, cause):
    Path("foul.toml").write_text('game = "ricochet"\nplayers = 2\nactions = ["pass"]')
    assert cause in play(*arguments).refusal
    assert list(files()) == ["foul.toml"]


def test_a_hint_ranks_the_choices_and_plays_none(play):
    result = play("ricochet", "--seed=1", "--seat=Ann=human", "--seat=expert", typed=["hint"])
    record = saved("ricochet.toml")
    lines = result.out.partition("Ann's chance of winning")[2].splitlines()
    ranked = {line.split("  ")[1] for line in lines if "|" in line}
    assert ranked == set(map(str, menu(replay(record).state).values()))
    assert record.names == ("Ann", "Seat 1 (expert)")


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


def fill_disk(monkeypatch, pattern):
    """Make every write to a file of some name fail."""

    def failing(draft, target):
        if target.match(pattern):
            raise OSError(errno.ENOSPC, "No space left on device")
        draft.rename(target)

    monkeypatch.setattr(Path, "replace", failing)


def test_an_earlier_file_is_left_alone_and_a_game_keeps_to_its_own(play):
    Path("las-vegas.toml").write_text("notes")
    assert play(*VEGAS, typed=["save", 3, "save"]).out.count("--resume las-vegas-2.toml") == 3
    assert "--resume las-vegas-3.toml" in play(*VEGAS).out
    assert (len(files()), files()["las-vegas.toml"]) == (3, "notes")


def test_a_file_that_changed_meanwhile_is_left_alone():
    file, record = SaveFile(Path("a.toml")), Record(game="ricochet", players=2)
    file.save(record)
    Path("a.toml").write_text("another game")
    file.save(record)
    assert files() == {"a.toml": "another game", "a-2.toml": record.text()}


def test_a_failed_save_goes_to_another_file(play, monkeypatch):
    play(*VEGAS, "--save", "a.toml")
    before = files()["a.toml"]
    fill_disk(monkeypatch, "a.toml")
    result = play("--resume", "a.toml", typed=[3])
    assert (result.status, files()["a.toml"]) == (2, before)
    assert "could not save a.toml: No space" in result.err
    assert result.out.count("Could not save a.toml: No space left on device. Play goes on") == 1
    assert "place 3" in load_record("las-vegas.toml").actions


def test_when_nothing_can_be_saved_the_record_is_printed(play, monkeypatch):
    play(*VEGAS)
    before = files()
    fill_disk(monkeypatch, "*")
    result = play("--resume", "las-vegas.toml", typed=[3])
    assert (result.status, files()) == (2, before)
    assert "place 3" in parse_record(result.out[result.out.index("# Keep") :]).actions


@for_each("stop, status", (signal.SIGINT, 0), (signal.SIGTERM, 143))
def test_a_signal_loses_no_move(launch, stop, status):
    process = launch("play", *VEGAS)
    process.stdin.write(b"\xff\n3\n")
    process.stdin.flush()
    assert any(b"Seat 0 places 3" in line for line in process.stdout)
    assert any(b"Seat 0 has rolled" in line for line in process.stdout)
    process.send_signal(stop)
    assert (process.wait(timeout=120), process.stderr.read()) == (status, b"")
    assert "place 3" in saved().actions


def test_a_bot_that_ends_the_process_loses_nothing(launch):
    Path("fatal.py").write_text("import os\ndef bot(state, choices, rng):\n    os._exit(9)")
    process = launch("play", *VEGAS, "--seat", "human", "--seat", "fatal:bot")
    process.communicate(b"3\n", timeout=120)
    *_, placed, rolled = load_record("las-vegas.toml").actions
    assert (process.returncode, placed, rolled[:4]) == (9, "place 3", "roll")


def test_ctrl_c_in_the_middle_of_a_save_makes_no_second_file(play, monkeypatch):
    replace, stops = Path.replace, [KeyboardInterrupt, None]

    def interrupted(draft, target):
        replace(draft, target)
        if stops and (stop := stops.pop()):
            raise stop

    monkeypatch.setattr(Path, "replace", interrupted)
    assert play(*VEGAS).status == 0
    assert (stops, list(files())) == ([], ["las-vegas.toml"])


def test_a_pipe_gets_one_record_at_the_end(launch):
    process = launch("play", *VEGAS, "--save", "/dev/stderr")
    _, record = process.communicate(b"3\n", timeout=120)
    assert "place 3" in parse_record(record).actions


@for_each("more", "", "# Thursday\n", "[expect]\nround = 1\n")
def test_a_record_with_more_than_a_save_is_replaced_only_on_request(play, more):
    text = 'format = 1\ngame = "las-vegas"\nplayers = ["#1", "Bo (greedy)"]\nactions = []\n'
    Path("a.toml").write_text(text := f"{text}[rulings]\ndeck.10000=50\n{more}")
    assert play("--resume", "a.toml").out.endswith(f"--resume a{'-2' * bool(more)}.toml\n")
    assert (files()["a.toml"] == text) == bool(more)
    play("--resume", "a.toml", "--save", "a.toml")
    assert load_record("a.toml").actions


def test_a_bot_that_changes_folder_does_not_move_the_file(play, tmp_path):
    Path("a").mkdir()
    Path("roaming.py").write_text("import os\nos.chdir('a')\nbot = lambda s, legal, r: legal[0]")
    play(*VEGAS, "--seat", "human", "--seat", "roaming:bot", typed=[3])
    assert list(tmp_path.rglob("*.toml")) == [tmp_path / "las-vegas.toml"]
