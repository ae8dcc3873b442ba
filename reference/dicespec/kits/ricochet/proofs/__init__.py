"""Ricochet's proofs: every roll-off, capture and POT, and every end of a match or of the game."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, combinations, cycle, permutations, product

from dicespec import ricochet
from dicespec.engine.assertions import expect
from dicespec.engine.proofs import Case, Check, Checker, Proofs, Work, claim, every_action, explore
from dicespec.kits.ricochet import claims
from dicespec.kits.ricochet.oracle import action_of, landing, legal_moves, standing, steps
from dicespec.kits.ricochet.proofs import ending, moves
from dicespec.kits.ricochet.proofs.moves import ROLLS, Seat, board, positions, squares
from dicespec.ricochet import Action, Pass, Roll, Setup, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import RollingOff, Squares

Play = tuple[Squares, Roll, Action]
"""The mover's chips, a roll, and a way to play it."""

ROLL_OFF = claim(
    "every_roll_off_finds_the_starter",
    "The highest total starts, those tied for it roll again, and no chip moves.",
    "ricochet.setup.roll-off",
    "ricochet.setup.roll-off-tie",
    "ricochet.setup.first-roll",
)
CAPTURES = claim(
    "every_capture_is_lawful",
    "Landing in BLUE takes the rivals' exposed chips into the mover's reserve, and nothing else.",
    "ricochet.white.safe",
    "ricochet.blue.safe",
    "ricochet.blue.capture",
    "ricochet.blue.any-square",
    "ricochet.blue.reserve",
)
POT = claim(
    "every_pot_is_fed_and_taken",
    "RED adds a chip to the POT, and doubles may take all of it, or must if there is no move.",
    "ricochet.pot.doubles",
    "ricochet.pot.empty",
    "ricochet.pot.take",
    "ricochet.pot.in-purple",
    "ricochet.pot.forced",
    "ricochet.red.pot",
)
SWEEPS = claim(
    "every_match_winner_sweeps_the_board",
    "The winner takes the chips in play, and with a fifth GREEN those that `last-sweep` says.",
    "ricochet.orange.lost",
    "ricochet.match.spoils",
    "ricochet.match.in-play",
    "ricochet.match.pot",
    "ricochet.end.five-greens",
    "ricochet.end.spoils",
    "ricochet.end.in-play",
)
STAKES = claim(
    "every_new_match_is_staked",
    "A dead match is void. After it, or a won one, the open lanes are staked and a seat starts.",
    "ricochet.match.closed",
    "ricochet.match.refill",
    "ricochet.match.void",
    "ricochet.match.starter",
)
FINAL_COUNTS = claim(
    "every_final_count_finds_the_winners",
    "The most chips in reserve and on START win, and equal counts share the win.",
    "ricochet.end.start-chips",
    "ricochet.end.most-chips",
    "ricochet.end.shared",
)

#: Every number of chips on START, chips in play and GREENs that a live section can have.
_COUNTS = [n for n in product(range(LANES + 1), repeat=3) if sum(n) <= LANES and n[2] < LANES]
#: Final counts this far from an equal share give every order of four players.
_SPREAD = 3


@cache
def _landings(setup: Setup, colours: str) -> list[Play]:
    """Find a play for each step from a square to one of these colours, alone or before another."""
    lane, found = setup.lane, dict[tuple[int, int, int], Play]()
    for others, origin, roll in product([(), (0,)], squares(lane, "SWBP"), ROLLS):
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
    seats = {mover: (chips, greens, None)} | others
    blue = [set(standing(setup.lane, held, "B")) for held, *_ in seats.values()]
    apart = setup.blue_capture == "same-square"
    clash = any(one & other if apart else one and other for one, other in combinations(blue, 2))
    if not clash and (table := board(setup, mover, seats, pot, roll)):
        yield partial(_play, table, action)


def _play(table: State, action: Action, checker: Checker) -> None:
    if (after := checker.play(table, action)).is_over:
        expect("the game winner", after.finisher, table.turn, "ricochet.end.five-greens")
        checker.examine(after)


def roll_offs(work: Work) -> Check:
    """Follow every roll from the opening, until somebody starts."""
    setups = work.setups()
    scope = "all 21 rolls after every list of totals, for every group of seats that can roll off"
    cases = (partial(explore, ricochet.start(setup), _rolling_off) for setup in setups)
    return Check(ROLL_OFF, setups, scope, cases)


def _rolling_off(table: State) -> object:
    return isinstance(table.phase, RollingOff) and table.phase


def captures(work: Work) -> Check:
    """Land on every square, against all that a rival can have there or in BLUE."""
    setups = work.setups(vary=["blue-capture"])
    scope = (
        "every mover against every rival: each way to have up to five chips in BLUE, with a "
        "landing on each BLUE square; a chip on each square, with a landing on each square; and "
        "every step into BLUE, with one rival or several there"
    )
    return Check(CAPTURES, setups, scope, chain(*map(_captures, setups)))


def _captures(setup: Setup) -> Iterator[Case]:
    lane, apart = setup.lane, setup.blue_capture == "same-square"
    # Of the plays that end on a square, keep one from outside BLUE if there is any.
    plays = sorted(_landings(setup, "SWBRPO"), key=lambda each: not standing(lane, each[0], "B"))
    onto = {landing(lane, *steps(each[2])[0]): each for each in plays}
    into_blue = [each for square, each in onto.items() if lane[square] == "B"]
    blue, layouts = squares(lane, "B"), positions(lane, colours="B")
    trials = chain(
        product(positions(lane, 1), onto.values()),
        product([(0, square) for square in blue], _landings(setup, "B")),
        product(layouts, into_blue),
    )
    for held, play in trials:
        # Under `same-square`, several rivals can be in BLUE at once, each on other squares.
        free = [square for square in blue if apart and square not in (*held, *play[0])]
        for mover, rival in permutations(range(setup.players), 2):
            rest = enumerate(set(range(setup.players)) - {mover, rival})
            seats: dict[int, Seat] = {seat: ((0, *free[at : at + 1]), 0, None) for at, seat in rest}
            yield from _case(setup, mover, play, 0, seats | {rival: (held, 0, None)})


def pots(work: Work) -> Check:
    """Offer every POT to every seat."""
    setups, usual = work.setups(vary=["pot-in-purple", "passing"]), work.setups()
    scope = (
        "a POT of every size at every seat: a landing on RED, and every play of a double with no "
        "chip or with one on each colour, the doubles and the squares taken in turn; and a POT "
        "of 0 to 2 with all 21 rolls. The other readings have only the latter"
    )
    cases = (case for each in setups for case in _pots(each, every_size=each in usual))
    return Check(POT, setups, scope, cases)


def _pots(setup: Setup, *, every_size: bool) -> Iterator[Case]:
    doubles = cycle([Roll(face, face) for face in range(1, 7)])
    colours = [cycle(found) for colour in "SWBPO" if (found := squares(setup.lane, colour))]
    onto_red = cycle(_landings(setup, "R") or [None])
    sizes = range(setup.chips * setup.players + 1 if every_size else 3)
    for pot, seat in product(sizes, range(setup.players)):
        after = (seat + 1) % setup.players
        for chips in [(), *((next(colour),) for colour in colours)]:
            rival: Seat = ((0,) * (pot + len(chips) < len(sizes) - 1), 0, None)
            for roll in ROLLS if pot < 3 else [next(doubles)]:
                if table := board(setup, seat, {seat: (chips, 0, None), after: rival}, pot, roll):
                    yield partial(every_action, table)
        if red := next(onto_red):
            yield from _case(setup, seat, red, 0, {}, pot)


def sweeps(work: Work) -> Check:
    """Win a match against every position, and every count at every seat."""
    setups = work.setups(vary=["match-pot", "last-sweep"])
    scope = (
        "every position of a rival's section, the seats taken in turn; every winner, with 0 to 4 "
        "GREENs, against every count of chips on START, in play and on GREEN at every other seat; "
        "and a POT of every size, at a first GREEN and a fifth"
    )
    cases = chain(*map(_counts_swept, setups), _positions_swept(work.setups()))
    limit, reason = 2 * moves.MOST_POSITIONS, moves.too_long(setups[0].lane, work)
    return Check(SWEEPS, setups, scope, cases if _wins(setups[0]) else (), limit, too_large=reason)


def _counts_swept(setup: Setup) -> Iterator[Case]:
    wins, out = cycle(_wins(setup)), cycle(squares(setup.lane, "WBPO") or [0])
    pairs = permutations(range(setup.players), 2)
    for (mover, rival), greens, (on_start, away, closed) in product(pairs, range(LANES), _COUNTS):
        held = (0,) * on_start + tuple(next(out) for _ in range(away))
        # Every other time, the rest of the table has something to lose too.
        rest = set(range(setup.players)) - {mover} if closed % 2 else set()
        spare = tuple(standing(setup.lane, held[-1:], "SWPO"))
        others: dict[int, Seat] = dict.fromkeys(rest, (spare, 1, None))
        yield from _case(setup, mover, next(wins), greens, others | {rival: (held, closed, None)})
    for pot, greens in product(range(setup.chips * setup.players), (0, LANES - 1)):
        yield from _case(setup, pot % setup.players, next(wins), greens, {}, pot)


def _positions_swept(setups: Sequence[Setup]) -> Iterator[Case]:
    seats = [(each, pair) for each in setups for pair in permutations(range(each.players), 2)]
    wins, greens = cycle(_wins(setups[0])), cycle([0, 1, 2, 3, 4, 0, 4])
    for held, (setup, (mover, rival)) in zip(positions(setups[0].lane), cycle(seats)):
        yield from _case(setup, mover, next(wins), next(greens), {rival: (held, 0, None)})


def stakes(work: Work) -> Check:
    """End a match in every way, with every section that there can be to stake."""
    setups, usual = work.setups(vary=["next-starter", "refill", "dead-match"]), work.setups()
    scope = (
        "every seat with every reserve and every count of GREENs and of chips on START or in "
        "ORANGE, after a won match and a void one, the last to play taken in turn; and every seat "
        "with no chip, a frozen one or a movable one, as each in turn passes, takes the POT or "
        "loses a last chip. The other readings have reserves of 0 to 6"
    )
    cases = chain(*map(_deaths, setups), *(_stakes(each, each in usual) for each in setups))
    return Check(STAKES, setups, scope, cases, limit=400_000)


def _stakes(setup: Setup, every_reserve: bool) -> Iterator[Case]:
    lane, seats = setup.lane, range(setup.players)
    wins, frozen = cycle(_wins(setup) or [None]), squares(lane, "O")[:1]
    reserves = range(setup.chips * setup.players + 1 if every_reserve else LANES + 2)
    counts = [(out, greens) for out, in_play, greens in _COUNTS if not in_play]
    for reserve, seat, (out, greens) in product(reserves, seats, counts):
        # The others are broke, so that the rest of the chips are in the POT.
        broke: dict[int, Seat] = dict.fromkeys(seats, ((), 0, 0))
        mover = (seat + reserve + out) % setup.players
        void = broke | {seat: (tuple(frozen * out), greens, reserve)}
        yield from _case(setup, mover, ((), Roll(1, 2), Pass()), 0, void)
        if win := next(wins):
            won = broke | {mover: (win[0], 0, 0)}
            won[seat] = (0,) * out + win[0] * (seat == mover), greens, reserve
            yield from _case(setup, mover, win, 0, won)


def _deaths(setup: Setup) -> Iterator[Case]:
    lane = setup.lane
    held: list[Squares] = [(), *((squares(lane, c)[-1],) for c in "SWBPO" if c in lane)]
    lost = [each for colour in "RO" for each in _landings(setup, colour)[:1]]
    plays: list[Play] = [((), Roll(1, 2), Pass()), ((), Roll(1, 1), TakePot()), *lost]
    for how, mover in product(plays, range(setup.players)):
        others = [seat for seat in range(setup.players) if seat != mover]
        for chips in product(held, repeat=len(others)):
            if sum(bool(standing(lane, each, "SWBP")) for each in chips) < 2:
                seats: dict[int, Seat] = {s: (chips[at], 0, None) for at, s in enumerate(others)}
                yield from _case(setup, mover, how, 0, seats, pot=1)
    # With every chip in the POT, the player who takes it has the only stake.
    for mover in range(setup.players):
        yield from _case(setup, mover, plays[1], 0, {}, setup.chips * setup.players)


def final_counts(work: Work) -> Check:
    """Fill a fifth GREEN, with the players level or ahead in every way."""
    setups = work.setups()
    scope = (
        f"every game winner, with every final count within {_SPREAD} chips of an equal share, "
        "which gives every order; and with every count for one rival. Each is tried with 0 to 5 "
        "of one rival's chips on START. No action is accepted afterwards"
    )
    return Check(FINAL_COUNTS, setups, scope, chain(*map(_final_counts, setups)))


def _final_counts(setup: Setup) -> Iterator[Case]:
    seats, total = range(setup.players), setup.chips * setup.players
    near = product(range(setup.chips - _SPREAD, setup.chips + _SPREAD + 1), repeat=setup.players)
    level = [counts for counts in near if sum(counts) == total]
    for win, mover in product(_wins(setup)[:1], seats):
        rivals = cycle([seat for seat in seats if seat != mover])
        far = ({rival: count} for count, rival in zip(range(total), rivals, strict=False))
        trials = [({s: n for s, n in enumerate(counts) if s != mover}) for counts in level]
        for counts, on_start in product([*trials, *far], range(LANES + 1)):
            rival = list(counts)[on_start % len(counts)]
            held: dict[int, Seat] = {s: ((), 0, counts.get(s, 0)) for s in seats if s != mover}
            held[rival] = (0,) * on_start, 0, counts[rival] - on_start
            if on_start <= counts[rival]:
                yield from _case(setup, mover, win, LANES - 1, held)


# The check that plays a lane's moves also maps them, for the ending.
_CHECKS = captures, final_counts, sweeps, stakes, pots, roll_offs, moves.every_move

PROOFS = Proofs(
    checks=lambda work: [check(work) for check in _CHECKS],
    conclude=ending.prove_ending,
    rests_on=(moves.MOVES.name, STAKES.name, POT.name),
    main=(moves.MOVES, ending.ENDING),
    opening=(
        "ricochet.setup.players",
        "ricochet.setup.lane",
        "ricochet.setup.start",
        "ricochet.setup.first",
    ),
    conserved={
        claims.chips_total_twenty_a_player: ("ricochet.setup.chips", "ricochet.setup.lanes")
    },
    final=claims.the_most_chips_win_the_game,
)
