"""What is true of every step of Las Vegas. These claims need no model of the game.

To add one, write a function of a step under ``@CLAIMS.about(clause)``. Both ``dicespec verify``
and ``make properties`` then check it. A step has the table ``before``, the ``action``, the table
``after`` and the ``events``. At a payout, ``after`` is already cleared. A claim is put to a sample
of the steps that ``when`` lets in, under every variant and switch.
"""

from collections import defaultdict
from operator import add

from dicespec.core.wording import dollars
from dicespec.engine import step as engine
from dicespec.engine.assertions import Claims, expect, named, require
from dicespec.kits.las_vegas.oracle import RANKS, all_bets, all_bills, payout
from dicespec.kits.las_vegas.variants import box, descending
from dicespec.las_vegas import WHITE, Place, score_casino
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, Slot
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.dice import Kind
from dicespec.las_vegas.events import BillWon
from dicespec.las_vegas.solo import RivalRolling
from dicespec.las_vegas.state import Choosing, Dealing, Rolling, State

Step = engine.Step[State]
CLAIMS = Claims[State]()

_PILE = "vegas.deal.enough", "vegas.deal.minimum"


def ends_the_round(step: Step) -> bool:
    """Whether the casinos pay."""
    return step.after.is_over or step.after.round != step.before.round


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


# The deal


@CLAIMS.about("vegas.deal.minimum", when=lambda step: isinstance(step.before.phase, Rolling))
def every_casino_holds_the_minimum(step: Step) -> None:
    """No die is rolled while a casino is under the minimum, unless no bill is left to deal."""
    table, boxed = step.before, box(step.before.setup)
    for number, casino in enumerate(table.casinos if table.deck or table.returned else (), 1):
        require(boxed.worth(casino.bills) >= boxed.minimum, f"casino {number} is short")


@CLAIMS.about("vegas.deal.enough", when=lambda step: isinstance(step.before.phase, Dealing))
def no_casino_gets_a_bill_too_many(step: Step) -> None:
    """A bill goes only to a casino that is under the minimum."""
    boxed = box(step.before.setup)
    casinos = zip(step.before.casinos, step.after.casinos, strict=True)
    for number, (before, after) in enumerate(casinos, 1):
        was_short = boxed.worth(before.bills) < boxed.minimum
        enough = was_short or after.bills == before.bills
        require(enough, f"casino {number} has a bill too many", *_PILE)


# A turn


@CLAIMS.about("vegas.turn.roll", when=lambda step: isinstance(step.after.phase, Rolling))
def the_seat_on_turn_has_dice_to_roll(step: Step) -> None:
    """A player with an empty hand is skipped."""
    require(step.after.hands[step.after.turn], "the hand is empty", "vegas.turn.skip")


@CLAIMS.about("vegas.payout.when")
def every_round_ends(step: Step) -> None:
    """Every action uses up something that there is a limit to, so no round is endless."""
    require(_to_do(step.after) < _to_do(step.before), "the action brought the end no nearer")


# The payout


@CLAIMS.about("vegas.payout.when", when=lambda step: step.events is not None)
def bills_are_won_only_as_the_payout_tells(step: Step) -> None:
    """A colour gains just the bills that the events name, and one at most from each casino."""
    wins = step.told(BillWon)
    require(ends_the_round(step) or not wins, "a bill was won during the round")
    expect("the number of wins", len(wins), len({(win.casino, win.colour) for win in wins}), *RANKS)
    for colour, won in enumerate(step.before.won):
        due = descending([*won, *(win.bill for win in wins if win.colour == colour)])
        expect(f"the bills of colour {colour}", step.after.won[colour], due, *RANKS)
    for win in wins if isinstance(step.action, Place | Slot) else ():
        pile = step.before.casinos[win.casino - 1].bills
        require(win.bill in pile, f"casino {win.casino} had no {dollars(win.bill)} bill", *RANKS)


@CLAIMS.about("vegas.payout.most-dice", when=ends_the_round)
def payouts_ignore_seat_order(step: Step) -> None:
    """Scoring one casino alone gives each colour its due, however the seats are arranged."""
    for casino in step.before.casinos:
        bills, white = [bill for bill in casino.bills if bill != RAINBOW], casino.count(WHITE)
        counts = [casino.count(colour) for colour in range(len(step.before.won))]
        for dice in (counts, counts[::-1], counts[1:] + counts[:1]):
            got, what = score_casino(bills[::-1], dice, white), f"{bills}, {dice}, {white}"
            due = payout(bills, dice, white)
            expect(f"the result of score_casino({what})", (got.won, got.returned), due, *RANKS)


@CLAIMS.about("vegas.round.dice-back", when=ends_the_round)
def a_payout_clears_the_table(step: Step) -> None:
    """The casinos are left bare, and everybody has a full hand again."""
    table, boxed = step.after, box(step.after.setup)
    expect("the dice on the casinos", all_bets(table), [])
    expect("the hands", table.hands, (boxed.hand,) * table.setup.players)
    piles, bare = [casino.bills for casino in table.casinos], [()] * boxed.casinos
    expect("the piles", piles, bare, "vegas.round.new-deal", "vegas.payout.returned")


# The end


@CLAIMS.about("vegas.end.four-rounds", when=ends_the_round)
def only_the_last_payout_ends_the_game(step: Step) -> None:
    """Until then nobody has won."""
    last = step.before.round == step.before.setup.rounds
    expect("whether the game is over", step.after.is_over, last)
    require(last or not step.after.winners, "there are winners before the end")


@CLAIMS.about("vegas.end.most-money", when=lambda step: step.after.is_over)
def the_richest_player_wins(step: Step) -> None:
    """Most money wins; then most bills, unless the switch says not; then the win is shared."""
    table, setup = step.after, step.after.setup
    money = [sum(won) for won in table.won]
    for bonuses in (extra for extra in table.extras if isinstance(extra, Bonuses)):
        money = list(map(add, money, bonuses.paid))
    expect("the money", list(table.money), money[: setup.players])
    if "solo" in setup.variants:
        wins = money[0] > sum(money[1:])
        expect("the winners", table.winners, (0,) * wins, "vegas.solo.winner")
        return
    bills = [len(won) * (setup.tie_break == "most-bills") for won in table.won]
    scores = list(zip(money, bills, strict=True))
    due = tuple(seat for seat in range(setup.players) if scores[seat] == max(scores))
    by_bills = len({count for amount, count in scores if amount == max(money)}) > 1
    clauses = named([by_bills and "vegas.end.most-bills", len(due) > 1 and "vegas.end.shared"])
    expect("the winners", table.winners, due, *clauses)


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


def _to_do(table: State) -> tuple[int, ...]:
    """Measure what is left of a game, weightiest first. Each part is bounded by the components."""
    phase, actions = table.phase, _cards(table, ActionCards)
    # A kicker in hand counts twice, so that placing it and then kicking each use something up.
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
