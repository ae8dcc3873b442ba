import pytest

from dicespec import InputError, las_vegas
from dicespec.formats import parse_action
from tests.formats.games import SETUPS, played


@pytest.mark.parametrize("name", SETUPS)
def test_every_action_of_a_game_reads_back_from_its_text(name):
    game = "las-vegas" if isinstance(SETUPS[name], las_vegas.Setup) else "ricochet"
    actions = played(name)[1]
    assert [parse_action(game, str(action)) for action in actions] == actions


@pytest.mark.parametrize(
    ("game", "typed", "written"),
    [
        ("Las Vegas", "DEAL $50,000", "deal 50000"),
        ("las_vegas", " deal  50K ", "deal 50000"),
        ("las-vegas", "deal $ 50 000", "deal 50000"),
        ("las-vegas", "Deal Rainbow", "deal rainbow"),
        ("las-vegas", "roll 6B,1W, 5 ,1\t1", "roll 1 1 1w 5 6b"),
        ("las-vegas", "roll 2r3 2k", "roll 2k 2r3"),
        ("las-vegas", "roll 66543211", "roll 1 1 2 3 4 5 6 6"),
        ("las-vegas", "roll 61w1 5B2k", "roll 1 1w 2k 5b 6"),
        ("las-vegas", "roll 2r31r35", "roll 1r3 2r3 5"),
        ("las-vegas", "roll 01 02", "roll 1 2"),
        ("ricochet", "roll 43", "roll 3 4"),
        ("ricochet", "roll 12", "roll 1 2"),
        ("ricochet", "roll 03 04", "roll 3 4"),
        ("las-vegas", "place6", "place 6"),
        ("las-vegas", "slot \uff16", "slot 6"),
        ("las-vegas", "Kick 1B", "kick 1b"),
        ("las-vegas", "kick W", "kick w"),
        ("las-vegas", "bonus card 30k", "bonus-card 30000"),
        ("las-vegas", "action_card Take Back", "action-card take-back"),
        ("las-vegas", "take back 2", "take-back 2"),
        ("las-vegas", "Rival 2", "rival 2"),
        ("ricochet", "Roll 4,3", "roll 3 4"),
        ("ricochet", "roll 4\u20133", "roll 3 4"),
        ("ricochet", "roll\xa04 3\u200b", "roll 3 4"),
        ("ricochet", "move 8 + 4, 0 + 3", "move 8+4 0+3"),
        ("ricochet", "Take POT", "take-pot"),
    ],
)
def test_an_action_may_be_typed_loosely(game, typed, written):
    assert str(parse_action(game, typed)) == written


@pytest.mark.parametrize(
    ("game", "typed", "cause"),
    [
        ("las-vegas", "plase 6", "did you mean 'place'"),
        ("las-vegas", "move 8+5", "unknown action 'move'"),
        ("las-vegas", "", "unknown action ''"),
        ("las-vegas", "place 7", "at most 6"),
        ("las-vegas", "place 1 2", "whole number"),
        ("las-vegas", "roll", "at least one die"),
        ("las-vegas", "roll 1 2x", "'2x' is no die"),
        ("las-vegas", "roll 6x3", "'6x3' is no die"),
        ("las-vegas", "roll 1237", "at most 6, not 7"),
        ("las-vegas", "roll 102", "at least 1, not 0"),
        ("ricochet", "roll 345", "two dice, not 3"),
        ("ricochet", "roll 10", "at least 1, not 0"),
        ("las-vegas", "deal 50,00", "an amount such as"),
        ("las-vegas", "deal 50.000", "an amount such as"),
        ("las-vegas", "deal -1", "an amount such as"),
        ("las-vegas", "deal " + "9" * 900, "an amount such as"),
        ("las-vegas", "reroll 3", "nothing may follow"),
        ("ricochet", "roll 3", "two dice, not 1"),
        ("ricochet", "roll -3 4", "whole number"),
        ("ricochet", "move 8 5", "write a move as"),
        ("ricochet", "move 0+1 0+2 0+3", "write a move as"),
        ("ricochet", 7, "must be a text"),
        ("ricochet", "e" + "\u0301" * 2000, "longer than 1,000"),
        ("ricoshet", "pass", "did you mean 'ricochet'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_action_is_refused_with_the_cause(game, typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_action(game, typed)
