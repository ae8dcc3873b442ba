"""How a match ends and the next begins: every sweep, every stake and every final count."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, cycle, product
from math import comb

from dicespec.engine.assertions import expect
from dicespec.engine.parts.proofs import Case, Check, Checker, Work, claim, play, scoped
from dicespec.kits.ricochet.oracle.moves import standing
from dicespec.kits.ricochet.proofs.boards import (
    Play,
    Seat,
    board,
    landings,
    pairs,
    positions,
    squares,
)
from dicespec.kits.ricochet.proofs.moves import MOST_POSITIONS
from dicespec.ricochet import Action, Pass, Roll, Setup, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Squares

SWEEPS = claim(
    "every_match_winner_sweeps_the_board",
    "The winner takes the chips in play, and with a fifth GREEN the GREENs and the POT too.",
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


def _case(  # noqa: PLR0913, PLR0917
    setup: Setup, mover: int, how: Play, greens: int, others: dict[int, Seat], pot: int = 0
) -> Iterator[Case]:
    """Yield a play with these other sections, if the chips and BLUE allow such a board."""
    chips, roll, action = how
    seats = {mover: (chips, greens, None)} | others
    in_blue = [seat for seat, (held, *_) in seats.items() if standing(setup.lane, held, "B")]
    if len(in_blue) < 2 and (table := board(setup, mover, seats, pot, roll)):
        yield partial(play, table, action)


def _wins(lane: str) -> list[Play]:
    """List the winning plays with the fewest chips, from outside BLUE if there are any."""
    plays = landings(lane, "G")
    cost = [(len(chips), bool(standing(lane, chips, "B"))) for chips, *_ in plays]
    return [each for each, own in zip(plays, cost, strict=True) if own == min(cost)]


def sweeps(work: Work) -> Check:
    """Win a match against every position, and every count at every seat."""
    setups, lane = work.setups(vary=["match-pot"]), work.setups()[0].lane
    result = scoped(
        SWEEPS,
        setups,
        "every position of a rival's section, the seats taken in turn; every winner, with 0 to 4 "
        "GREENs, against every count of chips on START, in play and on GREEN at every other seat; "
        "and a POT of every size, at a first GREEN and a fifth",
    )
    if (size := comb(len(squares(lane, "SWBPO")) + LANES, LANES)) > work.limit(MOST_POSITIONS):
        result = work.too_large(result, f"This lane has {size:,} positions", MOST_POSITIONS)
    cases = chain(*map(_counts_swept, setups), _positions_swept(work.setups()))
    return Check(result, cases if _wins(lane) else (), limit=2 * MOST_POSITIONS)


def _counts_swept(setup: Setup) -> Iterator[Case]:
    wins, out = cycle(_wins(setup.lane)), cycle(squares(setup.lane, "WBPO") or [0])
    for (mover, rival), greens, counts in product(pairs(setup), range(LANES), _COUNTS):
        on_start, in_play, closed = counts
        held = (0,) * on_start + tuple(next(out) for _ in range(in_play))
        # Every other time, the rest of the table has something to lose too.
        rest = set(range(setup.players)) - {mover} if closed % 2 else set()
        spare = tuple(standing(setup.lane, held[-1:], "SWPO"))
        others: dict[int, Seat] = dict.fromkeys(rest, (spare, 1, None))
        yield from _case(setup, mover, next(wins), greens, others | {rival: (held, closed, None)})
    for pot, greens in product(range(setup.chips * setup.players), (0, LANES - 1)):
        yield from _case(setup, pot % setup.players, next(wins), greens, {}, pot)


def _positions_swept(setups: Sequence[Setup]) -> Iterator[Case]:
    seats = cycle([(setup, *pair) for setup in setups for pair in pairs(setup)])
    wins, greens = cycle(_wins(setups[0].lane)), cycle([0, 1, 2, 3, 4, 0, 4])
    for held, (setup, mover, rival) in zip(positions(setups[0].lane), seats, strict=False):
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
    return Check(scoped(STAKES, setups, scope), cases, limit=400_000)


def _stakes(setup: Setup, every_reserve: bool) -> Iterator[Case]:
    lane, seats = setup.lane, range(setup.players)
    wins, frozen = cycle(_wins(lane) or [None]), squares(lane, "O")[:1]
    reserves = range(setup.chips * setup.players + 1 if every_reserve else LANES + 2)
    for reserve, seat, (out, idle, greens) in product(reserves, seats, _COUNTS):
        if idle:
            continue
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
    lost = [each for colour in "RO" for each in landings(lane, colour)[:1]]
    plays: list[Play] = [((), Roll(1, 2), Pass()), ((), Roll(1, 1), TakePot()), *lost]
    for how, mover in product(plays, range(setup.players)):
        others = [seat for seat in range(setup.players) if seat != mover]
        for chips in product(held, repeat=len(others)):
            if sum(bool(standing(lane, each, "SWBP")) for each in chips) < 2:
                seats: dict[int, Seat] = {
                    s: (c, 0, None) for s, c in zip(others, chips, strict=True)
                }
                yield from _case(setup, mover, how, 0, seats, pot=1)
    # With every chip in the POT, the player who takes it has the only stake.
    everything = setup.chips * setup.players
    for mover in range(setup.players):
        yield from _case(setup, mover, plays[1], 0, {}, everything)


def final_counts(work: Work) -> Check:
    """Fill a fifth GREEN, with the players level or ahead in every way."""
    setups = work.setups()
    scope = (
        f"every game winner, with every final count within {_SPREAD} chips of an equal share, "
        "which gives every order; and with every count for one rival. Each is tried with 0 to 5 "
        "of one rival's chips on START. No action is accepted afterwards"
    )
    cases = (case for setup in setups for case in _final_counts(setup))
    return Check(scoped(FINAL_COUNTS, setups, scope), cases)


def _final_counts(setup: Setup) -> Iterator[Case]:
    seats, total = range(setup.players), setup.chips * setup.players
    near = product(range(setup.chips - _SPREAD, setup.chips + _SPREAD + 1), repeat=setup.players)
    level = [counts for counts in near if sum(counts) == total]
    for (chips, roll, action), mover in product(_wins(setup.lane)[:1], seats):
        rivals = cycle([seat for seat in seats if seat != mover])
        far = ({rival: count} for count, rival in zip(range(total), rivals, strict=False))
        trials = [({s: n for s, n in enumerate(counts) if s != mover}) for counts in level]
        for counts, on_start in product([*trials, *far], range(LANES + 1)):
            rival = list(counts)[on_start % len(counts)]
            held: dict[int, Seat] = {s: ((), 0, counts.get(s, 0)) for s in seats}
            held[rival] = (0,) * on_start, 0, counts[rival] - on_start
            held[mover] = chips, LANES - 1, None
            if on_start <= counts[rival] and (table := board(setup, mover, held, 0, roll)):
                yield partial(_finish, table, action)


def _finish(table: State, action: Action, checker: Checker) -> None:
    after = checker.play(table, action)
    expect("the game winner", after.finisher, table.turn, "ricochet.end.five-greens")
    checker.examine(after)
