"""What is true of every step of Las Vegas. These claims need no model of the game.

To add one, write a function of a step under ``@CLAIMS.about(clause)``. Both ``dicespec verify``
and ``make properties`` then check it. A step has the table ``before``, the ``action``, the table
``after`` and the ``events``. A claim holds under any variant or switch that ``when`` lets in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import add

from dicespec.engine import step as engine
from dicespec.engine.assertions import Claims, expect, named, require
from dicespec.kits.las_vegas.oracle import RANKS, all_bets, all_bills, payout, showing
from dicespec.kits.las_vegas.variant import box, descending
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.boulevard.kickers import KICKER, Kicking
from dicespec.las_vegas.boulevard.rainbow_bills import RAINBOW
from dicespec.las_vegas.boulevard.slot_machine import Slot
from dicespec.las_vegas.dice import WHITE, Kind, Place
from dicespec.las_vegas.events import BillWon
from dicespec.las_vegas.payout import score_casino
from dicespec.las_vegas.solo import RivalRolling
from dicespec.las_vegas.state import Bills, Casino, Choosing, Dealing, Rolling, State

Step = engine.Step[State]
CLAIMS = Claims[State]()


def is_a_roll(step: Step) -> bool:
    """Whether a player rolls to begin a turn."""
    return isinstance(step.before.phase, Rolling)


def is_a_deal(step: Step) -> bool:
    """Whether a bill is dealt to a casino that is short."""
    return isinstance(step.before.phase, Dealing)


def ends_the_round(step: Step) -> bool:
    """Whether the casinos pay."""
    return step.after.is_over or step.after.round != step.before.round


def passes_the_turn(step: Step) -> bool:
    """Whether dice are put down, and somebody is to roll next."""
    return isinstance(step.action, Place | Slot) and isinstance(step.after.phase, Rolling)


def pays_plainly(step: Step) -> bool:
    """Whether a placing ends the round, and the casinos pay the bills that they showed by count."""
    odd = {"slot-machine", "rainbow-bills", "kickers"} & set(step.before.setup.variants)
    return ends_the_round(step) and not odd


# The pieces


@CLAIMS.about("vegas.setup.bills")
def bills_are_conserved(step: Step) -> None:
    """No bill enters the game, and none leaves it but a rainbow bill."""
    before, after = all_bills(step.before), all_bills(step.after)
    spent = max(0, before.count(RAINBOW) - after.count(RAINBOW))
    expect("the bills in the game", [RAINBOW] * spent + after, before)


@CLAIMS.about("vegas.setup.dice")
def dice_are_conserved(step: Step) -> None:
    """A player's dice are in hand or on a casino, and no die but a kicker leaves a round."""
    boxed, dice = box(step.after.setup), _dice(step.after)
    lasting = [kind for kind in boxed.hand if kind.colour is None and kind not in boxed.spendable]
    for seat in range(step.after.setup.players):
        own = [kind for kind in dice.pop(seat, ()) if kind not in boxed.spendable]
        expect(f"the dice of seat {seat}", sorted(own), lasting)
    earlier = _dice(step.before) if dice and not ends_the_round(step) else {}
    for colour, kinds in dice.items():
        fewest, most = len(earlier.get(colour, ())), boxed.unseated.count(kinds[0])
        reason = f"{len(kinds)} {kinds[0].name} dice are in play, and not {fewest} to {most}"
        require(fewest <= len(kinds) <= most, reason, boxed.clause_of(kinds[0]))


@CLAIMS.about("boulevard.bonus-cards.cards", when=lambda step: _cards(step.after, Bonuses))
def no_two_players_hold_the_same_bonus_card(step: Step) -> None:
    """The box has one card for each kind of bill."""
    held = list(filter(None, _cards(step.after, Bonuses)))
    expect("the number of different bonus cards", len(set(held)), len(held))


@CLAIMS.about("boulevard.action-cards.cards", when=lambda step: _cards(step.after, ActionCards))
def action_cards_come_from_their_deck(step: Step) -> None:
    """The players hold no more of a card than the deck has."""
    held = Counter(card for card in _cards(step.after, ActionCards) if card not in {None, "used"})
    require(held <= Counter(dict(step.after.setup.action_deck)), "the deck has no such cards")


# The deal


@CLAIMS.about("vegas.deal.minimum", when=is_a_roll)
def every_casino_holds_the_minimum(step: Step) -> None:
    """No die is rolled while a casino is under the minimum, unless no bill is left to deal."""
    table, boxed = step.before, box(step.before.setup)
    for number, casino in enumerate(table.casinos if table.deck or table.returned else (), 1):
        require(boxed.worth(casino.bills) >= boxed.minimum, f"casino {number} is short")


@CLAIMS.about("vegas.deal.enough", when=is_a_deal)
def no_casino_gets_a_bill_too_many(step: Step) -> None:
    """A bill goes only to a casino that is under the minimum."""
    boxed, casinos = (
        box(step.before.setup),
        zip(step.before.casinos, step.after.casinos, strict=True),
    )
    for number, (before, after) in enumerate(casinos, 1):
        was_short = boxed.worth(before.bills) < boxed.minimum
        require(was_short or after.bills == before.bills, f"casino {number} has a bill too many")


@CLAIMS.about("vegas.deal.returned", when=lambda step: is_a_deal(step) and step.before.returned)
def returned_bills_wait_until_the_deck_is_used_up(step: Step) -> None:
    """Then they become the deck."""
    before, after = step.before, step.after
    if len(before.deck) > 1:
        expect("the returned bills", after.returned, before.returned)
    else:
        expect("the new deck", after.deck, before.returned, "vegas.deal.reshuffle")


# A turn


@CLAIMS.about("vegas.turn.first", when=is_a_deal)
def the_first_player_begins_each_round(step: Step) -> None:
    """The card moves on one seat a round, unless the switch fixes it."""
    table, setup = step.after, step.after.setup
    holder = (setup.first + (table.round - 1) * (setup.first_player == "rotates")) % setup.players
    got = table.turn, table.first_player
    expect("the turn and the card", got, (holder, holder), "vegas.round.first-player")


@CLAIMS.about(
    "vegas.turn.roll", when=lambda s: is_a_roll(s) and "solo" not in s.after.setup.variants
)
def a_player_chooses_from_their_own_roll(step: Step) -> None:
    """A roll is every die in hand, and its player is the one to choose."""
    before, after = step.before, step.after
    expect("the chooser and the roll", (after.turn, after.roll), (before.turn, step.action))
    expect("the dice rolled", after.roll and after.roll.hand, before.hands[before.turn])


@CLAIMS.about("vegas.turn.order", when=passes_the_turn)
def play_passes_to_the_next_seat_that_has_dice(step: Step) -> None:
    """A player with an empty hand is skipped."""
    if not ends_the_round(step):  # With no bill left, the next round opens at once.
        players = step.before.setup.players
        clockwise = [(step.before.turn + n) % players for n in range(1, players + 1)]
        holders = [seat for seat in clockwise if step.after.hands[seat]]
        expect("the seat on turn", [step.after.turn], holders[:1], "vegas.turn.skip")


@CLAIMS.about("vegas.payout.when")
def every_round_ends(step: Step) -> None:
    """Every action uses up something that there is a limit to, so no round is endless."""
    require(_to_do(step.after) < _to_do(step.before), "the action brought the end no nearer")


# The payout


@CLAIMS.about("vegas.payout.when", when=lambda step: not ends_the_round(step))
def nothing_is_won_during_a_round(step: Step) -> None:
    """Bills and bonuses come only at the payout."""
    expect("the bills won", step.after.won, step.before.won)
    expect("the money", step.after.money, step.before.money)


@CLAIMS.about("vegas.payout.most-dice", when=pays_plainly)
def payouts_go_by_rank_and_ties_cancel(step: Step) -> None:
    """Colours with equal dice drop out, and the others take a bill each, the largest first."""
    wins = []
    for number, (bills, dice) in enumerate(_final_bets(step), 1):
        counts = list(dice.values())
        ranked = sorted((c for c in dice if counts.count(dice[c]) == 1), key=lambda c: -dice[c])
        wins += [(number, colour, bill) for colour, bill in zip(ranked, bills, strict=False)]
    for colour, won in enumerate(step.before.won):
        due = descending([*won, *(bill for _, winner, bill in wins if winner == colour)])
        expect(f"the bills won by colour {colour}", step.after.won[colour], due, *RANKS)
    if step.events is not None:
        told = [(won.casino, won.colour, won.bill) for won in step.told(BillWon)]
        expect("the casino, colour and bill of each win", told, wins, *RANKS)


@CLAIMS.about("vegas.payout.most-dice", when=lambda step: ends_the_round(step) and step.events)
def events_tell_who_won_which_bill(step: Step) -> None:
    """A colour gains just the bills that the events say it has won."""
    for colour, won in enumerate(step.before.won):
        told = [event.bill for event in step.told(BillWon) if event.colour == colour]
        expect(f"the bills of colour {colour}", step.after.won[colour], descending([*won, *told]))


@CLAIMS.about("vegas.payout.most-dice", when=pays_plainly)
def payouts_ignore_seat_order(step: Step) -> None:
    """Scoring one casino alone gives each colour its due, however the seats are arranged."""
    colours = list(range(len(step.before.won)))
    for bills, stakes in _final_bets(step):
        for seats in (colours, colours[::-1], colours[1:] + colours[:1]):
            dice, white = [stakes[colour] for colour in seats], stakes[WHITE]
            got = score_casino(bills[::-1], dice, white)
            what = f"the result of score_casino({list(bills)}, {dice}, {white})"
            expect(what, (got.won, got.returned), payout(bills, dice, white), *RANKS)


@CLAIMS.about("vegas.round.dice-back", when=ends_the_round)
def a_payout_clears_the_table(step: Step) -> None:
    """The casinos are left bare, and everybody has a full hand again."""
    table, boxed = step.after, box(step.after.setup)
    expect("the casinos", table.casinos, (Casino(),) * boxed.casinos, "vegas.round.new-deal")
    expect("the hands", table.hands, (boxed.hand,) * table.setup.players)


# The end


@CLAIMS.about("vegas.end.four-rounds", when=ends_the_round)
def the_last_payout_ends_the_game(step: Step) -> None:
    """Any other leads to the next round."""
    last = step.before.round == step.before.setup.rounds
    expect("whether the game is over", step.after.is_over, last)
    expect("the round", step.after.round, step.before.round + (not last))


@CLAIMS.about("vegas.end.most-money", when=lambda step: step.after.is_over)
def the_richest_player_wins(step: Step) -> None:
    """Most money wins; then most bills, unless the switch says not; then the win is shared."""
    table, setup = step.after, step.after.setup
    money = [sum(won) for won in table.won]
    for bonuses in (extra for extra in table.extras if isinstance(extra, Bonuses)):
        money = list(map(add, money, bonuses.paid))
    expect("the money", list(table.money), money[: setup.players])
    if "solo" in setup.variants:
        expect(
            "the winners", table.winners, (0,) * (money[0] > sum(money[1:])), "vegas.solo.winner"
        )
        return
    bills = [len(won) * (setup.tie_break == "most-bills") for won in table.won]
    scores = list(zip(money, bills, strict=True))
    due = tuple(seat for seat in range(setup.players) if scores[seat] == max(scores))
    by_bills = len({count for amount, count in scores if amount == max(money)}) > 1
    clauses = named([by_bills and "vegas.end.most-bills", len(due) > 1 and "vegas.end.shared"])
    expect("the winners", table.winners, due, *clauses)


@CLAIMS.about("vegas.end.four-rounds", when=lambda step: not step.after.is_over)
def nobody_wins_before_the_end(step: Step) -> None:
    """A game that goes on has no winners."""
    expect("the winners so far", step.after.winners, ())


# What the claims above are written in


def _dice(table: State) -> dict[int, list[Kind]]:
    """List each colour's dice, in hand or placed."""
    dice = defaultdict[int, list[Kind]](list)
    for seat, hand in enumerate(table.hands):
        for kind in hand:
            dice[seat if kind.colour is None else kind.colour].append(kind)
    for colour, die in all_bets(table):
        dice[colour].append(die.kind)
    return dice


def _cards(table: State, kind: type[Bonuses | ActionCards]) -> list[object]:
    return [card for extra in table.extras if isinstance(extra, kind) for card in extra.cards]


def _final_bets(step: Step) -> Iterator[tuple[Bills, Counter[int]]]:
    """Yield each casino's bills, and what each colour counts there once the last dice are down."""
    table = step.before
    for number, casino in enumerate(table.casinos, 1):
        last = showing(table, number) if step.action == Place(number) else []
        bets = [(table.turn if d.kind.colour is None else d.kind.colour, d) for d in last]
        counted = (c for c, die in (*casino.bets, *bets) for _ in range(die.kind.weight))
        yield casino.bills, Counter(counted)


def _to_do(table: State) -> tuple[int, ...]:
    """Measure what is left of a game, weightiest first. Each part is bounded by the components."""
    phase, actions = table.phase, _cards(table, ActionCards)
    kicks = 2 * sum(hand.count(KICKER) for hand in table.hands)
    kicks += phase.kickers if isinstance(phase, Kicking) else 0
    return (
        table.setup.rounds - table.round + (not table.is_over),
        kicks + len(actions) - actions.count("used"),  # Each gives dice a second chance.
        -len(all_bets(table)),
        len(table.deck) + len(table.returned),
        [*actions, *_cards(table, Bonuses)].count(None),
        not isinstance(phase, Choosing | RivalRolling),  # A roll or a draw is to come.
    )
