"""Matches: how one ends and the next begins, and who wins the game."""

from collections.abc import Mapping

from dicespec.core.checks import whole, wrong_type
from dicespec.core.game import Events
from dicespec.core.house import a_seat, point
from dicespec.ricochet import colours
from dicespec.ricochet import events as event
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import ROLLING, Over, Section, Sections, State, Update, changed, paid


def swept(sections: Sections) -> tuple[Sections, int]:
    """Lift and count every chip between START and GREEN (:clause:`ricochet.match.in-play`).

    That is the end of a chip frozen in ORANGE (:clause:`ricochet.orange.lost`).
    """
    cleared = [Section((0,) * old.chips.count(0), old.greens, old.reserve) for old in sections]
    return tuple(cleared), sum(square != 0 for old in sections for square in old.chips)


def win_match(state: State, events: Events) -> Update:
    """Filling a GREEN clears the lanes, and another match begins unless that was the last.

    The POT is no part of the spoils (:clause:`ricochet.match.pot`).
    """
    winner, greens = state.turn, state.sections[state.turn].greens
    events += (event.MatchWon(winner, greens),)
    sections, in_play = swept(state.sections)
    if greens == LANES:
        return end_game(state, sections, in_play, events)
    shares = spoils(changed(state, sections=sections), in_play)
    for seat, chips in shares.items():
        sections, events = paid(sections, seat, chips), (*events, event.SpoilsTaken(seat, chips))
    pot = state.pot + max(0, in_play - sum(shares.values()))
    if pot and state.setup.match_pot == "to-winner":
        sections, events = paid(sections, winner, pot), (*events, event.PotWon(winner, pot))
        pot = 0
    state = changed(state, sections=sections, pot=pot)
    return start_match(state, next_starter(state), events)


def _some_shares(state: State, answer: object) -> dict[int, int]:
    if not isinstance(answer, Mapping):
        raise wrong_type(answer, "the spoils", "a table of seats and chips")
    return {a_seat(state, seat): whole(n, "a share of chips", 0, 400) for seat, n in answer.items()}


@point(_some_shares)
def spoils(state: State, chips: int) -> dict[int, int]:
    """The match winner takes all the chips in play (:clause:`ricochet.match.spoils`)."""
    return {state.turn: chips}


@point(a_seat)
def next_starter(state: State) -> int:
    """The seat after the winner starts the next match (:clause:`ricochet.match.starter`)."""
    return state.turn if state.setup.next_starter == "winner" else seat_after(state)


def is_dead(state: State) -> bool:
    """Whether nobody has a movable chip."""
    for section in state.sections:  # noqa: SIM110 (every turn asks, and any() is slower)
        if colours.movable(state.setup.lane, section.chips):
            return False
    return True


def void_match(state: State, events: Events) -> Update:
    """Nobody wins a dead match; its frozen chips go to the POT (:clause:`ricochet.match.void`)."""
    sections, frozen = swept(state.sections)
    state = changed(state, sections=sections, pot=state.pot + frozen)
    return start_match(state, starter_after_void(state), (*events, event.MatchVoided(frozen)))


def seat_after(state: State) -> int:
    """Return the seat after the one that has just played."""
    return (state.turn + 1) % state.setup.players


starter_after_void = point(a_seat, "next_starter")(seat_after)


def start_match(state: State, starter: int, events: Events) -> Update:
    """Stake each empty lane while the reserve lasts (:clause:`ricochet.match.refill`).

    A lane whose GREEN is filled stays closed (:clause:`ricochet.match.closed`).
    """
    sections = list(state.sections)
    for seat, old in enumerate(state.sections):
        stake = min(LANES - old.greens - len(old.chips), old.reserve)
        if stake and state.setup.refill == "each-match":
            sections[seat] = Section(old.chips + (0,) * stake, old.greens, old.reserve - stake)
            events += (event.Staked(seat, stake),)
    staked = changed(state, turn=starter, phase=ROLLING, sections=tuple(sections))
    return staked, (*events, event.MatchBegan(starter))


def holding(section: Section) -> int:
    """Chips left on START count for their owner (:clause:`ricochet.end.start-chips`)."""
    return section.reserve + len(section.chips)


def richest(sections: Sections) -> tuple[int, ...]:
    """The most chips win (:clause:`ricochet.end.most-chips`).

    Players who are level share the win (:clause:`ricochet.end.shared`).
    """
    most = max(map(holding, sections))
    return tuple(seat for seat, section in enumerate(sections) if holding(section) == most)


def end_game(state: State, sections: Sections, from_lanes: int, events: Events) -> Update:
    """The mover's fifth GREEN ends the game (:clause:`ricochet.end.five-greens`).

    That player takes the chips in play (:clause:`ricochet.end.spoils`): those swept from the
    lanes, and now those on GREEN and in the POT too (:clause:`ricochet.end.in-play`), unless
    a switch spares them.
    """
    finisher, sweep = state.turn, state.setup.last_sweep
    pot = state.pot if sweep == "no-pot" else 0
    taken = from_lanes + state.pot - pot
    if sweep == "keeps-greens":
        sections = tuple(Section(old.chips, 0, old.reserve + old.greens) for old in sections)
    taken += sum(section.greens for section in sections)
    sections = paid(tuple(Section(old.chips, 0, old.reserve) for old in sections), finisher, taken)
    leaders = richest(sections)
    won = event.WinShared if len(leaders) > 1 else event.GameWon
    result = won(leaders, holding(sections[leaders[0]]))
    events += (event.Finished(finisher), event.BoardSwept(finisher, taken, sweep), result)
    return changed(state, phase=Over(finisher, leaders), sections=sections, pot=pot), events
