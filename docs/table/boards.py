"""Each game's table. A tap only proposes an action, and the rules judge it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dicespec import formats, las_vegas, ricochet
from dicespec.core.game import Event, State
from dicespec.core.wording import counted
from dicespec.las_vegas import Die, events
from dicespec.las_vegas.boulevard import Kick, Reroll, Slot, TakeBack
from dicespec.las_vegas.boulevard.events import SlotPlayed
from dicespec.ricochet.events import Moved
from dicespec.ricochet.setup import NAMES

from .markup import Content, Html, badge, bill, button, die, tag


class Scene(NamedTuple):
    """What a table needs besides its state. It is ``live`` if the viewer may choose."""

    names: Sequence[str]
    bots: Sequence[str]
    #: What the last action did, and what the last choice did.
    told: Sequence[Event]
    chosen: Sequence[Event]
    live: bool
    #: The taps so far of a move in Ricochet: ``8`` is a chip, and ``8+3`` half of a split.
    pick: str


#: A table's heading and board, the dice and buttons under it, and what to do with them.
Drawing = tuple[Content, Content, Content, str]


def draw(state: State, before: State, scene: Scene) -> Drawing:
    """Draw a table of either game."""
    if isinstance(state, las_vegas.State) and isinstance(before, las_vegas.State):
        return _las_vegas(state, before, scene)
    assert isinstance(state, ricochet.State)
    return _ricochet(state, scene)


def _seat(scene: Scene, colour: int, name: str, marked: bool, *facts: Content) -> Html:
    bot = [tag("small", f"{bot} bot") for bot in scene.bots[colour:][:1] if bot]
    who = tag("span.who", badge(colour), tag("bdi", name))
    return tag(f"div.seat.c{colour}", who, *facts, bot, aria_current="true" if marked else None)


def _las_vegas(state: las_vegas.State, before: las_vegas.State, scene: Scene) -> Drawing:
    """Draw the seats and the casinos. At a payout, draw those that paid, with who won what."""
    view, choices = formats.view(state), las_vegas.legal_actions(state) if scene.live else ()
    rivals = view.get("rival_hands", [])
    names = [*scene.names, *(f"Rival {n}" for n, _ in enumerate(rivals, 1)), "White"]
    paying = any(isinstance(event, events.PayoutBegan) for event in scene.told)
    shown, seats = before if paying else state, []
    for colour, money in enumerate([*view["money"], *view.get("rival_money", [])]):
        facts = [counted([*view["hands"], *rivals][colour], "die", "dice")]
        facts += _holdings(state, view, colour) if colour < state.setup.players else ()
        if paying or state.is_over:  # The rules have handed the dice back.
            facts = [counted(len(state.won[colour]), "bill")]
        marked = colour in state.winners or (colour == state.turn and not paying)
        sums = tag("b.money", f"${money:,}"), tag("small", " · ".join(facts))
        seats.append(_seat(scene, colour, names[colour], marked, sums))
    casinos = []
    for number, casino in enumerate(shown.casinos, 1):
        here = [event for event in scene.told if paying and getattr(event, "casino", 0) == number]
        fresh = any(getattr(event, "casino", 0) == number for event in scene.chosen[:1])
        style = f".casino.n{number}" + ".fresh" * fresh
        inside = _casino(number, casino, here, names)
        if number > 6:
            slots = [choice for choice in choices if isinstance(choice, Slot)]
            keys = (_number(state, slot.number, str(slot)) for slot in slots)
            casinos.append(tag(f"div{style}", inside, tag("span.roll", keys)))
        else:
            style += ".open" * (las_vegas.Place(number) in choices)
            change = {"do": f"place {number}"} if choices else None
            casinos.append(button(style, change, inside, aria_keyshortcuts=str(number)))
    numbers = state.roll.numbers if state.roll else ()
    tray = [_number(state, number, f"place {number}" if choices else "") for number in numbers]
    for choice in choices:
        if words := _odd_choice(choice, names):
            tray.append(button(".plain", {"do": choice}, words))
    heading = tag("h1", "Las Vegas ", tag("small", f"Round {shown.round} of {state.setup.rounds}"))
    prompt = "kick a die" if view.get("kick") else "tap dice or a casino"
    return heading, [tag("div.seats", seats), tag("div.casinos", casinos)], tray, prompt


def _holdings(state: las_vegas.State, view: formats.LasVegasView, seat: int) -> Iterator[str]:
    if white := view["white"][seat]:
        yield f"{white} white"
    if "large" in view and view["large"][seat]:
        yield "1 large"
    if "kickers" in view and view["kickers"][seat]:
        yield counted(view["kickers"][seat], "kicker")
    if "bonus_cards" in view and view["bonus_cards"][seat]:
        yield f"bonus on ${view['bonus_cards'][seat]:,}"
    if "action_cards" in view and view["action_cards"][seat] not in {"none", "used"}:
        yield f"{view['action_cards'][seat]} card"
    if seat == state.first_player and state.setup.players > 1:
        yield "First Player"


def _casino(
    number: int, casino: las_vegas.Casino, payout: Sequence[Event], names: Sequence[str]
) -> Iterator[Html]:
    sign = die(Die(number), las_vegas.WHITE) if number <= 6 else "Slot machine"
    yield tag("span.sign", tag("span.unseen", "Casino"), sign)
    bets: list[tuple[int, Die]] = [*casino.bets]
    bills, tied = [], set[int]()
    for event in payout:  # The rules have cleared the table, so the events say how it ended.
        match event:
            case events.Placed(seat, _, dice) | SlotPlayed(seat, _, dice):
                bets += [(each.kind.colour or seat, each) for each in dice]
            case events.Cancelled(_, colours):
                tied.update(colours)
            case events.BillWon(_, colour, amount):
                bills.append(bill(amount, badge(colour), tag("span.unseen", f"to {names[colour]}")))
            case events.BillsReturned(_, amounts):
                bills += [tag("s", bill(amount)) for amount in amounts]
    yield tag("span.bills", bills or map(bill, casino.bills))
    for colour in sorted({colour for colour, _ in bets}):
        own = [each for owner, each in bets if owner == colour]
        count = "tie" if colour in tied else sum(each.kind.weight for each in own)
        drawn = tag("span.dice", (die(each, colour) for each in own), aria_hidden="true")
        who = badge(colour), tag("bdi.unseen", names[colour])
        yield tag("span.bet" + ".tied" * (colour in tied), who, drawn, tag("b", count))


def _number(state: las_vegas.State, number: int, action: str) -> Html:
    """Draw the dice of the roll that show one number."""
    dice = [each for each in (state.roll.dice if state.roll else ()) if each.face == number]
    drawn, label = (die(each, state.turn) for each in dice), action or f"rolled {number}"
    label += f": {counted(len(dice), 'die', 'dice')}"
    return button(".number", {"do": action} if action else None, drawn, aria_label=label)


def _odd_choice(choice: las_vegas.Choice, names: Sequence[str]) -> str:
    match choice:
        case Kick(colour, kind):
            return f"Kick {names[colour]}'s {kind.name + ' ' if kind.mark == 'b' else ''}die"
        case TakeBack(casino):
            return f"Take back from casino {casino}"
        case Reroll():
            return "Roll again"
    return ""


def _ricochet(state: ricochet.State, scene: Scene) -> Drawing:
    """Draw one lane, with a track on it for each seat. A move is a chip, and then its landing."""
    choices, lane = ricochet.legal_actions(state) if scene.live else (), state.setup.lane
    chips = [[*section.chips, *[len(lane) - 1] * section.greens] for section in state.sections]
    taps, landings, picked, half = _taps(state, choices, scene.pick)
    if half:  # Show the first chip of a split where it is going.
        chips[state.turn].remove(half.square)
        chips[state.turn].append(half.landing)
    trail = {(each.seat, each.landing) for each in scene.chosen if isinstance(each, Moved)}
    squares = []
    for at, letter in enumerate(lane):
        cells = []
        for seat, name in enumerate(scene.names):
            count, own = chips[seat].count(at), bool(choices) and seat == state.turn
            top = tag(f"span.chip.c{seat}", tag("b", count) if count > 1 else badge(seat))
            stack: Content = [tag(f"span.chip.c{seat}")] * (count - 1) + [top] * bool(count)
            label = f"{name}: {counted(count, 'chip')} on {at} {NAMES[letter]}"
            if count and own and state.roll and (at in taps or not half):
                # A chip that has no move still tries one, so that the rules say why not.
                change = taps.get(at, {"do": ricochet.Move(at, state.roll.total)})
                style = ".stack" + ".open" * (at in taps) + ".picked" * (at == picked)
                stack = button(style, change, stack, aria_label=label)
            elif count:
                stack = tag("span.stack", stack, role="img", aria_label=label)
            style = "div.cell" + ".fresh" * ((seat, at) in trail)
            cells.append(tag(style, stack, landings.get(at) if own else None))
        name = tag("span.label", tag("b", at), " ", NAMES[letter])
        squares.append(tag(f"div.square.{letter}", name, cells))
    seats = []
    for seat, (name, section) in enumerate(zip(scene.names, state.sections, strict=True)):
        marked = seat in state.winners if state.is_over else seat == state.turn
        reserve = tag("span", tag("b.money", section.reserve), " ", tag("small", "reserve"))
        seats.append(_seat(scene, seat, name, marked, reserve))
    pot = ".pot" + ".open" * (ricochet.TakePot() in choices)
    faces = (state.roll.low, state.roll.high) if state.roll else ()
    tray = [tag("span.number", (die(Die(face), las_vegas.WHITE) for face in faces))]
    for words, choice in (("Take the POT", ricochet.TakePot()), ("Pass", ricochet.Pass())):
        tray += [button(".plain", {"do": choice}, words)] * (choice in choices)
    tray += [button(".plain", {"pick": ""}, "Put it back")] * bool(half)
    prompt = "tap a chip" if picked is None else "tap where it lands"
    take = button(pot, {"do": "take-pot"} if choices else None, "POT ", tag("b", state.pot))
    board = tag("div.lane", tag("div.square.heads", tag("span.label"), seats), squares)
    prompt = "play the other die" if half else prompt if taps else "no chip can move"
    return [tag("h1", "Ricochet"), take], board, tray, prompt


def _taps(
    state: ricochet.State, choices: Sequence[ricochet.Choice], pick: str
) -> tuple[dict[int, dict[str, str]], dict[int, list[Html]], int | None, Moved | None]:
    """Find what a tap on each chip does, the landings to offer, and what has been picked so far."""
    moves = {
        str(choice): [each for each in ricochet.apply(state, choice)[1] if isinstance(each, Moved)]
        for choice in choices
        if isinstance(choice, ricochet.Move | ricochet.Split)
    }
    taps = {first.square: {"pick": str(first.square)} for first, *_ in moves.values()}
    picked = next((square for square in taps if str(square) == pick or len(taps) == 1), None)
    offers, half = dict[Moved, dict[str, str]](), None
    if splits := {text: both for text, both in moves.items() if text.startswith(f"move {pick} ")}:
        offers = {both[-1]: {"do": text} for text, both in splits.items()}
        taps, picked = {move.square: change for move, change in offers.items()}, None
        half = next(iter(splits.values()))[0]
    for text, (first, *second) in moves.items():
        if first.square == picked:
            offers[first] = {"pick": text.split()[1]} if second else {"do": text}
    landings: dict[int, list[Html]] = {}
    for move, change in offers.items():
        label = f"Move {move.square} by {move.pips} to {move.landing}"
        landing = button(".landing", change, f"+{move.pips}", aria_label=label)
        landings.setdefault(move.landing, []).append(landing)
    return taps, landings, picked, half
