"""The base game's actions, views and positions as text and data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import chain
from numbers import Integral

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.checks import listed, shown, whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Phase
from dicespec.core.wording import dollars, thousands_hint
from dicespec.engine.fields import (
    Fields,
    Reader,
    Shape,
    Verbs,
    alone,
    count,
    counts,
    dice_words,
    each,
    heap,
    nullable,
    numbered,
    row,
    some_of,
    spaced,
    table,
    word,
)
from dicespec.engine.text import amount, folded, number
from dicespec.formats import notation
from dicespec.las_vegas import (
    PLAIN,
    WHITE,
    WHITE_DIE,
    Casino,
    Deal,
    Die,
    Pass,
    Place,
    Roll,
    Setup,
    State,
)
from dicespec.las_vegas.deal import restock, short_casino
from dicespec.las_vegas.dice import Bet, Kind
from dicespec.las_vegas.events import casino_name, faces
from dicespec.las_vegas.game import check_position, phase_due
from dicespec.las_vegas.state import DEALING, Bills, Choosing, largest_first

# No count of pieces comes near the bound, and so a wild one costs no memory.
read_pieces = partial(whole, low=0, high=100)
read_money = partial(amount, low=0)
read_bills = heap(amount, reverse=True)


class Notation(notation.Notation):
    basics = ("round", "turn", "casinos")

    def kinds(self) -> list[Kind]:
        """List the kinds of die, which a roll tells apart by their marks."""
        return [PLAIN, WHITE_DIE]

    def verbs(self) -> Verbs:
        return {
            "deal": lambda rest: Deal(amount(rest)),
            "roll": lambda rest: Roll(read_dice(rest)),
            "place": lambda rest: Place(number(rest, "the number to place")),
            "pass": alone(Pass()),
        }

    def setting(self, switch: str, value: object) -> object:
        if switch == "minimum":
            return amount(value, switch)
        if switch == "deck":
            if not isinstance(value, str | Integral):
                return counts(value, switch, amount)
            year = folded(value, switch) if isinstance(value, str) else int(value)
            return dict(Setup(2, deck=year).deck)
        return super().setting(switch, value)

    def doubts(self, settings: Fields) -> Iterator[str]:
        """Find a sum under $1,000 beside larger ones. A game of small money alone is no slip."""
        standard = Setup(2)
        deck = settings.get("deck", dict(standard.deck))
        minimum = settings.get("minimum", standard.minimum)
        if (small := min([*deck, minimum])) < 1_000 <= max([*deck, minimum]):
            what = "the deck has bills of" if small in deck else "the minimum is"
            yield f"{what} {dollars(small)}, beside sums of thousands; did you mean {small}k?"

    def decks(self) -> dict[str, str]:
        return {"vegas.deal.random": "deck", "vegas.deal.returned": "deck"}

    def defined_by(self) -> dict[str, str]:
        return {
            "hands": "vegas.setup.dice",
            "white": "vegas.phantom.share",
            "money": "vegas.end.most-money",
            "winners": "vegas.end.most-money",
        }

    # Writing a table.

    def view(self, state: State) -> Fields:
        casinos = enumerate(state.casinos, 1)
        return {
            "round": state.round,
            "turn": None if state.is_over else state.turn,
            "expects": state.expects,
            "roll": faces(state.roll.dice) if state.roll else None,
            "casinos": [self.casino_view(state.setup, *each) for each in casinos],
            "hands": [sum(kind.colour is None for kind in hand) for hand in state.hands],
            "white": [hand.count(WHITE_DIE) for hand in state.hands],
            "won": [list(bills) for bills in state.won[: state.setup.players]],
            "money": list(state.money),
            "winners": list(state.winners),
        }

    def casino_view(self, setup: Setup, number: int, casino: Casino) -> Fields:
        """Return what the players see of one casino."""
        weights = [0] * setup.players
        for colour, die in casino.bets:
            if die.kind.colour is None:
                weights[colour] += die.kind.weight
        white = [bet.colour for bet in casino.bets].count(WHITE)
        return {"bills": amounts(casino.bills), "dice": weights, "white": white}

    def position(self, state: State) -> Fields:
        return {**self.view(state), "deck": amounts(state.deck), "returned": list(state.returned)}

    # Reading the fields of a position.

    def casino_shape(self) -> Shape:
        """Return a reader for each field that a casino may have."""
        return {"bills": read_bills, "dice": row(read_pieces), "white": read_pieces}

    def shape(self, setup: Setup) -> Shape:
        return {
            "round": whole,
            "turn": nullable(whole),
            "expects": nullable(word("deal", "roll", "choice")),
            "roll": nullable(read_faces),
            "casinos": partial(self._read_casinos, setup),
            "hands": row(read_pieces),
            "white": row(read_pieces),
            "won": row(read_bills),
            "money": row(read_money),
            "winners": heap(count),
            "deck": read_bills,
            "returned": read_bills,
        }

    def _read_casinos(self, setup: Setup, value: object, name: str) -> Fields | list[Fields]:
        """Read a list of all the casinos, or a table of some by their numbers."""
        known = Notation.of(self.game).casino_shape()
        readers: dict[str, Reader] = {
            str(n): some_of({key: known[key] for key in self.casino_view(setup, n, Casino())})
            for n in range(1, len(setup.ruleset.casinos) + 1)
        }
        if isinstance(value, Mapping):
            given = table(value, name, readers)
            return {n: readers[n](casino, f"casino {n}") for n, casino in given.items()}
        # A list of the wrong length breaks a rule, which is for the lay-out to say.
        return [
            readers.get(n, some_of(known))(casino, f"casino {n}")
            for n, casino in numbered(list(listed(value, name))).items()
        ]

    # Laying a position out, and working out what it leaves out.

    def lay_out(self, setup: Setup, fields: Fields) -> State:
        given, wanted = fields.get("casinos", {}), len(setup.ruleset.casinos)
        if isinstance(given, list) and len(given) != wanted:
            reason = f"this game has {wanted} casinos, not {len(given)}"
            raise RuleViolation("vegas.setup.casinos", reason)
        casinos = (
            self.casino(setup, n, numbered(given).get(str(n), {})) for n in range(1, wanted + 1)
        )
        state = evolve(las_vegas.start(setup), round=fields.get("round", 1), casinos=tuple(casinos))
        turn = fields.get("turn")
        state = evolve(state, turn=state.first_player if turn is None else turn)
        state = self.with_holdings(self._with_bills(state, fields), fields)
        over = fields.get("expects", "") is None
        phase = setup.ruleset.ending(state, ())[0].phase if over else self.phase(state, fields)
        check_position(state := evolve(state, phase=phase))
        return state

    def casino(self, setup: Setup, number: int, fields: Fields) -> Casino:
        """Lay out one casino."""
        bets = self.bets(setup, number, fields)
        if WHITE_DIE not in setup.ruleset.hand and any(bet.colour == WHITE for bet in bets):
            raise RuleViolation("vegas.phantom.share", "only the phantom variant has white dice")
        return Casino(tuple(fields.get("bills", ())), tuple(sorted(bets)))

    def bets(self, setup: Setup, number: int, fields: Fields) -> list[Bet]:
        """Lay out the dice on one casino."""
        dice = each(fields, "dice", [0] * setup.players)
        own = [Bet(seat, Die(number)) for seat, placed in enumerate(dice) for _ in range(placed)]
        return own + [Bet(WHITE, Die(number, WHITE_DIE))] * fields.get("white", 0)

    def won(self, state: State, fields: Fields) -> list[Bills]:
        """Read the bills that each contender has won."""
        return list(map(tuple, each(fields, "won", [()] * state.setup.players)))

    def out_of_play(self, fields: Fields) -> Bills:
        """List the bills that have left the game."""
        return ()

    def _with_bills(self, state: State, fields: Fields) -> State:
        won, returned = self.won(state, fields), tuple(fields.get("returned", ()))
        piles = (casino.bills for casino in state.casinos)
        box, out = Counter(state.deck), Counter(chain(returned, *won, *piles))
        for bill in (bill for bill in chain(out, fields.get("deck", ())) if bill not in box):
            reason = f"this game has no {dollars(bill)} bill{thousands_hint([bill], box)}"
            raise RuleViolation("vegas.setup.bills", reason)
        deck = largest_first((box - out - Counter(self.out_of_play(fields))).elements())
        state = evolve(state, won=tuple(won), returned=returned, deck=deck)
        if "deck" in fields:
            return evolve(state, deck=tuple(fields["deck"]) + deck[len(amounts(deck)) :])
        return restock(state, ())[0]

    def with_holdings(self, state: State, fields: Fields) -> State:
        """Give each player the dice that are not on a casino, and whatever else they hold."""
        each(fields, "hands", [0] * state.setup.players)
        own = Counter(kind for kind in state.setup.ruleset.hand if kind.colour is None)
        bets = [bet for casino in state.casinos for bet in casino.bets]
        left = (
            own - Counter(bet.die.kind for bet in bets if bet.colour == seat)
            for seat in range(state.setup.players)
        )
        return evolve(state, hands=tuple(tuple(sorted(dice.elements())) for dice in left))

    def phase(self, state: State, fields: Fields) -> Phase:
        """Work out what a game that is not over waits for."""
        if fields.get("roll") is not None:
            return Choosing(Roll(read_dice(fields["roll"])))
        due, short = phase_due(state), short_casino(state)
        # A short casino is far more often a slip than a deal that is still under way.
        dealt = any(casino.bills for casino in state.casinos)
        if short and due == DEALING and dealt and "expects" not in fields:
            raise RuleViolation(
                "vegas.deal.minimum",
                f"{casino_name(short)} is under the minimum; if the deal is still under way, "
                'add expects = "deal"',
            )
        return due


def amounts(bills: Bills) -> list[int]:
    """Leave out the bills that show no amount."""
    return [bill for bill in bills if bill > 0]


@cache
def _kinds() -> dict[str, Kind]:
    return {kind.mark: kind for kind in Notation.of(las_vegas).kinds()}


@lru_cache(maxsize=256)  # The rules remember recent rolls, which are smaller if they share dice.
def _read_die(text: str) -> Die:
    kinds = _kinds()
    found = re.fullmatch(r"(\d{1,9})(.*)", text)
    if not found or found[2] not in kinds:
        marks = ", ".join(sorted(filter(None, kinds)))
        raise InputError(f"{shown(text)} is no die; write a number, then its mark if any: {marks}")
    return Die(int(found[1]), kinds[found[2]])


def read_dice(text: object, name: str = "a roll") -> list[Die]:
    """Read ``1 1w 5``, or ``11w5``."""
    return [_read_die(word) for word in dice_words(folded(text, name), _kinds())]


def read_faces(value: object, name: str) -> str:
    """Read dice, and write them as a view does."""
    return faces(tuple(sorted(read_dice(spaced(value, name), name))))
