"""What is in the box: the numbers of players, chips and lanes."""

#: Two to four play [ricochet.setup.players].
FEWEST_PLAYERS = 2
MOST_PLAYERS = 4

#: The chips that each player begins with [ricochet.setup.chips].
CHIPS = 20

#: The lanes in each player's section [ricochet.setup.lanes]. ``lane`` has their squares.
LANES = 5
