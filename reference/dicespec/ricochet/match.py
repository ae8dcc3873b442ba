"""Matches: how one ends and the next begins, and who wins the game."""

from dicespec.core.game import Events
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
    """The mover takes the chips in play (:clause:`ricochet.match.spoils`).

    The POT is not among them (:clause:`ricochet.match.pot`). The next seat starts the next
    match (:clause:`ricochet.match.starter`), unless that was the last.
    """
    setup, winner, pot = state.setup, state.turn, state.pot
    greens = state.sections[winner].greens
    events += (event.MatchWon(winner, greens),)
    sections, spoils = swept(state.sections)
    if greens == LANES:
        return end_game(state, sections, spoils, events)
    events += (event.SpoilsTaken(winner, spoils),)
    if pot and setup.match_pot == "to-winner":
        spoils, pot, events = spoils + pot, 0, (*events, event.PotWon(winner, pot))
    starter = winner if setup.next_starter == "winner" else next_seat(state)
    sections = paid(sections, winner, spoils)
    return start_match(changed(state, turn=starter, sections=sections, pot=pot), events)


def is_dead(state: State) -> bool:
    """Whether nobody has a movable chip."""
    for section in state.sections:  # noqa: SIM110 (every turn asks, and any() is slower)
        if colours.movable(state.setup.lane, section.chips):
            return False
    return True


def void_match(state: State, events: Events) -> Update:
    """Nobody wins a dead match; its frozen chips go to the POT (:clause:`ricochet.match.void`)."""
    sections, frozen = swept(state.sections)
    fresh = changed(state, turn=next_seat(state), sections=sections, pot=state.pot + frozen)
    return start_match(fresh, (*events, event.MatchVoided(frozen)))


def next_seat(state: State) -> int:
    """Return the seat after the one that has just played."""
    return (state.turn + 1) % state.setup.players


def start_match(state: State, events: Events) -> Update:
    """Stake each empty lane while the reserve lasts (:clause:`ricochet.match.refill`).

    A lane whose GREEN is filled stays closed (:clause:`ricochet.match.closed`).
    """
    sections = list(state.sections)
    for seat, old in enumerate(state.sections):
        stake = min(LANES - old.greens - len(old.chips), old.reserve)
        if stake and state.setup.refill == "each-match":
            sections[seat] = Section(old.chips + (0,) * stake, old.greens, old.reserve - stake)
            events += (event.Staked(seat, stake),)
    staked = changed(state, phase=ROLLING, sections=tuple(sections))
    return staked, (*events, event.MatchBegan(state.turn))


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
    spoils = from_lanes + state.pot - pot
    if sweep == "keeps-greens":
        sections = tuple(Section(old.chips, 0, old.reserve + old.greens) for old in sections)
    spoils += sum(section.greens for section in sections)
    sections = paid(tuple(Section(old.chips, 0, old.reserve) for old in sections), finisher, spoils)
    leaders = richest(sections)
    won = event.WinShared if len(leaders) > 1 else event.GameWon
    result = won(leaders, holding(sections[leaders[0]]))
    events += (event.Finished(finisher), event.BoardSwept(finisher, spoils, sweep), result)
    return changed(state, phase=Over(finisher, leaders), sections=sections, pot=pot), events
