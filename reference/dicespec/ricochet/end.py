"""The end of the game: the game winner, and the ultimate winner."""

from dicespec.ricochet.events import BoardSwept, Finished, GameWon, WinShared
from dicespec.ricochet.speed import changed
from dicespec.ricochet.state import Events, Over, Section, Sections, State, Update, paid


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
    lanes, and now those on GREEN and in the POT too (:clause:`ricochet.end.in-play`).
    """
    finisher = state.turn
    spoils = from_lanes + sum(section.greens for section in sections) + state.pot
    sections = paid(tuple(Section(old.chips, 0, old.reserve) for old in sections), finisher, spoils)
    leaders = richest(sections)
    result = (WinShared if len(leaders) > 1 else GameWon)(leaders, holding(sections[leaders[0]]))
    events += (Finished(finisher), BoardSwept(finisher, spoils), result)
    return changed(state, phase=Over(finisher, leaders), sections=sections, pot=0), events
