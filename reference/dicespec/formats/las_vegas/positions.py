"""Read a Las Vegas position, and work out what it leaves out."""

from collections import Counter
from itertools import chain
from typing import Any

from attrs import evolve

from dicespec.core.checks import listed, one_of, whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Phase
from dicespec.formats.fields import count, each, is_null, required, table
from dicespec.formats.las_vegas.actions import read_dice, read_kick
from dicespec.formats.las_vegas.casinos import read_bills, read_casinos
from dicespec.formats.las_vegas.views import position
from dicespec.formats.text import amount, slug
from dicespec.las_vegas import WHITE, WHITE_DIE, Die, Roll, Setup, State, start
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, DrawRival
from dicespec.las_vegas.boulevard.action_cards import REROLL, TAKE_BACK, USED, ActionCards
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
from dicespec.las_vegas.state import DEALING, Bills, Choosing, largest_first

Fields = dict[str, Any]

#: The clause that a field breaks when it disagrees with the rest of the position.
CLAUSES = {
    "hands": "vegas.setup.dice",
    "large": "boulevard.large-dice.hand",
    "white": "vegas.phantom.share",
    "money": "vegas.end.most-money",
    "winners": "vegas.end.most-money",
    "rival_hands": "boulevard.solitaire.rivals",
    "rival_money": "boulevard.solitaire.rivals",
}


def from_position(setup: Setup, fields: Fields) -> State:
    """Lay out the table, or refuse one that is impossible."""
    state = start(setup)
    state = evolve(state, round=whole(fields.get("round", 1), "'round'"))
    turn = fields.get("turn")
    state = evolve(state, turn=state.first_player if is_null(turn) else whole(turn, "'turn'"))
    if "casinos" in fields:
        blank = position(state)["casinos"]
        state = evolve(state, casinos=read_casinos(setup, fields["casinos"], blank))
    for lay_out in (_with_bills, _with_hands, _with_cards):
        state = lay_out(state, fields)
    state = evolve(state, phase=_phase(state, fields))
    check_position(state)
    return state


def _with_bills(state: State, fields: Fields) -> State:
    players = state.setup.players
    won: list[Bills] = each(fields, "won", read_bills, list(state.won[:players]))
    won += each(fields, "rival_won", read_bills, list(state.won[players:]))
    returned = read_bills(fields.get("returned", ()), "'returned'")
    boxed = Counter(state.deck)
    gone = whole(fields.get("rainbows_gone", 0), "'rainbows_gone'", 0, boxed[RAINBOW])
    seen = chain(returned, [RAINBOW] * gone, *won, *(casino.bills for casino in state.casinos))
    rest = boxed - Counter(seen)
    state = evolve(state, won=tuple(won), returned=returned, deck=largest_first(rest.elements()))
    if "deck" in fields:
        return evolve(state, deck=read_bills(fields["deck"], "'deck'") + (RAINBOW,) * rest[RAINBOW])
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
    sizes = each(fields, "hands", count, [dice.total() + most for dice in left])
    spare = [min(most, max(0, n - dice.total())) for n, dice in zip(sizes, left, strict=True)]
    kickers = each(fields, "kickers", count, spare)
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
    return each(fields, "white", count, [share if placed <= spare else 0] * setup.players)


def _with_cards(state: State, fields: Fields) -> State:
    players = state.setup.players
    cards = each(fields, "bonus_cards", _money, [0] * players)
    paid = each(fields, "bonus", _money, [0] * players)
    state = with_extra(state, Bonuses(tuple(card or None for card in cards), tuple(paid)))
    undealt: list[str | None] = [None] * players
    held = each(fields, "action_cards", _action_card, undealt)
    return with_extra(state, ActionCards(tuple(held)))


def _money(value: object, name: str) -> int:
    return amount(value, name, low=0)


def _action_card(value: object, name: str) -> str | None:
    if is_null(value):
        return None
    return one_of(slug(value, name), (REROLL, TAKE_BACK, USED, "none"), "action card")


def _phase(state: State, fields: Fields) -> Phase:
    if is_null(fields.get("expects", "")):
        return end_game(state, ())[0].phase
    if not is_null(fields.get("roll")):
        return Choosing(Roll(read_dice(fields["roll"])))
    if not is_null(fields.get("kick")):
        return _kicking(table(fields["kick"], "'kick'", ("casino", "kickers", "targets")))
    if not is_null(fields.get("rival")):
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
    casino = whole(required(fields, "casino", "'kick'"), "the casino of a kick", 1, 6)
    kicks = map(read_kick, listed(required(fields, "targets", "'kick'"), "'targets'"))
    targets = sorted(Bet(kick.colour, Die(casino, kick.kind)) for kick in kicks)
    return Kicking(casino, count(fields.get("kickers", 1), "'kickers'"), tuple(targets))
