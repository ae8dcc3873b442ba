"""What is true of every step of Ricochet. These claims need no model of the game.

To add one, write a function of a step under ``@CLAIMS.about(clause)``. Both ``dicespec verify``
and ``make properties`` then check it. A step has the board ``before``, the ``action``, the board
``after`` and the ``events``. A claim holds under every switch that its ``when`` lets in.
"""

from collections import Counter

from dicespec.engine import step as engine
from dicespec.engine.assertions import Claims, expect, require
from dicespec.kits.ricochet.oracle import standing, steps
from dicespec.ricochet.state import Move, Split, State, TakePot

Step = engine.Step[State]
CLAIMS = Claims[State]()


def wins_the_match(step: Step) -> bool:
    """Whether a GREEN is filled."""
    mover = step.before.turn
    return (
        step.after.is_over or step.after.sections[mover].greens > step.before.sections[mover].greens
    )


def voids_the_match(step: Step) -> bool:
    """Whether a choice leaves nobody a chip that can move, and that ends the match."""
    board = step.before
    if not board.roll or board.setup.dead_match != "void" or wins_the_match(step):
        return False
    return not (
        standing(board.setup.lane, _moved(step), "SWBP") or _rivals(board, board.turn, "SWBP")
    )


def within_a_match(step: Step) -> bool:
    """Whether a roll is played, and the same match goes on."""
    return bool(step.before.roll) and not (wins_the_match(step) or voids_the_match(step))


def begins_a_match(step: Step) -> bool:
    """Whether one match ends, and another follows."""
    return not step.after.is_over and (wins_the_match(step) or voids_the_match(step))


def is_a_move(step: Step) -> bool:
    """Whether a chip is moved, or two."""
    return isinstance(step.action, Move | Split)


# The chips


@CLAIMS.about("ricochet.setup.chips", "ricochet.setup.lanes")
def chips_total_twenty_a_player(step: Step) -> None:
    """No chip enters or leaves the game, and no section has more chips out than lanes."""
    after = step.after
    out = [len(section.chips) + section.greens for section in after.sections]
    heaps = [after.pot, *(section.reserve for section in after.sections)]
    require(max(out) <= 5, f"a section has {max(out)} chips out", "ricochet.setup.lanes")
    require(min(heaps) >= 0, "a reserve or the POT is overdrawn")
    expect("the number of chips", sum(out) + sum(heaps), after.setup.chips * after.setup.players)


# A turn


@CLAIMS.about("ricochet.turn.order", when=within_a_match)
def play_passes_clockwise(step: Step) -> None:
    """The next seat rolls, even if it has no chips."""
    following = (step.before.turn + 1) % step.before.setup.players
    expect("the turn", (step.after.turn, step.after.expects), (following, "roll"))


@CLAIMS.about("ricochet.move.forward", when=lambda step: is_a_move(step) and within_a_match(step))
def a_chip_moves_its_pips_and_ricochets_off_green(step: Step) -> None:
    """It stays where the count ends, unless that is RED."""
    mover = step.before.turn
    expect(f"the chips of seat {mover}", list(step.after.sections[mover].chips), _moved(step))


@CLAIMS.about("ricochet.move.exact", when=is_a_move)
def only_an_exact_count_wins_the_match(step: Step) -> None:
    """A GREEN is filled just when a chip's count ends on it."""
    green = len(step.before.setup.lane) - 1
    exact = any(square + pips == green for square, pips in steps(step.action))
    expect("whether a GREEN is filled", wins_the_match(step), exact, "ricochet.match.won")


# The colours and the POT


@CLAIMS.about("ricochet.red.pot", when=lambda step: "R" in _landed(step) and within_a_match(step))
def a_chip_that_lands_in_red_goes_to_the_pot(step: Step) -> None:
    """The POT gains one chip for each."""
    expect("the POT", step.after.pot, step.before.pot + _landed(step).count("R"))


@CLAIMS.about("ricochet.pot.take", when=lambda s: s.action == TakePot() and within_a_match(s))
def doubles_take_the_whole_pot(step: Step) -> None:
    """All of it goes to the reserve."""
    board, mover = step.before, step.before.turn
    require(board.roll and board.roll.low == board.roll.high, "the roll was not doubles")
    got = step.after.pot, step.after.sections[mover].reserve
    expect("the POT and the reserve", got, (0, board.sections[mover].reserve + board.pot))


@CLAIMS.about(
    "ricochet.blue.capture",
    when=lambda step: within_a_match(step) and _rivals(step.before, step.before.turn, "B"),
)
def only_landing_in_blue_captures(step: Step) -> None:
    """Landing in BLUE takes the rivals' chips there to the reserve."""
    board, mover = step.before, step.before.turn
    taken = _rivals(board, mover, "B") if "B" in _landed(step) else []
    if board.setup.blue_capture == "same-square":
        taken = [(seat, square) for seat, square in taken if square in _landings(step)]
    left = [chip for chip in _rivals(board, mover, "B") if chip not in taken]
    expect("the rivals' seats and squares in BLUE", _rivals(step.after, mover, "B"), left)
    if taken:
        reserve = board.sections[mover].reserve + len(taken)
        expect("the reserve", step.after.sections[mover].reserve, reserve, "ricochet.blue.reserve")


@CLAIMS.about(
    "ricochet.white.safe",
    when=lambda step: within_a_match(step) and _rivals(step.before, step.before.turn, "W"),
)
def nothing_touches_a_rival_outside_blue(step: Step) -> None:
    """Such chips stay where they are until the match ends."""
    before, after = (_rivals(each, step.before.turn, "SWPO") for each in (step.before, step.after))
    expect("the rivals' seats and squares", after, before)


@CLAIMS.about("ricochet.purple.first", when=lambda s: is_a_move(s) and _own(s.before, "P"))
def the_chip_in_purple_nearest_green_takes_the_total(step: Step) -> None:
    """No other chip moves while one stands in PURPLE."""
    board = step.before
    expect("the move", step.action, board.roll and Move(max(_own(board, "P")), board.roll.total))


@CLAIMS.about("ricochet.orange.frozen", when=lambda s: within_a_match(s) and _own(s.before, "O"))
def a_chip_in_orange_is_frozen(step: Step) -> None:
    """It stays there for the rest of the match."""
    now = Counter(step.after.sections[step.before.turn].chips)
    require(Counter(_own(step.before, "O")) <= now, "a chip has left ORANGE")


# The end of a match, and of the game


@CLAIMS.about("ricochet.match.spoils", when=lambda s: wins_the_match(s) and not s.after.is_over)
def the_match_winner_takes_the_chips_in_play(step: Step) -> None:
    """The others keep what they have on START and in reserve, and gain nothing."""
    before, after = (_holdings(board) for board in (step.before, step.after))
    del before[step.before.turn], after[step.before.turn]
    expect("the others' chips on START and in reserve", after, before)


@CLAIMS.about("ricochet.match.void", when=voids_the_match)
def nobody_gains_by_a_void_match(step: Step) -> None:
    """Its frozen chips go to the POT."""
    gained = sum(_holdings(step.after)) - sum(_holdings(step.before))
    require(gained <= step.before.pot * (step.action == TakePot()), "a player has gained chips")


@CLAIMS.about("ricochet.match.refill", when=begins_a_match)
def each_open_lane_is_staked_for_the_next_match(step: Step) -> None:
    """Every chip on the board is on START, and the reserve fills the lanes while it lasts."""
    for seat, section in enumerate(step.after.sections):
        require(not any(section.chips), f"seat {seat} has a chip in play", "ricochet.match.in-play")
        staked = len(section.chips) + section.greens == 5 or not section.reserve
        require(staked or step.after.setup.refill == "never", f"seat {seat} has an empty lane")


@CLAIMS.about("ricochet.end.five-greens", when=wins_the_match)
def the_fifth_green_ends_the_game(step: Step) -> None:
    """No other does."""
    fifth = step.before.sections[step.before.turn].greens == 4
    expect("the game winner", step.after.finisher, step.before.turn if fifth else None)


@CLAIMS.about("ricochet.end.in-play", when=lambda step: step.after.is_over)
def the_last_sweep_spares_only_what_its_switch_does(step: Step) -> None:
    """The others keep their GREENs under ``keeps-greens``, and the POT stays under ``no-pot``."""
    board, sweep = step.before, step.before.setup.last_sweep
    for seat, (had, has) in enumerate(zip(_holdings(board), _holdings(step.after), strict=True)):
        kept = board.sections[seat].greens * (sweep == "keeps-greens")
        require(seat == board.turn or has == had + kept, f"seat {seat} ends with {has} chips")
    pot = step.after.pot
    require(pot >= board.pot if sweep == "no-pot" else not pot, f"the POT ends with {pot} chips")


@CLAIMS.about("ricochet.end.most-chips", when=lambda step: step.after.is_over)
def the_most_chips_win_the_game(step: Step) -> None:
    """Chips on START count, and a tie is shared."""
    chips = _holdings(step.after)
    due = tuple(seat for seat, count in enumerate(chips) if count == max(chips))
    shared = ["ricochet.end.shared"] * (len(due) > 1)
    expect("the ultimate winners", step.after.winners, due, *shared)


@CLAIMS.about("ricochet.end.five-greens", when=lambda step: not step.after.is_over)
def nobody_wins_before_the_end(step: Step) -> None:
    """A game that goes on has no winners."""
    expect("the winners so far", step.after.winners, ())


# What the claims above are written in


def _own(board: State, colours: str) -> list[int]:
    return standing(board.setup.lane, board.sections[board.turn].chips, colours)


def _rivals(board: State, mover: int, colours: str) -> list[tuple[int, int]]:
    """Give the seat and the square of each chip of the others' that is on these colours."""
    chips = ((seat, at) for seat, each in enumerate(board.sections) for at in each.chips)
    return [(seat, at) for seat, at in chips if seat != mover and board.setup.lane[at] in colours]


def _landings(step: Step) -> list[int]:
    """Give the square on which each count ends. Pips beyond GREEN are counted back from it."""
    green = len(step.before.setup.lane) - 1
    return [green - abs(green - square - pips) for square, pips in steps(step.action)]


def _landed(step: Step) -> list[str]:
    return [step.before.setup.lane[square] for square in _landings(step)]


def _moved(step: Step) -> list[int]:
    """Give the mover's chips once the action is played, and those in RED are gone."""
    chips = Counter(step.before.sections[step.before.turn].chips)
    chips.subtract(square for square, _ in steps(step.action))
    chips.update(square for square in _landings(step) if step.before.setup.lane[square] != "R")
    return sorted(chips.elements())


def _holdings(board: State) -> list[int]:
    """Count each seat's chips on START and in reserve."""
    return [section.chips.count(0) + section.reserve for section in board.sections]
