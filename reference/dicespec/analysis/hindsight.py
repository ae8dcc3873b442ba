"""The review of a played game: what each choice cost, and what luck gave."""

from collections.abc import Sequence
from math import hypot
from typing import Any

from attrs import asdict, frozen

from dicespec.analysis.advice import as_text, check_options
from dicespec.analysis.findings import Figure, Findings, best_for
from dicespec.analysis.study import QUICK, Progress, Study
from dicespec.core.checks import listed
from dicespec.core.game import Action, State
from dicespec.engine.kit import shares
from dicespec.games import game_at

# A game has many choices, and one in forty would seem an error by its 95% margin alone. So a second
# look, larger and with other dice, must find a loss of so many margins: three standard errors.
_LARGER, _SURE = 3, 1.5


@frozen(kw_only=True)
class ReviewedChoice:
    """A choice that had an alternative, which was the ``number``-th action of the game.

    ``loss`` is the chance of winning that it gave up, against the ``best``, give or take the
    ``margin``. A choice that is not clearly worse than another is itself the best, and loses 0.
    ``before`` and ``after`` hold each seat's chance.
    """

    number: int
    seat: int
    action: Action
    best: Action
    loss: float
    margin: float
    before: tuple[float, ...]
    after: tuple[float, ...]


@frozen
class ReviewedSeat:
    """How a seat's chance went from ``start`` to ``end``: by ``luck``, and by everyone's ``play``.

    Play counts for as much as it differed from what was assumed. ``loss`` adds up the seat's own
    errors, which are measured against the best choice.
    """

    start: float
    luck: Figure
    play: float
    end: float
    loss: float


@frozen
class Review:
    """The result of ``review``. ``how`` says whose play it assumes."""

    how: str
    seats: tuple[ReviewedSeat, ...]
    choices: tuple[ReviewedChoice, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        return asdict(self, value_serializer=as_text)


def review(
    start: State,
    actions: Sequence[Action],
    *,
    seed: int = 0,
    work: int = QUICK,
    progress: Progress | None = None,
) -> Review:
    """Go through a game, finished or not, and weigh every choice that had an alternative.

    Each gets the ``work`` that ``odds`` would, and ``progress`` is called with how many have
    been weighed and how many will be. An illegal action raises ``RuleViolation``.
    """
    game, tables, played = game_at(start), [start], listed(actions, "the actions")
    seed, work, progress = check_options(seed, work, progress)
    for action in played:
        tables.append(game.apply(tables[-1], action)[0])
    unforced = [n for n, table in enumerate(tables[:-1]) if len(game.legal_actions(table)) > 1]

    choices, changes = [], []
    for done, index in enumerate(unforced):
        progress(done, len(unforced))
        study, found, usual = _look(tables[index], work, seed)
        chosen = study.leads_to[played[index]]
        best, loss, margin = _judged(study, found, played[index], seed)
        choice = ReviewedChoice(
            number=index + 1,
            seat=tables[index].turn,
            action=played[index],
            best=best,
            loss=loss,
            margin=margin,
            before=tuple(figure.value for figure in found.figures(usual)),
            after=tuple(figure.value for figure in found.figures(chosen)),
        )
        choices.append(choice)
        changes.append([found.gap(chosen, usual, seat) for seat in range(start.setup.players)])

    seats, ends = [], (_chances(table, work, seed) for table in (start, tables[-1]))
    for seat, (first, last) in enumerate(zip(*ends, strict=True)):
        # Between choices, only rolls and deals change a chance. So luck is all that play is not.
        play = sum(change[seat][0] for change in changes)
        luck = last.value - first.value - play
        margin = hypot(first.margin, last.margin, *(change[seat][1] for change in changes))
        luck_figure = Figure(luck, (luck - margin, luck + margin) if margin and played else None)
        loss = sum(choice.loss for choice in choices if choice.seat == seat)
        seats.append(ReviewedSeat(first.value, luck_figure, play, last.value, loss))
    progress(len(unforced), len(unforced))
    how = f"best play in endings that can be searched, and before them {Study(start).how}"
    return Review(how, tuple(seats), tuple(choices))


def _look(state: State, work: int, seed: int) -> tuple[Study, Findings, int]:
    """Study a table, and say which of its starts is assumed: the best, if that is known."""
    study = Study(state, choices := game_at(state).legal_actions(state))
    found = study.findings(work, seed)
    if choices and found.playouts:
        return study, found, study.leads_to[study.assumed(state, choices)]
    return study, found, best_for(state.turn, found.means)


def _chances(state: State, work: int, seed: int) -> list[Figure]:
    if state.is_over:
        return list(map(Figure, shares(state)))
    _, found, usual = _look(state, work, seed)
    return found.figures(usual)


def _judged(
    study: Study, found: Findings, action: Action, seed: int
) -> tuple[Action, float, float]:
    """Return a clearly better choice, the loss and its margin; or else the action, 0 and 0."""
    state = study.root.state
    first = best_for(state.turn, found.means)
    best = next(choice for choice, start in study.leads_to.items() if start == first)
    loss, margin = found.gap(first, study.leads_to[action], state.turn)
    if found.playouts and loss > margin / 2:
        again = Study(state, (best, action)).estimate(_LARGER * found.playouts, seed + 1)
        loss, margin = again.gap(0, 1, state.turn)
    return (best, min(loss, 1.0), margin) if loss > _SURE * margin else (action, 0.0, 0.0)
