"""Lay out a Las Vegas position, and work out what it leaves out."""

from collections import Counter
from itertools import chain

from attrs import evolve

from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Phase
from dicespec.formats.fields import Fields, each, required
from dicespec.formats.las_vegas.actions import read_dice, read_kick
from dicespec.formats.las_vegas.casinos import lay_casinos
from dicespec.las_vegas import WHITE, WHITE_DIE, Die, Roll, Setup, State, start
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, DrawRival
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.boulevard.solitaire import RivalRolling, dice_left, with_rival_dice
from dicespec.las_vegas.deal import restock, short_casino
from dicespec.las_vegas.dice import Bet, taken_up
from dicespec.las_vegas.end import end_game
from dicespec.las_vegas.events import casino_name
from dicespec.las_vegas.extras import with_extra
from dicespec.las_vegas.phantom import spares
from dicespec.las_vegas.position import check_position, phase_due
from dicespec.las_vegas.state import DEALING, Choosing, largest_first

#: The fields that a written position always shows.
BASICS = ("round", "turn", "casinos")

#: The clause that a field breaks when it disagrees with the rest of the position.
CLAUSES = {
    "hands": "vegas.setup.dice",
    "large": "boulevard.large-dice.hand",
    "white": "vegas.phantom.share",
    "money": "vegas.end.most-money",
    "winners": "vegas.end.most-money",
    "rainbows_gone": "vegas.setup.bills",
    "rival_hands": "boulevard.solitaire.rivals",
    "rival_money": "boulevard.solitaire.rivals",
}


def from_position(setup: Setup, fields: Fields) -> State:
    """Lay out the table, or refuse one that is impossible."""
    casinos = lay_casinos(setup, fields.get("casinos", {}))
    state = evolve(start(setup), round=fields.get("round", 1), casinos=casinos)
    turn = fields.get("turn")
    state = evolve(state, turn=state.first_player if turn is None else turn)
    for lay_out in (_with_bills, _with_hands, _with_cards):
        state = lay_out(state, fields)
    state = evolve(state, phase=_phase(state, fields))
    check_position(state)
    return state


def _with_bills(state: State, fields: Fields) -> State:
    players = state.setup.players
    blank = list(state.won)
    won = [*each(fields, "won", blank[:players]), *each(fields, "rival_won", blank[players:])]
    returned = tuple(fields.get("returned", ()))
    boxed = Counter(state.deck)
    gone = fields.get("rainbows_gone", 0)
    seen = chain(returned, [RAINBOW] * gone, *won, *(casino.bills for casino in state.casinos))
    rest = boxed - Counter(seen)
    deck = largest_first(rest.elements())
    state = evolve(state, won=tuple(map(tuple, won)), returned=returned, deck=deck)
    if "deck" in fields:
        return evolve(state, deck=tuple(fields["deck"]) + (RAINBOW,) * rest[RAINBOW])
    return restock(state, ())[0]


def _with_hands(state: State, fields: Fields) -> State:
    setup = state.setup
    bets = [bet for casino in state.casinos for bet in casino.bets]
    own = Counter(kind for kind in setup.ruleset.hand if kind not in {KICKER, WHITE_DIE})
    left = [
        own - Counter(bet.die.kind for bet in bets if bet.colour == seat)
        for seat in range(setup.players)
    ]
    # A spent kicker leaves no trace on the table, so only the size of a hand can show it.
    most = setup.ruleset.hand.count(KICKER)
    sizes = each(fields, "hands", [dice.total() + most for dice in left])
    spare = [min(most, max(0, n - dice.total())) for n, dice in zip(sizes, left, strict=True)]
    kickers = each(fields, "kickers", spare)
    white = _white(state, fields, sum(bet.colour == WHITE for bet in bets))
    hands = [
        taken_up(tuple(dice.elements()), *[KICKER] * kickers[seat], *[WHITE_DIE] * white[seat])
        for seat, dice in enumerate(left)
    ]
    state = evolve(state, hands=tuple(hands))
    opened = "solitaire" in setup.variants and not all(dice_left(state).values())
    return with_rival_dice(state) if opened else state


def _white(state: State, fields: Fields, placed: int) -> list[int]:
    setup = state.setup
    if "phantom" not in setup.variants:
        return [0] * setup.players
    share, spare = setup.ruleset.hand.count(WHITE_DIE), len(spares(setup))
    if "white" not in fields and spare < placed < spare + share * setup.players:
        raise InputError("the position needs 'white', to say who still holds white dice")
    return each(fields, "white", [share if placed <= spare else 0] * setup.players)


def _with_cards(state: State, fields: Fields) -> State:
    players = state.setup.players
    cards = each(fields, "bonus_cards", [0] * players)
    paid = each(fields, "bonus", [0] * players)
    state = with_extra(state, Bonuses(tuple(card or None for card in cards), tuple(paid)))
    held = [None if c == "none" else c for c in each(fields, "action_cards", ["none"] * players)]
    return with_extra(state, ActionCards(tuple(held)))


def _phase(state: State, fields: Fields) -> Phase:
    if fields.get("expects", "") is None:
        return end_game(state, ())[0].phase
    if fields.get("roll") is not None:
        return Choosing(Roll(read_dice(fields["roll"])))
    if fields.get("kick") is not None:
        return _kicking(fields["kick"])
    if fields.get("rival") is not None:
        return RivalRolling(DrawRival(fields["rival"]).rival)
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


def _kicking(fields: Fields) -> Kicking:
    casino = required(fields, "casino", "'kick'")
    kicks = map(read_kick, required(fields, "targets", "'kick'"))
    targets = tuple(Bet(kick.colour, Die(casino, kick.kind)) for kick in kicks)
    return Kicking(casino, fields.get("kickers", 1), targets)
