"""Records as people type and save them."""

import unicodedata
from random import Random

import pytest

from dicespec import InputError, RuleViolation
from dicespec.formats import load_record, parse_record, replay, report
from dicespec.formats.files import MAX_BYTES
from tests.formats.games import toml

CLEAN = toml("Zoë: roll 1 3", "move 0+4", "李: roll 2 2", players='["Zoë", "李"]')


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_the_encoding_makes_no_difference(encoding, mark, newline):
    record = parse_record((mark + CLEAN.replace("\n", newline)).encode(encoding))
    assert (record, record.lines) == (parse_record(CLEAN), (4, 5, 6))


def test_a_loosely_typed_record_gives_the_same_result_as_a_clean_one(referee):
    clean = """
        game = "las-vegas"
        players = ["Ann Lee", "Bo"]
        variants = ["big-bills"]
        first = 1
        actions = ["Bo: deal 100000"]
        rulings.tie-break = "shared"
        expect.casinos.1.bills = [100000]
    """
    loose = """
        Game = " Las  Vegas "
        PLAYERS = [" Ann  Lee", "Bo "]
        variants = ["Big Bills"]
        first = "BO"
        Actions = ["  bo :DEAL $100,000 "]
        Rulings.Tie_Break = "Shared"
        Expect.Casinos.1.Bills = ["100K"]
    """
    assert referee(loose, "--json") == referee(clean, "--json")
    assert referee(loose) == referee(clean)
    assert referee(clean).status == 0


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("Zoë", unicodedata.normalize("NFD", "ZOË")),
        (unicodedata.normalize("NFD", "민수"), "민수"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
        ("Strauß", "STRAUSS"),
        ("İpek I\u015f\u0131k", "ipek IŞIK"),
        ("O\u2019Neil", "o'neil"),
        ("محمد", "محمد\u200f"),
        ("Team: red", "team: RED"),
        ("Seat 0", "Seat 0"),
        ("Bo", "seat 1"),
    ],
)
def test_a_name_in_any_script_finds_its_seat(listed, typed):
    text = toml(f"{typed}\uff1a roll 1 2", players=f'["Ann", "{listed}"]', rest="first = 1")
    assert replay(parse_record(text)).ok


def test_each_action_has_the_line_that_it_starts_on():
    text = '''# actions = ["x"]
players = ["actions = [", 'B"o#']
"ACTIONS" = [ # "not this" ]
    "roll 1 2", 'roll 3 4',

    """roll
       5 6""", "a \\" ] b",
    \'\'\'pass\'\'\']
game = "ricochet"
[expect]
legal = ["pass"]
'''
    assert parse_record(text).lines == (4, 4, 6, 7, 8)


BAD = {
    "the record is empty": "# nothing\n",
    "the record needs 'actions'": 'game = "ricochet"\nplayers = 2',
    "did you mean 'players'": toml().replace("players", "player"),
    "gives 'game' twice": toml(rest='Game = "ricochet"'),
    "did you mean 'phantom'": toml(game="las-vegas", rest='variants = ["fantom"]'),
    "did you mean 'match-pot'": toml(rest='[rulings]\nmach-pot = "stays"'),
    "did you mean 'to-winner'": toml(rest='[rulings]\nmatch-pot = "winner"'),
    "'refill' is set twice": toml(rest='[rulings]\nrefill = "never"\nRefill = "never"'),
    "deck must be a table of counts": toml(game="las-vegas", rest="rulings.deck = 54"),
    "deck names one entry twice": toml(game="las-vegas", rest="rulings.deck = {5k = 1, 5000 = 1}"),
    "format 2 is newer": toml(rest="format = 2\nclock = true"),
    "'format' must be at least 1": toml(rest="format = 0"),
    "'first' has slipped under [position]": toml(rest="[position]\nfirst = 1"),
    "'actions' has slipped under [rulings]": 'game = "ricochet"\n[rulings]\nactions = []',
    "'refill' belongs under a [rulings] header": toml(rest='refill = "never"'),
    "'expect' must be a table": toml(rest="expect = 3"),
    "'variants' must be a list": toml(rest='variants = "phantom"'),
    "'players' must be a number or a list of names": toml(players='"Ann, Bo"'),
    "'players' must be a whole number, not True": toml(players="true"),
    "a player's name must be a text": toml(players="[1, 2]"),
    "cannot be empty": toml(players='["Ann", " \u200b"]'),
    "two players have one name": toml(players='["Ann", "ANN"]'),
    "holds a control character": toml(players=r'["Ann", "\u001b[2J"]'),
    "longer than 100 characters": toml(players=f'["Ann", "{"o" * 101}"]'),
    "number of players must be at most": toml(players=str([f"P{n}" for n in range(101)])),
    "'first' must be a seat's number or a player's name": toml(rest='first = "Cy"'),
    "'first' must be a whole number": toml(rest="first = 0.0"),
    "action 2 must be a text in quotes": toml("pass", "3").replace('"3"', "3"),
    "action 2 (line 5): unknown action 'mvoe'; did you mean 'move'": toml("pass", "mvoe 0+3"),
    "action 1 (line 4): unknown player 'Anne'; did you mean 'Ann'": toml("Anne: roll 1 2"),
    "'players' has Ann and Bo": toml("Cy: roll 1 2"),
    "list the names in 'players'": toml("Ann: roll 1 2", players="2"),
    "there is no seat 2": toml("Seat 2: roll 1 2", players="2"),
    "unknown key in [expect]: 'green'": toml("pass", rest="[expect]\ngreen = [0, 0]"),
    "'pot' in [expect] must be a whole number": toml(rest='[expect]\npot = "0"'),
    "'greens' in [expect] must be a list": toml(rest="[expect]\ngreens = 0"),
    "did you mean 'ricochet.turn.pass'": toml(rest='[expect]\nrefused = "ricochet.turn.pas"'),
    "not 5 [ricochet.setup.players]": toml(players="5"),
    "reconstructed by this project) [ricochet.red.pot]": toml(rest="[position]\nchips=[[6], []]"),
    "line 5, column 1); is a comma missing": toml("pass", "pass").replace('pass",', 'pass"'),
    "a quote or a bracket left open": 'actions = ["pass"',
    "a key is given twice": toml(rest='game = "ricochet"'),
    "line 1, column 8); use straight quotes": "game = \u201cricochet\u201d",
    "line 1, column 18); use straight quotes": 'game = "ricochet\u201d\n',
    "NO-BREAK SPACE": 'game =\xa0"ricochet"',
    'an amount such as "50k"': "bills = [50k]",
    "remove the Markdown fence": f"```toml\n{toml()}```",
    "not UTF-8 text (line 2)": toml(players='["Zoë", "Bo"]').encode("cp1252"),
    "broken UTF-16": CLEAN.encode("utf-16")[:-1],
    "line 1 of the record is nested more than 16 deep": "x = " + "[" * 100_000,
    "line 2 of the record is nested more than 16 deep": "\n" + "'a' . " * 100_000 + "a = 1",
    "overlong number": "players = " + "9" * 5000,
    "more than 10,000 keys": "".join(f"[k{n}]\n" for n in range(10_001)),
    "the limit is 2 MiB": toml().ljust(MAX_BYTES + 1),
}


@pytest.mark.parametrize("cause", BAD)
def test_an_unusable_record_gets_one_line_that_names_the_cause(refusal, cause):
    assert cause in refusal(BAD[cause])


def test_a_record_of_exactly_the_limit_is_read():
    assert parse_record(toml().ljust(MAX_BYTES)) == parse_record(toml())


def test_an_endless_file_is_read_no_further_than_the_limit():
    class Endless:
        def read(self, size):
            assert 0 < size <= MAX_BYTES + 1
            return b" " * size

    with pytest.raises(InputError, match="too large"):
        load_record(Endless())


def test_a_missing_file_gets_a_suggestion(dicespec, tmp_path):
    (tmp_path / "friday.toml").touch()
    result = dicespec("replay", tmp_path / "fryday.toml")
    assert result.status == 2
    assert result.err.endswith("fryday.toml: no such file; did you mean 'friday.toml'?\n")
    assert dicespec("replay", tmp_path / "no" / "such.toml").err.endswith("no such file\n")


@pytest.mark.parametrize(
    ("call", "argument", "cause"),
    [
        (load_record, "", "name is empty"),
        (load_record, 3, "a path or an open file"),
        (parse_record, None, "text or bytes"),
        (replay, "game.toml", "must be a Record"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_cause(call, argument, cause):
    with pytest.raises(InputError, match=cause):
        call(argument)


def test_no_slip_of_the_keys_gives_a_traceback():
    rest = '[rulings]\nrefill = "never"\n[position]\nchips = [[0, 13], [0]]\n[expect]\nturn = "Bo"'
    text, rng, read = toml("Ann: roll 1 3", "move 13+3", rest=rest), Random(1), 0
    slips = ["", "", *"\"'[]{}=.,#:\\\n\0 09-é", '"""', "true", "1e9", "00:00:00", "\ud800"]
    for _ in range(1500):
        at = rng.randrange(len(text))
        try:
            record = parse_record(text[:at] + rng.choice(slips) + text[at + rng.randrange(3) :])
            read += "ok" in report(record, replay(record))
        except (InputError, RuleViolation):
            continue
    assert 0 < read < 1500
