"""What is true of every step of Ricochet. These claims need no model of the game.

To add one, write a function of a step under ``@CLAIMS.about(clause)``. Both ``dicespec verify``
and ``make properties`` then check it. A step has the board ``before``, the ``action``, the board
``after`` and the ``events``. A claim holds under every switch that its ``when`` lets in.
"""

from dicespec.engine import step as engine
from dicespec.engine.assertions import Claims, expect, require
from dicespec.kits.ricochet.oracle import landing, rivals, standing, steps
from dicespec.ricochet.events import Moved
from dicespec.ricochet.state import State

Step = engine.Step[State]
CLAIMS = Claims[State]()


def wins_the_match(step: Step) -> bool:
    """Whether a GREEN is filled."""
    had, has = (board.sections[step.before.turn].greens for board in (step.before, step.after))
    return step.after.is_over or has != had


def is_a_move(step: Step) -> bool:
    """Whether a chip is moved, or two."""
    return bool(steps(step.action))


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


@CLAIMS.about("ricochet.move.landing", when=is_a_move)
def no_chip_rests_on_red_or_past_green(step: Step) -> None:
    """Every chip on the board stands between START and GREEN, and never in RED."""
    lane = step.after.setup.lane
    for square in (square for section in step.after.sections for square in section.chips):
        require(square in range(len(lane) - 1), "a chip is off the lane", "ricochet.move.exact")
        require(lane[square] != "R", "a chip rests in RED", "ricochet.red.pot")


# A turn


@CLAIMS.about("ricochet.turn.order", when=lambda s: s.before.roll and not wins_the_match(s))
def play_passes_clockwise(step: Step) -> None:
    """The next seat rolls, even if it has no chips."""
    following = (step.before.turn + 1) % step.before.setup.players
    expect("the turn", (step.after.turn, step.after.expects), (following, "roll"))


@CLAIMS.about("ricochet.move.exact", when=is_a_move)
def only_an_exact_count_wins_the_match(step: Step) -> None:
    """A GREEN is filled just when a chip's count ends on it."""
    green = len(step.before.setup.lane) - 1
    exact = any(square + pips == green for square, pips in steps(step.action))
    expect("whether a GREEN is filled", wins_the_match(step), exact, "ricochet.match.won")


@CLAIMS.about("ricochet.blue.capture", when=lambda s: _in_blue(s) and not wins_the_match(s))
def only_landing_in_blue_captures(step: Step) -> None:
    """Landing in BLUE takes the rivals' chips there; nothing else touches them."""
    setup, exposed = step.before.setup, _in_blue(step)
    landings = {landing(setup.lane, square, pips) for square, pips in steps(step.action)}
    if setup.house_rules:  # They may land a chip anywhere.
        landings = {moved.landing for moved in step.told(Moved)} or landings
    reach = landings if setup.blue_capture == "same-square" else exposed
    taken = reach if standing(setup.lane, [*landings], "B") else ()
    left = [square for square in exposed if square not in taken]
    expect("the rivals' chips in BLUE", rivals(step.after, step.before.turn, "B"), left)


# The end of a match, and of the game


@CLAIMS.about("ricochet.match.spoils", when=lambda s: wins_the_match(s) and not s.after.is_over)
def the_match_winner_takes_the_chips_in_play(step: Step) -> None:
    """The others keep what they have on START and in reserve, and gain nothing."""
    before, after = (_holdings(board) for board in (step.before, step.after))
    del before[step.before.turn], after[step.before.turn]
    expect("the others' chips on START and in reserve", after, before, *_or_captures(step))


@CLAIMS.about("ricochet.end.five-greens", when=wins_the_match)
def only_the_fifth_green_ends_the_game(step: Step) -> None:
    """Until then nobody has won."""
    fifth = step.before.sections[step.before.turn].greens == 4
    expect("the game winner", step.after.finisher, step.before.turn if fifth else None)
    require(fifth or not step.after.winners, "there are winners before the end")


@CLAIMS.about("ricochet.end.in-play", when=lambda step: step.after.is_over)
def the_last_sweep_spares_only_what_its_switch_does(step: Step) -> None:
    """The others keep their GREENs under ``keeps-greens``, and the POT stays under ``no-pot``."""
    board, sweep = step.before, step.before.setup.last_sweep
    for seat, (had, has) in enumerate(zip(_holdings(board), _holdings(step.after), strict=True)):
        kept = board.sections[seat].greens * (sweep == "keeps-greens")
        spared = seat == board.turn or has == had + kept
        require(spared, f"seat {seat} ends with {has} chips", *_or_captures(step))
    pot = step.after.pot
    require(pot >= board.pot if sweep == "no-pot" else not pot, f"the POT ends with {pot} chips")


@CLAIMS.about("ricochet.end.most-chips", when=lambda step: step.after.is_over)
def the_most_chips_win_the_game(step: Step) -> None:
    """Chips on START count, and a tie is shared."""
    chips = _holdings(step.after)
    due = tuple(seat for seat, count in enumerate(chips) if count == max(chips))
    shared = ["ricochet.end.shared"] * (len(due) > 1)
    expect("the ultimate winners", step.after.winners, due, *shared)


# What the claims above are written in


def _in_blue(step: Step) -> list[int]:
    """List the squares of the mover's rivals in BLUE, before the action."""
    return rivals(step.before, step.before.turn, "B")


def _or_captures(step: Step) -> list[str]:
    """A first die may capture before the second wins, and a house rule may spare the captives."""
    return ["ricochet.blue.capture"] * bool(step.before.setup.house_rules and _in_blue(step))


def _holdings(board: State) -> list[int]:
    """Count each seat's chips on START and in reserve."""
    return [section.chips.count(0) + section.reserve for section in board.sections]
