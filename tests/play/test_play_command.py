import sys
from pathlib import Path

import pytest

from dicespec import ricochet
from dicespec.formats import from_position, load_record, parse_action, replay
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.play.table import menu
from tests.play.tables import EVERY_MODULE, SETUPS, random_game

VEGAS = ("las-vegas", "--seed", 1)  # The first roll is 1 3 4 4 4 5 5 5.


def saved(path="las-vegas.toml"):
    record = load_record(path)
    assert replay(record).ok
    return record


@pytest.mark.parametrize("game", ["las-vegas", "ricochet"])
def test_with_no_options_one_person_plays_bots_to_the_end(play, game):
    result = play(game, typed=[*range(1, 7)] * 1000)
    record = saved(f"{game}.toml")
    assert result.status == 0
    assert record.names == ("Seat 0", "Seat 1 (greedy)", "Seat 2 (greedy)")
    assert replay(record).state.is_over
    assert f"dicespec replay {game}.toml" in result.out
    assert "\x1b" not in result.out


@pytest.mark.parametrize("variants", [EVERY_MODULE, ["solitaire"]], ids=["modules", "solitaire"])
def test_any_variant_can_be_played_by_number(play, variants):
    options = [word for variant in variants for word in ("--variant", variant)]
    play(*VEGAS, *options, typed=[*range(12, 0, -1)] * 500)
    assert replay(saved()).state.is_over


def test_one_to_six_always_mean_a_placing():
    for state in random_game(SETUPS["every-module"]):
        for number, choice in menu(state).items():
            assert (number <= 6) == (str(choice) == f"place {number}")


@pytest.mark.parametrize("line", ["4", "place 4", " PLACE  4 "])
def test_a_choice_is_a_number_or_an_action(play, line):
    assert "4) place 4 (4 4 4)" in play(*VEGAS, typed=[line]).out
    assert next(a for a in saved().actions if a.startswith("place")) == "place 4"


def test_enter_takes_an_only_choice(play):
    result = play("ricochet", "--seed", 1, typed=["", 1, ""])
    assert result.out.count("choose one of 1, 2 (") == 1
    assert "move 10+9" in saved("ricochet.toml").actions


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("2", "no die in the roll shows a 2 [vegas.turn.choose]"),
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
        ("help", "take back your last choice"),
    ],
    ids=lambda text: ascii(text[-12:]),
)
def test_other_input_is_answered_and_changes_nothing(play, line, answer):
    result = play(*VEGAS, typed=[line])
    assert answer in result.out
    assert "\x1b" not in result.out
    assert saved().actions[-1] == "roll 1 3 4 4 4 5 5 5"


def test_clause_ids_come_on_request_for_all_since_the_last_choice(play):
    before, after = play(*VEGAS, typed=[4, "why"]).out.split("> why\n")
    assert "[vegas." not in before
    assert after.startswith("Seat 0 places 4 4 4 on casino 4. [vegas.turn.place]\n")


def test_lines_break_between_words_at_80_columns(play, monkeypatch):
    seats = ("--seat", f"{'Ann ' * 12}=human", "--seat", "random")
    typed = ["xyzzy", "pass", "help", "why", *[*range(1, 7)] * 30]
    monkeypatch.setenv("COLUMNS", "80")
    narrow = play(*VEGAS, *seats, typed=typed).out
    monkeypatch.setenv("COLUMNS", "500")
    wide = play(*VEGAS, *seats, typed=typed).out
    assert max(map(len, narrow.splitlines())) <= 80
    sentences = [line for line in wide.splitlines() if len(line) > 80 and line.endswith(".")]
    assert sentences
    assert all(" ".join(line.split()) in " ".join(narrow.split()) for line in sentences)


def board(roll, own, rival=(1,), greens=0, **more):
    fields = {"roll": roll, "chips": [own, rival], "greens": [greens, 0], **more}
    return from_position(ricochet.Setup(2), fields)


def test_the_two_orders_of_a_split_are_one_choice():
    state = board("1 2", [0, 3, 8])
    assert (len(ricochet.legal_actions(state)), len(menu(state))) == (15, 9)


@pytest.mark.parametrize("name", ["every-module", "shortest-lane"])
def test_the_menu_reaches_every_table_that_the_rules_do(name):
    game = game_of(SETUPS[name])
    for state in random_game(SETUPS[name]):
        offered = {game.apply(state, choice)[0] for choice in menu(state).values()}
        assert offered == {game.apply(state, choice)[0] for choice in game.legal_actions(state)}


@pytest.mark.parametrize(
    ("state", "choice", "effect"),
    [
        (board("1 2", [0]), "move 0+3", "to 3 WHITE"),
        (board("1 3", [0], [4, 5]), "move 0+4", "to 4 BLUE: captures 2 chips"),
        (board("2 4", [0]), "move 0+6", "to 6 RED: loses 1 chip"),
        (
            board("1 3", [3, 11]),
            "move 3+3 11+1",
            "to 6 RED and 12 ORANGE: loses 1 chip, freezes 1 chip",
        ),
        (board("2 4", [0], [12]), "move 0+6", "to 6 RED: loses 1 chip, voids the match"),
        (board("1 3", [0, 13]), "move 13+3 0+1", "to 16 GREEN: wins the match"),
        (board("1 1", [0], pot=3, reserve=[16, 19]), "take-pot", "takes 3 chips"),
        (board("1 2", [13], greens=4), "move 13+3", "to 16 GREEN: wins the match, wins the game"),
        (board("3 4", [0]), "pass", ""),
        (
            board("1 2", [13], greens=4, reserve=[14, 20]),
            "move 13+3",
            "to 16 GREEN: wins the match, shares the game",
        ),
        (
            board("1 2", [13], greens=4, reserve=[0, 34]),
            "move 13+3",
            "to 16 GREEN: wins the match, LOSES the game",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_ricochet_choice_says_what_it_wins_and_loses(state, choice, effect):
    assert kit_for(state.setup).picture.effect(state, parse_action(ricochet, choice), ()) == effect


def test_input_that_is_never_any_use_ends_the_game(play):
    assert "1,000 lines" in play(*VEGAS, typed=["y"] * 1001).out
    assert sys.stdin.read() == "y\n"


def test_undo_goes_back_past_the_bots_and_buys_no_new_roll(play):
    play(*VEGAS, "--save", "straight.toml", typed=[3, 6])
    play(*VEGAS, typed=[4, "undo", 3, 2, "undo", 6])
    assert saved() == saved("straight.toml")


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
    assert result.status == 2
    assert "sqrt in seat 1 raised TypeError" in result.err
    assert "place 3" in saved().actions


def test_resuming_carries_on_the_same_game_with_the_same_seats(play):
    seats = ("--seat", "Ann=human", "--seat", "random", "--ruling", "tie-break=shared")
    play(*VEGAS, *seats, "--save", "straight.toml", typed=[3, *range(1, 7)])
    play(*VEGAS, *seats, typed=[4, "quit", 5])
    play("--resume", "las-vegas.toml", "--seed", 1, typed=["undo", 3, *range(1, 7)])
    assert saved() == saved("straight.toml")


def test_a_record_cannot_make_a_module_load(play):
    Path("unasked.py").write_text("open('ran', 'w')")
    Path("a.toml").write_text('game = "ricochet"\nplayers = ["A", "B (unasked:f)"]\nactions = []')
    assert "say with --seat" in play("--resume", "a.toml").err
    assert play("--resume", "a.toml", "--seat", "human", "--seat", "random").status == 0
    assert saved("a-2.toml").names == ("A", "B (random)")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "name a game"),
        (("foul.toml",), "--resume"),
        (("chess",), "unknown game"),
        ((*VEGAS, "--players", 9), "vegas.setup.players"),
        ((*VEGAS, "--seat", "Ann"), "Ann=human"),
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
    ],
)
def test_bad_options_are_refused_before_play(play, arguments, cause):
    Path("foul.toml").write_text('game = "ricochet"\nplayers = 2\nactions = ["pass"]')
    result = play(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert [path.name for path in Path().iterdir()] == ["foul.toml"]


def test_a_hint_ranks_the_choices_and_plays_none(play):
    result = play(
        "ricochet", "--seed", 1, "--seat", "Ann=human", "--seat", "expert", typed=["hint"]
    )
    record = saved("ricochet.toml")
    lines = result.out.partition("Ann's chance of filling a GREEN")[2].splitlines()
    ranked = {line.split("  ")[1] for line in lines if "|" in line}
    assert ranked == set(map(str, menu(replay(record).state).values()))
    assert record.names == ("Ann", "Seat 1 (expert)")
