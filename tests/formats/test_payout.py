from dicespec.engine.text import amounts
from tests.rows import for_each


@for_each(
    "options, won, returned",
    ("--bills=20k,60k --dice=3,2 --white=3", [0, 60_000], [20_000]),
    ("--bills=10k --bills=40k --dice=1 --dice=2", [10_000, 40_000], []),
    ("--bills=80,30 --dice=1,2", [30, 80], []),
    ("--bills=500,1000 --dice=1,2", [500, 1_000], []),
    ("--bills=$80,10k --dice=1,2", [80, 10_000], []),
    ("--bills=80k,30k --dice=5", [80_000], [30_000]),
    ("--bills=80k --dice=13,0", [80_000, 0], []),
    ("--bills=80k --dice=12 --names=Ann", [80_000], []),
)
def test_who_gets_which_bill(dicespec, options, won, returned):
    result = dicespec("payout", *options.split(), "--json")
    assert (result.json["won"], result.json["returned"], result.err) == (won, returned, "")


def test_the_result_is_explained_by_clause(dicespec):
    options = "--bills=80k,30k", "--dice=3 3, 1,0", "--white=4", "--names=Ann, Bo,李,Di"
    out = dicespec("payout", *options).out
    assert "  Di has no dice there. [vegas.payout.no-dice]\n" in out
    assert "  Ann and Bo tie at the casino and win nothing there. [vegas.payout.ties]\n" in out
    assert "李 (1 die): $30,000\nDi (0 dice): nothing\nWhite (4 dice): keeps nothing\n" in out
    assert ("Returned: $80,000\n" in out, "\n[vegas.payout.ties] " in out) == (True, True)


@for_each(
    "bills",
    *("100000,80000", "80K, 100k", "$80,000,$100,000", "$ 80,000; $ 100,000", "80k,100,000"),
    *("80,000,100,000", "100,000,80,000", "80,000 100,000", "80 000, 100 000", "80000,100,000"),
)
def test_a_comma_may_part_bills_or_thousands(bills):
    assert sorted(amounts(bills)) == [80_000, 100_000]


def test_more_dice_than_any_hand_has_are_scored_with_a_warning(dicespec):
    result = dicespec("payout", "--bills=80k", "--dice=5,14,1", "--json")
    assert result.json["won"] == [0, 80_000, 0]
    assert "warning: no player has 14 dice; is a comma missing" in result.err


@for_each(
    "options, cause",
    ("--bills=80,100 --dice=1,2", "could be one bill or two"),
    ("--bills=80,000,100 --dice=1,2", "could be one bill or two"),
    ("--bills=0,000 --dice=1,2", "single quotes"),
    ("--bills=80k,000 --dice=1,2", "no bill starts with 0"),
    ("--bills=80k,,30k --dice=1,2", "an amount such as"),
    ("--bills= --dice=1,2", "an amount such as"),
    ("--bills=80,30,10k --dice=1,2", "did you mean 80k?"),
    ("--bills=8 --bills=5k --dice=1,2", "did you mean 8k?"),
    ("--bills=80k --dice=12", "did you mean 1,2? For one player, write 12,0"),
    ("--bills=80k --dice=1,,2", "whole number, not ''"),
    ("--bills=80k --dice=1,2 --white=-1", "at least 0"),
    ("--bills=80k --dice=1,2 --names=Ann", "1 name for 2 counts"),
)
def test_doubtful_input_is_refused_with_the_cause(dicespec, options, cause):
    assert cause in dicespec("payout", *options.split()).refusal
