"""What must hold of the base game. ``due`` is the model's table after the same action.

The invariants are checked in this order.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from dicespec.core.wording import dollars
from dicespec.engine import step as engine
from dicespec.engine.assertions import Invariant, expect, require
from dicespec.engine.parts import properties
from dicespec.engine.parts.properties import check_events, invariant
from dicespec.formats import Record
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.oracle import Component, all_bets, box, descending, payouts
from dicespec.kits.las_vegas.oracle.payouts import RANKS
from dicespec.las_vegas import WHITE, Casino, State, score_casino
from dicespec.las_vegas.dice import Kind
from dicespec.las_vegas.events import BillWon
from dicespec.las_vegas.state import Dealing, Over

Step = engine.Step[State]


def the_casinos_pay(due: Model) -> bool:
    """Whether the action sets off the payout."""
    return bool(due.scorings)


def the_round_goes_on(due: Model) -> bool:
    """Whether it does not."""
    return not due.scorings


def all_bills(state: State) -> list[int]:
    """List the bills in the game, wherever they are."""
    piles = [casino.bills for casino in state.casinos]
    return list(chain(state.deck, state.returned, *state.won, *piles))


def all_dice(state: State) -> list[Kind]:
    """List the dice in hands and on casinos."""
    return [*chain(*state.hands), *(bet.die.kind for bet in all_bets(state))]


@invariant("vegas.payout.when")
def casinos_pay_when_the_last_die_is_placed(step: Step, due: Model) -> None:
    """Nothing is won while a die is left in any hand, and then the round ends at once."""
    before, after = step.before, step.after
    paid = after.is_over or after.round != before.round
    expect("whether the casinos have paid", paid, the_casinos_pay(due), "vegas.payout.when")
    if not paid:
        expect("the winnings", after.won, before.won, "vegas.payout.when")


@invariant("vegas.turn.place", when=the_round_goes_on)
def dice_go_where_they_are_sent(step: Step, due: Model) -> None:
    """A number takes all its dice from the hand to one casino, and no other die moves."""
    bets, hands = list(map(sorted, due.bets.values())), list(map(sorted, due.hands))
    expect("the dice on the casinos", [list(casino.bets) for casino in step.after.casinos], bets)
    expect("the hands", list(map(list, step.after.hands)), hands)


@invariant(
    "vegas.turn.roll",
    "vegas.turn.skip",
    "vegas.turn.order",
    "vegas.setup.seats",
    when=lambda due: not (due.opens or due.scorings),
)
def play_passes_clockwise(step: Step, due: Model) -> None:
    """A player rolls, then chooses; then the next seat that holds any die rolls."""
    expect("the seat on turn", step.after.turn, due.turn)
    expect("the next step", type(step.after.phase), type(due.phase))
    expect("the roll to choose from", step.after.roll, getattr(due.phase, "roll", None))


@invariant(
    *RANKS,
    "vegas.payout.no-dice",
    "vegas.payout.all-tied",
    "vegas.payout.returned",
    "vegas.deal.reshuffle",
    "vegas.deal.returned",
    when=the_casinos_pay,
)
def payouts_agree_with_the_oracle(step: Step, due: Model) -> None:
    """Each casino pays whom the oracle says, and returns the rest under the deck."""
    wins = [event for event in step.events or () if isinstance(event, BillWon)]
    for casino in due.scorings if step.events is not None else ():
        paid = {win.colour: win.bill for win in wins if win.casino == casino.number}
        places = payouts.places(casino.stakes)
        for colour in sorted({*paid, *casino.awards}, key=lambda colour: places.get(colour, -1)):
            what = f"the bill for colour {colour} at casino {casino.number}"
            clause = _rank_clause(colour in casino.stakes, places.get(colour))
            expect(what, paid.get(colour), casino.awards.get(colour), clause)
    after = step.after
    expect("the bills won", after.won, tuple(map(descending, due.won)))
    out, back = descending(after.deck + after.returned), descending(due.deck + due.returned)
    expect("the bills not won", out, back, "vegas.payout.returned")
    expect("the deck", after.deck, descending(due.deck), "vegas.deal.returned")


def _rank_clause(has_dice: bool, place: int | None) -> str:
    if place is None:
        return "vegas.payout.ties" if has_dice else "vegas.payout.no-dice"
    return "vegas.payout.runners-up" if place else "vegas.payout.most-dice"


@invariant("vegas.payout.most-dice", when=the_casinos_pay)
def payouts_ignore_seat_order(_step: Step, due: Model) -> None:
    """Scoring one numbered casino gives the oracle's bills, however the seats are arranged."""
    colours = list(range(due.box.colours))
    for _, bills, stakes, _ in due.scorings[:6]:
        for seats in (colours, colours[::-1], colours[1:] + colours[:1]):
            dice, white = [stakes.get(colour, 0) for colour in seats], stakes.get(WHITE, 0)
            got, wanted = score_casino(bills[::-1], dice, white), payouts.payout(bills, dice, white)
            what = f"the result of score_casino({list(bills)}, {dice}, {white})"
            expect(what, (got.won, got.returned), wanted, *(c for c in RANKS if c in due.cited))


@invariant(
    "vegas.end.four-rounds",
    "vegas.round.dice-back",
    "vegas.round.new-deal",
    "vegas.round.first-player",
    when=the_casinos_pay,
)
def a_payout_clears_the_table(step: Step, due: Model) -> None:
    """The dice go back and the First Player card moves on; the last payout ends the game."""
    after, boxed, last = step.after, due.box, step.before.round == due.box.rounds
    expect("whether the game is over", after.is_over, last, "vegas.end.four-rounds")
    expect("the round", after.round, step.before.round + (not last), "vegas.end.four-rounds")
    expect("the hands", after.hands, (boxed.hand,) * len(due.hands), "vegas.round.dice-back")
    expect("the dice on the casinos", all_bets(after), [], "vegas.round.dice-back")
    expect("the casinos", after.casinos, (Casino(),) * boxed.casinos, "vegas.round.new-deal")
    if not last:
        expect("the First Player", after.turn, due.turn, "vegas.round.first-player")


@invariant(
    "vegas.deal.reshuffle",
    "vegas.deal.minimum",
    "vegas.deal.order",
    "vegas.deal.returned",
    "vegas.deal.random",
    when=the_round_goes_on,
)
def bills_are_dealt_in_order(step: Step, due: Model) -> None:
    """A bill goes from the deck to the first casino that needs it; returned bills come last."""
    after, piles = step.after, list(map(descending, due.piles.values()))
    expect("the casinos' bills", [casino.bills for casino in after.casinos], piles)
    expect("the returned bills", after.returned, descending(due.returned), "vegas.deal.returned")
    expect("the deck", after.deck, descending(due.deck), "vegas.deal.random")


@invariant(
    "vegas.deal.short",
    "vegas.round.new-deal",
    "vegas.deal.minimum",
    "vegas.deal.enough",
    when=lambda due: any(due.hands) and not isinstance(due.phase, Over),
)
def casinos_hold_the_minimum_and_no_more(step: Step, due: Model) -> None:
    """The deal goes on until each casino has the minimum or no bill is left, and no further."""
    after, worth, minimum = step.after, due.oracle.worth, due.box.minimum
    for number, casino in enumerate(after.casinos, 1):
        if len(casino.bills) > 1:
            # Even if the largest bill came last, the pile was short until then.
            rest = worth(casino.bills) - max(worth([bill]) for bill in casino.bills)
            require(rest < minimum, f"casino {number} has a bill too many", "vegas.deal.enough")
    short = any(worth(casino.bills) < minimum for casino in after.casinos)
    goes_on = short and bool(after.deck or after.returned)
    expect("whether the deal goes on", isinstance(after.phase, Dealing), goes_on)


@invariant("vegas.round.first-player", "vegas.turn.first", when=lambda due: due.opens)
def rounds_open_in_order(step: Step, due: Model) -> None:
    """The bills, and then what each variant needs, come before the First Player's turn."""
    expect("the next step", type(step.after.phase), type(due.phase), "vegas.turn.first")
    expect("the next step", step.after.phase, due.phase, "vegas.turn.first")
    expect("the seat on turn", step.after.turn, due.turn)


@invariant("vegas.end.most-bills", "vegas.end.shared", "vegas.end.most-money")
def the_richest_player_wins(step: Step, due: Model) -> None:
    """Most money wins; then most bills, unless the switch says not; then the win is shared."""
    after = step.after
    if not isinstance(due.phase, Over):
        expect("the winners so far", after.winners, (), "vegas.end.four-rounds")
        return
    seats = range(after.setup.players)
    expect("the colours that come first", getattr(after.phase, "leaders", ()), due.phase.leaders)
    expect("the winners", after.winners, tuple(c for c in due.phase.leaders if c in seats))
    expect("the money", after.money, tuple(map(due.money, seats)), "vegas.end.most-money")


@invariant("vegas.setup.bills")
def bills_are_conserved(step: Step, due: Model) -> None:
    """Every bill is in exactly one place, and none enters or leaves the game but by a rule."""
    before, after = sorted(all_bills(step.before)), sorted(all_bills(step.after) + due.bills_spent)
    expect("the bills in the game", after, before)


@invariant("vegas.setup.dice", when=the_round_goes_on)
def dice_are_conserved(step: Step, due: Model) -> None:
    """Every die is in a hand or on a casino, and none enters or leaves play but by a rule."""
    before, after = all_dice(step.before) + due.dice_added, all_dice(step.after) + due.dice_spent
    expect("the dice in play", sorted(after), sorted(before))
    own = [kind for kind in due.box.hand if kind.colour is None and kind not in due.box.spendable]
    held = {seat: [k for k in hand if k in own] for seat, hand in enumerate(step.after.hands)}
    for colour, die in all_bets(step.after):
        if colour in held:
            held[colour].append(die.kind)
    for seat, kinds in held.items():
        expect(f"the dice of seat {seat}", sorted(kinds), own)


@invariant("vegas.payout.when")
def every_round_ends(step: Step, due: Model) -> None:
    """Every action uses up something that there is a limit to, so no round is endless."""
    nearer = due.oracle.to_do(step.after) < due.oracle.to_do(step.before)
    require(nearer, "the action brought the end of the round no nearer", "vegas.payout.when")


@Invariant
def events_tell_what_the_table_did(step: Step) -> Iterable[str]:
    """Each thing that happens is told once, by an event that cites its clause."""
    return check_events(step)


class Properties(properties.Properties):
    def check_opening(self, record: Record, state: State) -> list[str]:
        boxed = box(state.setup)
        found = Counter[Component]([*state.deck, *state.hands[-1]])
        found.update(casinos=len(state.casinos), colours=len(state.won))
        due = Counter[Component]([*boxed.bills, *boxed.hand])
        due.update(casinos=boxed.casinos, colours=boxed.colours)
        for each, clauses in boxed.clauses.items():
            expect(f"the number of {_plural(each)}", found[each], due[each], *clauses)
        statements = {
            "vegas.setup.casinos": ("the casinos", state.casinos, (Casino(),) * boxed.casinos),
            "vegas.setup.deck": ("the deck", state.deck + state.returned, boxed.bills),
            "vegas.setup.dice": ("the hands", state.hands, (boxed.hand,) * record.players),
            "vegas.setup.seats": ("the winnings", state.won, ((),) * boxed.colours),
            "vegas.setup.first-player": ("the First Player", state.turn, record.first or 0),
            "vegas.end.four-rounds": ("the round", state.round, 1),
            "vegas.deal.minimum": ("the next step", type(state.phase), Dealing),
        }
        for clause, statement in statements.items():
            expect(*statement, clause)
        return [*chain(*boxed.clauses.values()), *statements]


def _plural(component: Component) -> str:
    if isinstance(component, Kind):
        return f"{component.name} dice in a hand"
    return component if isinstance(component, str) else f"{dollars(component)} bills"
