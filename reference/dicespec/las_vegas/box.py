"""What is in the box: every number of the base game. A set-up's switches may change some."""

#: Two to five play [vegas.setup.players].
FEWEST_PLAYERS = 2
MOST_PLAYERS = 5

#: There is a casino for each number on a die [vegas.setup.casinos].
CASINOS = (1, 2, 3, 4, 5, 6)

#: The dice of each player's colour [vegas.setup.dice].
DICE = 8

#: The dollars that a casino must hold before play begins [vegas.deal.minimum].
MINIMUM = 50_000

#: Each bill, and how many there are of it [vegas.setup.deck].
DECK = (
    (10_000, 6),
    (20_000, 8),
    (30_000, 8),
    (40_000, 6),
    (50_000, 6),
    (60_000, 5),
    (70_000, 5),
    (80_000, 5),
    (90_000, 5),
)

#: The 2018 box has 48 bills. That of 2012 has the deck above.
DECK_OF_2018 = (
    (10_000, 5),
    (20_000, 7),
    (30_000, 7),
    (40_000, 5),
    (50_000, 6),
    (60_000, 5),
    (70_000, 5),
    (80_000, 4),
    (90_000, 4),
)

#: The length of a game [vegas.end.four-rounds].
ROUNDS = 4

#: The dice that the players share in the phantom variant [vegas.phantom.share].
WHITE_DICE = 8
