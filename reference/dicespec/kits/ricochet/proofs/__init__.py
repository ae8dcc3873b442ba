"""Ricochet's proofs: every roll-off, capture and POT, and every end of a match or of the game."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, combinations, cycle, permutations, product

from attrs import evolve

from dicespec import ricochet
from dicespec.engine.assertions import expect
from dicespec.engine.proofs import (
    SETUPS,
    Case,
    Checker,
    Proof,
    Proofs,
    Work,
    every_action,
    explore,
    proves,
)
from dicespec.kits.ricochet import claims
from dicespec.kits.ricochet.oracle import action_of, landing, legal_moves, standing, steps
from dicespec.kits.ricochet.proofs import ending, moves
from dicespec.kits.ricochet.proofs.moves import Seat, board, positions, rolls, squares, usual
from dicespec.ricochet import Action, Pass, Roll, Setup, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Over, RollingOff, Squares

Play = tuple[Squares, Roll, Action]
"""The mover's chips, a roll, and a way to play it."""

#: Every number of chips on START, chips in play and GREENs that a live section can have.
_COUNTS = [n for n in product(range(LANES + 1), repeat=3) if sum(n) <= LANES and n[2] < LANES]


@cache
def _landings(setup: Setup, colours: str) -> list[Play]:
    """Find a play for each step from a square to one of these colours, alone or before another."""
    lane, found = setup.lane, dict[tuple[int, int, int], Play]()
    for others, origin, roll in product([(), (0,)], squares(lane, "SWBP"), rolls()):
        chips = (*others, origin)
        for move in sorted(map(steps, legal_moves(setup, chips, roll.low, roll.high))):
            end = landing(lane, *move[0])
            if move[0][0] == origin and lane[end] in colours and len(move) == len(chips):
                found.setdefault((len(move), origin, end), (chips, roll, action_of(move)))
    return list(found.values())


def _wins(setup: Setup) -> list[Play]:
    """List the winning plays with the fewest chips, from outside BLUE if there are any."""
    plays = _landings(setup, "G")
    cost = [(len(chips), bool(standing(setup.lane, chips, "B"))) for chips, *_ in plays]
    return [each for each, own in zip(plays, cost, strict=True) if own == min(cost)]


def _case(  # noqa: PLR0913, PLR0917
    setup: Setup, mover: int, how: Play, greens: int, others: dict[int, Seat], pot: int = 0
) -> Iterator[Case]:
    """Yield a play with these other sections, if the chips and BLUE allow such a board."""
    chips, roll, action = how
    seats = {mover: Seat(chips, greens)} | others
    blue = [set(standing(setup.lane, held, "B")) for held, *_ in seats.values()]
    apart = setup.blue_capture == "same-square"
    clash = any(one & other if apart else one and other for one, other in combinations(blue, 2))
    if not clash and (table := board(setup, mover, seats, pot, roll)):
        yield partial(_play, table, action)


def _play(table: State, action: Action, checker: Checker) -> None:
    if isinstance((after := checker.play(table, action)).phase, Over):
        expect("the game winner", after.finisher, table.turn, "ricochet.end.five-greens")
        checker.examine(after)


@proves("ricochet.setup.roll-off", "ricochet.setup.roll-off-tie", "ricochet.setup.first-roll")
def every_roll_off_finds_the_starter(setups: Sequence[Setup]) -> Iterator[Case]:
    """The highest total starts, those tied for it roll again, and no chip moves.

    All 21 rolls after every list of totals, for every group of seats that can roll off.
    """
    return (partial(explore, ricochet.start(setup), _rolling_off) for setup in setups)


def _rolling_off(table: State) -> object:
    return isinstance(table.phase, RollingOff) and table.phase


@proves(
    "ricochet.white.safe",
    "ricochet.blue.safe",
    "ricochet.blue.capture",
    "ricochet.blue.any-square",
    "ricochet.blue.reserve",
)
def every_capture_is_lawful(setups: Sequence[Setup]) -> Iterator[Case]:
    """Landing in BLUE takes the rivals' exposed chips into the mover's reserve, and nothing else.

    Every mover against every rival: each way to have up to five chips in BLUE, with a landing on
    each BLUE square; a chip on each square, with a landing on each square; and every step into
    BLUE, with one rival or several there.
    """
    lane, blue = setups[0].lane, squares(setups[0].lane, "B")
    for setup in setups:
        # Of the plays that end on a square, keep one from outside BLUE if there is any.
        plays = sorted(_landings(setup, "SWBRPO"), key=lambda how: not standing(lane, how[0], "B"))
        onto = {landing(lane, *steps(each[2])[0]): each for each in plays}
        for held, play in chain(
            product(positions(lane, 1), onto.values()),
            product([(0, square) for square in blue], _landings(setup, "B")),
            product(positions(lane, colours="B"), [onto[at] for at in onto if at in blue]),
        ):
            # Under `same-square`, several rivals can be in BLUE at once, each on other squares.
            apart = setup.blue_capture == "same-square"
            free = [square for square in blue if apart and square not in (*held, *play[0])]
            for mover, rival in permutations(range(setup.players), 2):
                rest = enumerate(set(range(setup.players)) - {mover, rival})
                seats = {seat: Seat((0, *free[at : at + 1])) for at, seat in rest}
                yield from _case(setup, mover, play, 0, seats | {rival: Seat(held)})


@proves("ricochet.pot", "ricochet.red.pot")
def every_pot_is_fed_and_taken(setups: Sequence[Setup]) -> Iterator[Case]:
    """RED adds a chip to the POT, and doubles may take all of it, or must if there is no move.

    A POT of every size at every seat: a landing on RED, and every play of a double with no chip or
    with one on each colour, the doubles and the squares taken in turn; and a POT of 0 to 2 with all
    21 rolls. The other readings have only the latter.
    """
    for setup in setups:
        doubles = cycle([roll for roll in rolls() if roll.low == roll.high])
        colours = [cycle(found) for colour in "SWBPO" if (found := squares(setup.lane, colour))]
        onto_red = cycle(_landings(setup, "R") or [None])
        most = setup.chips * setup.players if setup in usual(setups) else 2
        for pot, seat in product(range(most + 1), range(setup.players)):
            for chips in [(), *((next(colour),) for colour in colours)]:
                rival = Seat((0,) * (pot + len(chips) < most))
                seats = {seat: Seat(chips), (seat + 1) % setup.players: rival}
                for roll in rolls() if pot < 3 else [next(doubles)]:
                    if table := board(setup, seat, seats, pot, roll):
                        yield partial(every_action, table)
            if red := next(onto_red):
                yield from _case(setup, seat, red, 0, {}, pot)


@proves(
    "ricochet.orange.lost",
    "ricochet.match.spoils",
    "ricochet.match.in-play",
    "ricochet.match.pot",
    "ricochet.end.five-greens",
    "ricochet.end.spoils",
    "ricochet.end.in-play",
)
def every_match_winner_sweeps_the_board(setups: Sequence[Setup]) -> Iterator[Case]:
    """The winner takes the chips in play, and with a fifth GREEN those that `last-sweep` says.

    Every position of a rival's section, the seats taken in turn; every winner, with 0 to 4 GREENs,
    against every count of chips on START, in play and on GREEN at every other seat; and a POT of
    every size, at a first GREEN and a fifth.
    """
    if not _wins(setups[0]):
        return
    for setup in setups:
        yield from _counts_swept(setup)
    seats = [(s, *pair) for s in usual(setups) for pair in permutations(range(s.players), 2)]
    wins, greens = cycle(_wins(setups[0])), cycle([0, 1, 2, 3, 4, 0, 4])
    for held, (setup, mover, rival) in zip(positions(setups[0].lane), cycle(seats)):
        yield from _case(setup, mover, next(wins), next(greens), {rival: Seat(held)})


def _counts_swept(setup: Setup) -> Iterator[Case]:
    wins, out = cycle(_wins(setup)), cycle(squares(setup.lane, "WBPO") or [0])
    pairs = permutations(range(setup.players), 2)
    for (mover, rival), greens, (on_start, away, closed) in product(pairs, range(LANES), _COUNTS):
        held = (0,) * on_start + tuple(next(out) for _ in range(away))
        # Every other time, the rest of the table has something to lose too.
        rest = set(range(setup.players)) - {mover} if closed % 2 else set()
        others = dict.fromkeys(rest, Seat(tuple(standing(setup.lane, held[-1:], "SWPO")), 1))
        yield from _case(setup, mover, next(wins), greens, others | {rival: Seat(held, closed)})
    for pot, greens in product(range(setup.chips * setup.players), (0, LANES - 1)):
        yield from _case(setup, pot % setup.players, next(wins), greens, {}, pot)


@proves(
    "ricochet.match.closed",
    "ricochet.match.refill",
    "ricochet.match.void",
    "ricochet.match.starter",
)
def every_new_match_is_staked(setups: Sequence[Setup]) -> Iterator[Case]:
    """A dead match is void. After it, or a won one, the open lanes are staked and a seat starts.

    Every seat with every reserve and every count of GREENs and of chips on START or in ORANGE,
    after a won match and a void one, the last to play taken in turn; and every seat with no chip, a
    frozen one or a movable one, as each in turn passes, takes the POT or loses a last chip. The
    other readings have reserves of 0 to 6.
    """
    yield from chain(*map(_deaths, setups))
    counts = [(out, greens) for out, in_play, greens in _COUNTS if not in_play]
    for setup in setups:
        wins, frozen = cycle(_wins(setup) or [None]), tuple(squares(setup.lane, "O")[:1])
        most = setup.chips * setup.players if setup in usual(setups) else LANES + 1
        # The others are broke, so that the rest of the chips are in the POT.
        broke = dict.fromkeys(range(setup.players), Seat(reserve=0))
        for reserve, seat, (out, greens) in product(range(most + 1), broke, counts):
            mover = (seat + reserve + out) % setup.players
            void = broke | {seat: Seat(frozen * out, greens, reserve)}
            yield from _case(setup, mover, ((), Roll(1, 2), Pass()), 0, void)
            if win := next(wins):
                won = broke | {mover: Seat(win[0], reserve=0)}
                won[seat] = Seat((0,) * out + win[0] * (seat == mover), greens, reserve)
                yield from _case(setup, mover, win, 0, won)


def _deaths(setup: Setup) -> Iterator[Case]:
    lane = setup.lane
    held = [Seat(), *(Seat((squares(lane, c)[-1],)) for c in "SWBPO" if c in lane)]
    lost = [each for colour in "RO" for each in _landings(setup, colour)[:1]]
    plays: list[Play] = [((), Roll(1, 2), Pass()), ((), Roll(1, 1), TakePot()), *lost]
    for how, mover in product(plays, range(setup.players)):
        others = [seat for seat in range(setup.players) if seat != mover]
        for seats in product(held, repeat=len(others)):
            if sum(bool(standing(lane, each.chips, "SWBP")) for each in seats) < 2:
                yield from _case(setup, mover, how, 0, dict(zip(others, seats, strict=True)), pot=1)
    # With every chip in the POT, the player who takes it has the only stake.
    for mover in range(setup.players):
        yield from _case(setup, mover, plays[1], 0, {}, setup.chips * setup.players)


@proves("ricochet.end.start-chips", "ricochet.end.most-chips", "ricochet.end.shared")
def every_final_count_finds_the_winners(setups: Sequence[Setup]) -> Iterator[Case]:
    """The most chips in reserve and on START win, and equal counts share the win.

    Every game winner, with every final count within three chips of an equal share, which gives
    every order; and with every count for one rival. Each is tried with 0 to 5 of one rival's chips
    on START. No action is accepted afterwards.
    """
    for setup in setups:
        seats, total = range(setup.players), setup.chips * setup.players
        near = product(range(setup.chips - 3, setup.chips + 4), repeat=setup.players)
        level = [counts for counts in near if sum(counts) == total]
        for win, mover in product(_wins(setup)[:1], seats):
            rivals = [seat for seat in seats if seat != mover]
            trials = [{rival: counts[rival] for rival in rivals} for counts in level]
            trials += [{rival: count} for count, rival in zip(range(total), cycle(rivals))]
            for counts, on_start in product(trials, range(LANES + 1)):
                rival = list(counts)[on_start % len(counts)]
                held = {seat: Seat(reserve=counts.get(seat, 0)) for seat in rivals}
                held[rival] = Seat((0,) * on_start, reserve=counts[rival] - on_start)
                if on_start <= counts[rival]:
                    yield from _case(setup, mover, win, LANES - 1, held)


def _checks(work: Work) -> Iterator[Proof]:
    def varying(*switches: str) -> list[Setup]:
        return work.setups(vary=switches)

    opening = "ricochet.setup.players", "ricochet.setup.first"
    too_long = moves.too_long(varying()[0].lane, work)
    yield evolve(SETUPS, clauses=(*opening, "ricochet.setup.lane", "ricochet.setup.start"))
    yield every_capture_is_lawful.of(varying("blue-capture"))
    yield every_final_count_finds_the_winners.of(varying())
    yield every_new_match_is_staked.of(varying("next-starter", "refill", "dead-match"))
    yield every_roll_off_finds_the_starter.of(varying())
    yield every_match_winner_sweeps_the_board.of(varying("match-pot", "last-sweep"), too_long)
    yield every_pot_is_fed_and_taken.of(varying("pot-in-purple", "passing"))
    readings = varying("passing", "lone-seven", "pot-in-purple", "overshoot")
    yield moves.every_move_is_lawful.of(readings, too_long)


PROOFS = Proofs(
    checks=_checks,
    conclude=ending.prove_ending,
    rests_on=(moves.every_move_is_lawful, every_new_match_is_staked, every_pot_is_fed_and_taken),
    main=(moves.every_move_is_lawful, ending.ENDING),
    claims=(claims.chips_total_twenty_a_player, claims.the_most_chips_win_the_game),
    conserved=("ricochet.setup.chips", "ricochet.setup.lanes"),
)
