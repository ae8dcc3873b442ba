"""Exhaustive checks of the rules, under any variants and switches."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from dicespec.core.checks import listed
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Game
from dicespec.engine.parts.proofs import OnProgress, Proofs, Work, claim
from dicespec.engine.results import Result
from dicespec.engine.watchdog import Stalled, watched
from dicespec.formats import make_setup
from dicespec.formats.setups import SEATS

__all__ = ["prove"]


def prove(  # noqa: PLR0913
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    *,
    on_progress: OnProgress | None = None,
    deep: bool = False,
) -> list[Result]:
    """Answer each claim about a game with proved, refuted or undecided.

    Without ``players``, the claims are about every number that can play. Work that is over a
    limit is undecided at once; ``deep`` raises the limits tenfold. ``on_progress`` is called with
    a result's name, the work done and the work in all.
    """
    setups = _setups(game, players, listed(variants, "the variants"), rulings)
    try:
        with watched():
            return Proofs.at(setups[0]).prove(setups, Work(on_progress, deep))
    except (Exception, Stalled) as error:  # The rules under test may be broken in any way.
        unfinished = claim("the_proofs_finish", "The rules answer every case that is put to them.")
        return [evolve(unfinished, scope="every proof", reason=f"The proofs stopped at {error!r}.")]


def _setups(
    game: Game | str,
    players: int | None,
    variants: tuple[str, ...],
    rulings: Mapping[str, Any] | None,
) -> list[Any]:
    if players is not None:
        return [make_setup(game, players, variants, rulings)]
    setups, refusals = [], {}
    for count in SEATS:
        try:
            setups.append(make_setup(game, count, variants, rulings))
        except RuleViolation as refusal:
            refusals[count] = refusal
    if not setups:
        raise refusals[2]
    return setups
