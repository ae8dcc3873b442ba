"""The clauses at work in a step of Las Vegas."""

from collections.abc import Iterator, Mapping

from dicespec.conformance.clues.clue import DENIED, Clue
from dicespec.conformance.clues.payouts import WINNINGS
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.script import Step, history
from dicespec.core.game import Action, Event
from dicespec.las_vegas import WHITE, WHITE_DIE, Deal, Place, Roll, State, boulevard, events
from dicespec.las_vegas.boulevard import KICKER, LARGE, RAINBOW
from dicespec.las_vegas.boulevard import events as extra
from dicespec.las_vegas.state import Choosing

_NEXT = "turn expects"
_PILES = "casinos.bills casinos.rainbows"
_DICE = "hands casinos.dice"
_WHITE = "white casinos.white casinos.white_faces"
_ANY_DICE = f"{_DICE} {_WHITE} large casinos.large casinos.faces"
_RIVALS = "rival rival_hands casinos.rivals"
#: What changes if a round ends at the wrong time.
_ROUND = f"round {_NEXT} {_PILES} {_DICE} {WINNINGS} winners"

#: The fields that each event's clause changes. Those of a payout are in ``payouts``.
_FIELDS: Mapping[str, str] = {
    "vegas.deal.reshuffle": f"{_NEXT} {_PILES}",
    "vegas.deal.short": f"{_NEXT} {_PILES}",
    "vegas.turn.first": "turn",
    "vegas.turn.roll": f"{_NEXT} {_DICE}",
    "vegas.turn.skip": _ROUND,
    "vegas.payout.when": "round expects",
    "vegas.round.first-player": "turn",
    "vegas.end.most-money": "winners",
    "vegas.end.most-bills": "winners",
    "vegas.end.shared": "winners",
    "vegas.phantom.spare": f"{_NEXT} {_WHITE} {_DICE}",
    "boulevard.slot-machine.place": f"{_ANY_DICE} {_NEXT}",
    "boulevard.kickers.spent": f"{_ANY_DICE} {_NEXT} kickers kick",
    "boulevard.kickers.kick": f"{_ANY_DICE} {_ROUND} kickers kick",
    "boulevard.rainbow-bills.replace": _ROUND,
    "boulevard.rainbow-bills.unreplaced": _ROUND,
    "boulevard.bonus-cards.deal": f"{_NEXT} bonus_cards",
    "boulevard.bonus-cards.bonus": "money bonus won winners",
    "boulevard.action-cards.deal": f"{_NEXT} action_cards",
    "boulevard.action-cards.reroll": f"{_NEXT} {_ANY_DICE} action_cards",
    "boulevard.action-cards.take-back": f"{_NEXT} {_ANY_DICE} action_cards",
    "boulevard.solitaire.opening": f"{_NEXT} {_DICE} {_RIVALS}",
}

#: What each variant has a hand in: on a fresh table, in a deal, in a turn, beside a
#: placing, and at the end.
_FRESH = {
    "phantom": Clue("vegas.phantom.share", f"{_WHITE} hands"),
    "extra-dice": Clue("boulevard.extra-dice.players", _DICE, 0.9),
    "large-dice": Clue("boulevard.large-dice.hand", "hands large casinos.large"),
    "slot-machine": Clue("boulevard.slot-machine.casino", "casinos casinos.faces"),
    "kickers": Clue("boulevard.kickers.hand", "hands kickers kick"),
    "rainbow-bills": Clue("boulevard.rainbow-bills.leave", "casinos.rainbows"),
    "bonus-cards": Clue("boulevard.bonus-cards.reshuffle", "bonus_cards"),
    "action-cards": Clue("boulevard.action-cards.reshuffle", "action_cards"),
    "solitaire": Clue("boulevard.solitaire.rivals", f"hands {_RIVALS}"),
}
_IN_A_DEAL = {
    "scaled-minimum": Clue("boulevard.scaled-minimum.amount", f"expects {_PILES}"),
    "slot-machine": Clue("boulevard.slot-machine.casino", f"expects {_PILES}", 0.8, "deal"),
}
_IN_A_TURN = {
    "extra-dice": Clue("boulevard.extra-dice.players", _ROUND, 0.5),
    "action-cards": Clue("boulevard.action-cards.once", "action_cards"),
    "solitaire": Clue("boulevard.solitaire.place", f"{_DICE} {_RIVALS}"),
}
_INSTEAD = {
    "slot-machine": Clue("boulevard.slot-machine.place", DENIED, 0.8, "instead"),
    "action-cards": Clue("boulevard.action-cards.once", DENIED, 0.8, "instead"),
}
_AT_THE_END = {
    "bonus-cards": Clue("boulevard.bonus-cards.bank", "winners money won"),
    "solitaire": Clue("boulevard.solitaire.winner", "winners"),
}


def clues(step: Step) -> Iterator[Clue]:
    """Yield the clauses that shape the table after a legal step, but for who wins which bill."""
    before, after = step.before, step.after
    assert isinstance(after, State)
    happened = {type(event) for event in step.events}
    for event in step.events:
        if event.clause in _FIELDS:
            yield Clue(event.clause, _FIELDS[event.clause])
        if isinstance(event, events.BillDealt):
            yield from _dealt(after)
        elif isinstance(event, events.Placed) and isinstance(before, State):
            yield from _placed(before, after, event)
        elif isinstance(event, extra.Kicked):
            yield from _kicked(event)
    if before is None:
        yield Clue("vegas.setup.dice", _DICE)
        yield Clue("vegas.setup.casinos", "casinos")
        yield Clue("vegas.setup.first-player", "turn")
        yield Clue("vegas.setup.seats", f"round expects {WINNINGS} winners", 0.5)
        yield from _fresh(after)
    elif events.PayoutBegan in happened:
        yield from _round_ended(after)
    elif happened & {events.Placed, extra.SlotPlayed, extra.Kicked} and after.expects == "roll":
        yield from _turn_passed(after)
    yield from _waiting(after, happened)


def _waiting(after: State, happened: set[type[Event]]) -> Iterator[Clue]:
    """Yield the clauses that decide what the table waits for next, and from whom."""
    if not after.deck or events.Reshuffled in happened:
        yield Clue("vegas.setup.deck", _ROUND, 0.6, when="used up")
    if after.phase.clause.startswith(("boulevard.", "vegas.phantom.")):
        yield Clue(after.phase.clause, f"{_ROUND} kick", when="due")
    if happened & {events.RoundBegan, events.PlayBegan} and after.round > 1:
        yield Clue("vegas.setup.first-player", "turn", 0.5, when="later")
        yield Clue("vegas.round.first-player", "turn", when="new round")


def _of_variants(state: State, table: Mapping[str, Clue]) -> Iterator[Clue]:
    return (table[name] for name in state.setup.variants if name in table)


def _fresh(state: State) -> Iterator[Clue]:
    yield from _of_variants(state, _FRESH)
    if "phantom" in state.setup.variants and state.setup.players == 5:
        yield Clue("boulevard.extra-dice.white", f"{_WHITE} hands")


def _dealt(state: State) -> Iterator[Clue]:
    ruleset = state.setup.ruleset
    yield Clue("vegas.deal.minimum", f"expects {_PILES}")
    yield Clue("vegas.deal.order", f"turn {_PILES}", 0.8)
    if any(ruleset.worth(casino.bills) == ruleset.minimum for casino in state.casinos):
        yield Clue("vegas.deal.enough", f"expects {_PILES}")
    if state.returned:
        yield Clue("vegas.deal.returned", _PILES, 0.9)
    if any(RAINBOW in casino.bills for casino in state.casinos):
        yield Clue("boulevard.rainbow-bills.minimum", f"expects {_PILES}")
    if "big-bills" in state.setup.variants:
        yield Clue("boulevard.big-bills.deck", f"expects {_PILES}", 0.8)
    if "phantom" in state.setup.variants:
        yield Clue("vegas.phantom.spare", f"{_NEXT} {_WHITE}", 0.6, when="deal")
    yield from _of_variants(state, _IN_A_DEAL)


def _placed(before: State, after: State, placed: events.Placed) -> Iterator[Clue]:
    kinds = {die.kind for die in placed.dice}
    yield Clue("vegas.turn.place", f"{_ANY_DICE} {_RIVALS} kickers kick")
    yield from _of_variants(after, _IN_A_TURN)
    if WHITE_DIE in before.hands[placed.seat]:
        yield Clue("vegas.phantom.place", f"{_WHITE} {_DICE}", 1 if WHITE_DIE in kinds else 0.6)
    if LARGE in kinds:
        yield Clue("boulevard.large-dice.weight", f"{_DICE} large casinos.large")
    if isinstance(placed, extra.SlotPlayed):
        if WHITE_DIE in kinds:
            yield Clue("boulevard.slot-machine.white", f"{_WHITE} {_DICE}")
        if KICKER in kinds:
            yield Clue("boulevard.kickers.slot-machine", f"{_ANY_DICE} {_NEXT} kick")
    elif KICKER in kinds:
        yield Clue("boulevard.kickers.targets", f"{_NEXT} kick")


def _kicked(kicked: extra.Kicked) -> Iterator[Clue]:
    yield Clue("boulevard.kickers.next-seat", "turn")
    if kicked.target.colour == WHITE:
        yield Clue("boulevard.kickers.white", f"{_WHITE} hands turn")
    if kicked.target.die.kind == LARGE:
        yield Clue("boulevard.kickers.large", f"{_DICE} large casinos.large")


def _turn_passed(state: State) -> Iterator[Clue]:
    yield Clue("vegas.turn.order", _NEXT)
    if not all(state.hands):
        yield Clue("vegas.payout.when", _ROUND, when="too soon")
    if any(hand and all(kind.colour is not None for kind in hand) for hand in state.hands):
        alone = "solitaire" in state.setup.variants
        yield Clue("boulevard.solitaire.play-on" if alone else "vegas.phantom.white-hand", _ROUND)


def _round_ended(state: State) -> Iterator[Clue]:
    fields = "expects" if state.is_over else "expects winners round"
    yield Clue("vegas.end.four-rounds", fields, 1.2, when=str(state.round))
    if state.is_over:
        yield from _of_variants(state, _AT_THE_END)
        return
    yield Clue("vegas.round.dice-back", f"{_DICE} {_WHITE}")
    yield Clue("vegas.round.new-deal", f"round expects {_PILES}", 0.9)
    if state.returned:
        yield Clue("vegas.payout.returned", f"expects {_PILES}", when="cleared")
    for clue in _fresh(state):
        yield clue._replace(when="new round")


def earlier(mismatch: Mismatch) -> Iterator[Clue]:
    """Yield the clauses that have handled bills out of sight, if the deck is what went wrong."""
    step, record = mismatch.subject, mismatch.record
    if not (record and isinstance(step, Step) and isinstance(step.after, State)):
        return
    disputed = isinstance(step.action, Deal) and mismatch.kind in {"refused", "accepted"}
    running_out = len(step.after.deck) < 10 and mismatch.fields & {"expects", "casinos.bills"}
    if (disputed or running_out) and events.Reshuffled in (happened := history(record)):
        yield Clue("vegas.deal.reshuffle", "", 1.1, when="earlier")
        yield Clue("vegas.payout.returned", "", 0.6, when="earlier")
        yield Clue("vegas.setup.deck", "", 0.3, when="earlier")
        if events.WhiteWon in happened:
            yield Clue("vegas.phantom.returned", "", 1.3, when="earlier")


def permits(state: State, action: Action) -> Iterator[Clue]:
    """Yield the clauses that make a legal action legal."""
    variants = state.setup.variants
    yield Clue(_VERBS.get(type(action), state.phase.clause), DENIED, when=state.phase.clause)
    if isinstance(action, Deal):
        yield Clue(_DECKS.get(action.bill, "vegas.setup.deck"), DENIED, when=str(action.bill))
    elif isinstance(action, Roll):
        for clue in _fresh(state):
            if "hands" in clue.fields.split():
                yield Clue(clue.clause, DENIED, 0.9)
    elif isinstance(action, Place | boulevard.Slot) and isinstance(state.phase, Choosing):
        kinds = {die.kind for die in state.phase.roll.dice if die.face == action.number}
        if isinstance(action, Place):
            yield from _of_variants(state, _INSTEAD)
        if all(kind.colour is not None for kind in kinds):
            alone = "solitaire" in variants
            yield Clue(
                "boulevard.solitaire.place" if alone else "vegas.phantom.white-number", DENIED
            )
        if KICKER in kinds:
            yield Clue("boulevard.kickers.spent", DENIED, 0.8, when=type(action).__name__)
        if LARGE in kinds:
            yield Clue("boulevard.large-dice.hand", DENIED, 0.8, when="placed")


_VERBS: Mapping[type[Action], str] = {
    Deal: "vegas.deal.random",
    boulevard.Slot: "boulevard.slot-machine.place",
    boulevard.Kick: "boulevard.kickers.targets",
    boulevard.Reroll: "boulevard.action-cards.reroll",
    boulevard.TakeBack: "boulevard.action-cards.take-back",
}
_DECKS = {RAINBOW: "boulevard.rainbow-bills.deck", 100_000: "boulevard.big-bills.deck"}
