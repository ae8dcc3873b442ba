from tests.las_vegas.tables import opening


def test_five_hundred_thousand_dollar_bills_join_the_deck():
    """[boulevard.big-bills.deck]"""
    assert opening(2, "big-bills").deck == (100_000,) * 5 + opening().deck
