import errno
import signal
from pathlib import Path

import pytest

from dicespec.formats import Record, load_record, parse_record, replay
from dicespec.play.table import SaveFile

VEGAS = ("las-vegas", "--seed", "1")
TYPED = """\
# Thursday's game
game = "ricochet"
players = 2
actions = ["roll 1 2"]
position = {turn = 0, chips = [[13], [0, 0, 0, 5]], greens = [1, 0], reserve = [18, 15], pot = 1}
"""
BILLS = [f"{bill} = 5" for bill in range(10_000, 110_000, 10_000)]
ONE_LINE = f"deck = {{ {', '.join(BILLS)} }}"
A_LINE_EACH = "\n".join(f"deck.{bill}" for bill in BILLS)


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


@pytest.fixture
def fill_disk(monkeypatch):
    """Make every write to a file of some name fail."""

    def fill(pattern):
        replace = Path.replace

        def failing(draft, target):
            if target.match(pattern):
                raise OSError(errno.ENOSPC, "No space left on device")
            return replace(draft, target)

        monkeypatch.setattr(Path, "replace", failing)

    return fill


def test_an_earlier_file_is_left_alone(play):
    Path("las-vegas.toml").write_text("notes")
    assert "--resume las-vegas-2.toml" in play(*VEGAS).out
    assert "--resume las-vegas-3.toml" in play(*VEGAS).out
    assert files()["las-vegas.toml"] == "notes"


def test_saving_again_uses_the_same_file(play):
    assert play(*VEGAS, typed=["save", 3, "save"]).out.count("Saved.") == 3
    assert list(files()) == ["las-vegas.toml"]


def test_a_file_that_changed_meanwhile_is_left_alone():
    file, record = SaveFile(Path("a.toml")), Record(game="ricochet", players=2)
    file.save(record)
    Path("a.toml").write_text("another game")
    file.save(record)
    assert files() == {"a.toml": "another game", "a-2.toml": record.text()}


def test_a_typed_record_is_replaced_only_on_request(play):
    Path("a.toml").write_text(TYPED)
    play("--resume", "a.toml", typed=["move 13+3"])
    assert files()["a.toml"] == TYPED
    assert replay(load_record("a-2.toml")).state.sections[0].greens == 2
    play("--resume", "a.toml", "--save", "a.toml", typed=["move 13+3"])
    assert "move 13+3" in load_record("a.toml").actions


@pytest.mark.parametrize(
    ("more", "name"),
    [("", "a.toml"), ("# Thursday\n", "a-2.toml"), ("[expect]\nround = 1\n", "a-2.toml")],
    ids=["as saved", "a comment", "an expectation"],
)
@pytest.mark.parametrize("deck", [ONE_LINE, A_LINE_EACH], ids=["as released", "as now"])
def test_a_save_of_any_layout_is_resumed_in_place_unless_it_has_grown(play, deck, more, name):
    text = 'format = 1\ngame = "las-vegas"\nplayers = ["#1", "Bo (greedy)"]\nactions = []\n'
    Path("a.toml").write_text(f"{text}\n[rulings]\n{deck}\n" + "\n" * bool(more) + more)
    assert play("--resume", "a.toml").out.endswith(f"--resume {name}\n")
    assert set(files()) == {"a.toml", name}
    assert more in files()["a.toml"]


def test_a_failed_save_goes_to_another_file(play, fill_disk):
    play(*VEGAS, "--save", "a.toml")
    before = files()["a.toml"]
    fill_disk("a.toml")
    result = play("--resume", "a.toml", typed=[3])
    assert (result.status, files()["a.toml"]) == (2, before)
    assert "could not save a.toml: No space" in result.err
    assert result.out.count("Could not save a.toml: No space left on device. Play goes on") == 1
    assert "place 3" in load_record("las-vegas.toml").actions


def test_when_nothing_can_be_saved_the_record_is_printed(play, fill_disk):
    play(*VEGAS)
    before = files()
    fill_disk("*")
    result = play("--resume", "las-vegas.toml", typed=[3])
    assert (result.status, files()) == (2, before)
    assert "place 3" in parse_record(result.out[result.out.index("# Keep") :]).actions


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_signal_loses_no_move(launch, stop, status):
    process = launch("play", *VEGAS)
    process.stdin.write(b"\xff\n3\n")
    process.stdin.flush()
    assert any(b"Seat 0 places 3" in line for line in process.stdout)
    assert any(b"Seat 0 has rolled" in line for line in process.stdout)
    process.send_signal(stop)
    assert (process.wait(timeout=120), process.stderr.read()) == (status, b"")
    record = load_record("las-vegas.toml")
    assert replay(record).ok
    assert "place 3" in record.actions


def test_a_killed_game_is_whole_up_to_the_last_prompt(launch):
    process = launch("play", *VEGAS)
    assert any(b"saved as it goes, in las-vegas.toml" in line for line in process.stdout)
    assert any(b"place 3" in line for line in process.stdout)
    process.kill()
    process.wait()
    assert load_record("las-vegas.toml").actions[-1] == "roll 1 3 4 4 4 5 5 5"


def test_a_bot_that_ends_the_process_loses_nothing(launch):
    Path("fatal.py").write_text("import os\ndef bot(state, choices, rng):\n    os._exit(9)")
    process = launch("play", *VEGAS, "--seat", "human", "--seat", "fatal:bot")
    process.communicate(b"3\n", timeout=120)
    *_, placed, rolled = load_record("las-vegas.toml").actions
    assert (process.returncode, placed, rolled[:4]) == (9, "place 3", "roll")


@pytest.mark.parametrize("options", [(), ("--save", "las-vegas.toml")])
def test_a_bot_that_changes_folder_does_not_move_the_file(launch, options):
    Path("a/a").mkdir(parents=True)
    Path("roaming.py").write_text(
        "import os\nos.chdir('a')\ninner = os.path.abspath('a')\n"
        "def bot(state, choices, rng):\n    os.chdir(inner)\n    return choices[0]"
    )
    process = launch("play", *VEGAS, "--seat", "human", "--seat", "roaming:bot", *options)
    process.communicate(b"3\n", timeout=120)
    assert list(Path().rglob("*.toml")) == [Path("las-vegas.toml")]
    assert len(replay(load_record("las-vegas.toml")).state.hands[1]) < 8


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


def test_a_reader_that_leaves_does_not_lose_the_game(launch):
    process = launch("play", *VEGAS)
    assert any(b"place 3" in line for line in process.stdout)
    process.stdout.close()
    _, errors = process.communicate(b"3\n", timeout=120)
    assert b"Traceback" not in errors
    assert replay(load_record("las-vegas.toml")).steps
