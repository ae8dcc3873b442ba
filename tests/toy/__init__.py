"""A third game, Pig, to show that the tools need only its rules, its rulebook and its kit.

`python -m tests.toy` is the `dicespec` command with Pig added.
"""

from pathlib import Path

from dicespec.core.catalogue import add_book
from dicespec.games import add_game
from tests.toy import pig

add_book("pig", Path(__file__).with_name("pig.md"))
add_game(pig, "tests.toy.kit")
