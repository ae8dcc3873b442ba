"""The protocol's ``payout`` request, which scores one casino."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Any

from dicespec import las_vegas
from dicespec.engine.protocol import Casino
from dicespec.formats import Record
from dicespec.kits.las_vegas.model import Model
from dicespec.las_vegas.dice import Bet, Die


def casinos(rng: Random) -> Iterator[Casino]:
    """Yield every small casino, and then larger ones as a round leaves them."""
    box = las_vegas.Setup(2).ruleset
    for seats, white in product((2, 3), range(3)):
        for counts in product(range(4), repeat=seats):
            yield Casino((60_000, 20_000, 10_000), counts, white)
    for _ in range(400):
        deck = rng.sample(box.deck[-rng.choice([14, 28, len(box.deck)]) :], 5)
        size = next(n for n in range(1, 6) if sum(deck[:n]) >= box.minimum)
        seats, most = rng.randint(2, 5), rng.choice([2, 4, 8])
        dice = tuple(rng.randint(0, most) for _ in range(seats))
        white = rng.choice([0, rng.randint(0, most)]) if seats < 5 else 0
        yield Casino(tuple(sorted(deck[:size], reverse=True)), dice, white)


def at_work(casino: Casino) -> list[str]:
    """List the clauses that have a say in what a casino pays."""
    setup = las_vegas.Setup(len(casino.dice), ["extra-dice"] + ["phantom"] * bool(casino.white))
    bets = [Bet(colour, Die(1)) for colour in Counter(casino.stakes).elements()]
    model = Model(las_vegas.start(setup))
    model.score(1, casino.bills, bets)
    model.review()
    return list(model.at_work)


def last_turn(casino: Casino) -> Record:
    """Set a casino in a round that has one die left. The other dice lie on a second one."""
    (bills, dice, white), box = casino, las_vegas.Setup(2).ruleset
    rest = [len(box.hand) - count for count in dice]
    spare = list((Counter(box.deck) - Counter(bills)).elements())
    table: list[dict[str, Any]] = [{"bills": list(bills)}, *({"bills": [b]} for b in spare[:5])]
    table[0] |= {"dice": list(dice), "white": white}
    table[1] |= {"dice": rest, "white": len(box.hand) - white if white else 0}
    turn, last = (rest.index(max(rest)), 2) if any(rest) else (0, 1)
    table[last - 1]["dice"][turn] -= 1
    return Record(
        game=las_vegas.NAME,
        players=len(dice),
        variants=["phantom"] * bool(white) + ["extra-dice"] * (len(dice) > 5),
        position={"round": 1, "turn": turn, "casinos": table},
        actions=(f"roll {last}", f"place {last}"),
    )
