"""What a hurried typist writes is read rightly, or answered with its cause."""

import pytest

from dicespec import InputError, ricochet
from dicespec.formats import Record, parse_record, replay, report, save_record

VEGAS = 'game = "las-vegas"\nplayers = 2\n'
DEALT = 'casinos = [{ bills = ["50k"] }, { bills = ["60k"] }, { bills = ["70k"] }, ' + (
    '{ bills = ["80k"] }, { bills = ["90k"] }, { bills = ["50k"] }]\n'
)
OPENING = ricochet.start(ricochet.Setup(2))


@pytest.mark.parametrize(
    ("position", "meant"),
    [
        (DEALT.replace('k"', '"'), "50k"),
        (DEALT.replace('"70k"', "70") + 'expects = "deal"', "70k"),
        (DEALT + "round = 2\nwon = [[40], []]", "40k"),
        (DEALT + "round = 2\nreturned = [30]", "30k"),
        (DEALT + "deck = [20]", "20k"),
        (DEALT + 'round = 2\nwon = [["40k", "10k"], []]\nmoney = [50, 0]', "50k"),
    ],
    ids=["casinos", "one casino", "won", "returned", "deck", "money"],
)
def test_thousands_in_a_position_are_named_as_the_cause(refusal, position, meant):
    said = refusal(f"{VEGAS}actions = []\n[position]\n{position}")
    assert f"(did you mean {meant}?)" in said
    assert "expects" not in said


@pytest.mark.parametrize(
    ("rulings", "warning"),
    [
        (
            ["deck=10:6,20:8"],
            "the deck has bills of $10, beside sums of thousands; did you mean 10k?",
        ),
        (["deck=10k:60,20:8"], "did you mean 20k?"),
        (["minimum=60"], "the minimum is $60, beside sums of thousands; did you mean 60k?"),
        (["deck=2018", "Minimum=60"], "did you mean 60k?"),
        (["deck=10:30,20:30", "minimum=50"], ""),
        (["deck=10k:30,20k:30", "minimum=60k"], ""),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, list) else "",
)
def test_small_money_in_a_switch_is_played_with_a_warning(dicespec, rulings, warning):
    options = [f"--ruling={ruling}" for ruling in rulings]
    result = dicespec("simulate", "las-vegas", "--games=1", "--jobs=1", "--json", *options)
    assert (result.status, bool(result.json), result.err.count("\n")) == (0, True, bool(warning))
    assert warning in result.err


def test_a_record_with_a_deck_of_small_bills_opens_with_a_warning(referee):
    result = referee(f'{VEGAS}actions = ["deal 10"]\nrulings.deck = {{ 10 = 6 }}', "--json")
    assert (result.status, result.json["view"]["casinos"][0]["bills"]) == (0, [10])
    assert "did you mean 10k?" in result.err


def test_a_bill_that_is_not_in_the_box_gets_no_other_advice(refusal):
    said = refusal(f"{VEGAS}actions = []\n[position]\n{DEALT.replace('70k', '7k')}")
    assert said == "dicespec: this game has no $7,000 bill [vegas.setup.bills]\n"


@pytest.mark.parametrize(
    ("expect", "hinted"),
    [("[50]", True), ("[60]", False), ("[]", False)],
)
def test_thousands_in_an_expectation_are_named_as_the_cause(referee, expect, hinted):
    result = referee(f'{VEGAS}actions = ["deal 50k"]\nexpect.casinos.1.bills = {expect}')
    assert (result.status, "(did you mean 50k?)" in result.out) == (1, hinted)


@pytest.mark.parametrize(
    "names",
    [
        '["Ann\u201d, \u201cBo", "Cy"]',
        '["Ann\u201d,\u201dBo", "Cy"]',
        '["Ann\u201c, \u201eBo", "Cy"]',
        '["Ann\u201d \u201cBo", "Cy"]',
        '["Ann\xbb, \xabBo", "Cy"]',
        '["O\u2019Neil\u201d, \u201cBo", "Cy"]',
        "['Ann\u2019, \u2018Bo', 'Cy']",
    ],
    ids=ascii,
)
def test_curly_quotes_never_merge_two_players(refusal, names):
    said = refusal(f'game = "ricochet"\nplayers = {names}\nactions = []')
    assert "line 2" in said
    assert "use straight quotes" in said


def test_curly_quotes_never_merge_two_actions(refusal):
    assert "straight quotes" in refusal(f'{VEGAS}actions = ["deal 50k\u201d, \u201cdeal 60k"]')


def test_a_name_may_hold_quotes_of_its_own():
    names = ("Ann \u201cAce\u201d, \u201cJr\u201d", "O\u2019Neil, d\u2019Arc", "\xab Cy \xbb")
    assert parse_record(Record(game="ricochet", players=3, names=names).text()).names == names
    with pytest.raises(InputError, match="two names"):  # Its record would not open.
        Record(game="ricochet", players=2, names=["Ann\u201d, \u201cBo", "Cy"])


@pytest.mark.parametrize("actions", ["roll 1 2", ricochet.Roll(1, 2), [None], [(1, 2)]], ids=repr)
def test_the_actions_of_a_record_are_a_list_of_actions(actions):
    with pytest.raises(InputError, match="the actions must be"):
        Record.of(OPENING, actions)
    with pytest.raises(InputError, match="the actions must be"):
        Record(game="ricochet", players=2, actions=actions)


def test_one_variant_is_not_a_list_of_variants():
    with pytest.raises(InputError, match="the variants must be a list"):
        Record(game="las-vegas", players=2, variants="phantom")


def test_swapped_arguments_are_refused(tmp_path):
    record = Record.of(OPENING, ["roll 1 2"])
    for function, arguments in [
        (save_record, (tmp_path / "a.toml", record)),
        (save_record, (record, record)),
        (report, (replay(record), record)),
        (report, (record, record)),
        (Record.of, (["roll 1 2"], OPENING)),
    ]:
        with pytest.raises(InputError, match="must be a"):
            function(*arguments)


@pytest.mark.parametrize("deck", ["10k:1,10k:2", '{"10k": 1, "10k": 2}'])
def test_a_deck_gives_each_bill_once(dicespec, deck):
    assert "'deck' gives '10k' twice" in dicespec("verify", "--ruling", f"deck={deck}").err


def test_a_comma_in_a_deck_only_parts_entries(dicespec):
    assert "'10' in 'deck' has no count" in dicespec("verify", "--ruling", "deck=10,000:6").err
