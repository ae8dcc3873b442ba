"""The protocol's ``payout`` request, which scores one casino."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from random import Random
from typing import Any

from attrs import evolve, frozen

from dicespec import las_vegas
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Event
from dicespec.engine.protocol import Message
from dicespec.formats import Record, replay, view
from dicespec.kits.las_vegas.model import Model
from dicespec.las_vegas import WHITE, Die, score_casino
from dicespec.las_vegas.dice import Bet
from dicespec.las_vegas.setup import Ruleset


@cache
def _box() -> Ruleset:
    return las_vegas.Setup(2).ruleset


@frozen(eq=False)
class Question:
    """One casino to score, and the right ``answer``.

    A directed one has a ``name`` and ``aims``. ``size`` is how much a reader has to take in.
    """

    request: Message
    answer: Message
    events: Sequence[Event]
    players: int
    variants: tuple[str, ...]
    size: int
    name: str = ""
    aims: tuple[str, ...] = ()

    about = "casino"
    wrong = "The casino is paid wrongly."
    unanswered = "The casino is not scored."

    def at_work(self) -> list[str]:
        """List the clauses that have a say in the answer."""
        stakes = [*enumerate(self.request["dice"]), (WHITE, self.request["white"])]
        bets = [Bet(colour, Die(1)) for colour, count in stakes for _ in range(count)]
        table = las_vegas.start(las_vegas.Setup(self.players, ["extra-dice", *self.variants]))
        model = Model(table)
        model.score(1, tuple(self.request["bills"]), bets)
        model.review()
        return list(model.at_work)

    def record(self) -> Record | None:
        """Set the casino in a round that has one die left. The other dice lie on a second one."""
        bills, dice, white = (self.request[key] for key in ("bills", "dice", "white"))
        rest = [len(_box().hand) - count for count in dice]
        spare = list((Counter(_box().deck) - Counter(bills)).elements())
        casinos: list[dict[str, Any]] = [{"bills": bills}, *({"bills": [b]} for b in spare[:5])]
        casinos[0] |= {"dice": list(dice), "white": white}
        casinos[1] |= {"dice": rest, "white": len(_box().hand) - white if white else 0}
        turn, last = (rest.index(max(rest)), 2) if any(rest) else (0, 1)
        casinos[last - 1]["dice"][turn] -= 1
        record = Record(
            game=las_vegas.NAME,
            players=self.players,
            variants=self.variants + ("extra-dice",) * (self.players > 5),
            position={"round": 1, "turn": turn, "casinos": casinos},
            actions=(f"roll {last}", f"place {last}"),
        )
        with suppress(InputError, RuleViolation):
            if end := replay(record).state:
                return evolve(record, expect={"won": view(end)["won"]})
        return None


def _payout(bills: Sequence[int], dice: Sequence[int], white: int) -> Question:
    scored = score_casino(bills, dice, white)
    return Question(
        request={"op": "payout", "bills": list(bills), "dice": list(dice), "white": white},
        answer={"won": list(scored.won)},
        events=scored.events,
        players=len(dice),
        variants=("phantom",) * bool(white),
        size=len(bills) + len(dice) + sum(dice) + 2 * white,
    )


def payouts(rng: Random | None = None) -> Iterator[Question]:
    """Yield the directed cases; then every small casino, and larger ones as a round leaves them."""
    from dicespec.scenarios import payout_cases  # noqa: PLC0415  (a server needs no cases)

    for case in payout_cases():
        payout = _payout(case.bills, case.dice, case.white)
        yield evolve(payout, answer={"won": list(case.won)}, name=case.name, aims=case.clauses)
    if rng is None:
        return
    for seats, white in product((2, 3), range(3)):
        for counts in product(range(4), repeat=seats):
            yield _payout((60_000, 20_000, 10_000), counts, white)
    for _ in range(400):
        deck = rng.sample(_box().deck[-rng.choice([14, 28, len(_box().deck)]) :], 5)
        size = next(n for n in range(1, 6) if sum(deck[:n]) >= _box().minimum)
        seats, most = rng.randint(2, 5), rng.choice([2, 4, 8])
        dice = [rng.randint(0, most) for _ in range(seats)]
        white = rng.choice([0, rng.randint(0, most)]) if seats < 5 else 0
        yield _payout(sorted(deck[:size], reverse=True), dice, white)
