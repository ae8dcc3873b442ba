"""Test a Python engine against the rules, with a few lines of glue and one assertion."""

import warnings
from collections import Counter
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance import Failure, Report, check
from dicespec.conformance.report import selector, selects, told
from dicespec.core.checks import wrong_type
from dicespec.core.errors import InputError
from dicespec.engine.protocol import Message
from dicespec.testing.adapters import Adapter, LasVegasAdapter, RicochetAdapter

__all__ = ["LasVegasAdapter", "RicochetAdapter", "assert_conforms"]

_DECK = "vegas.setup.deck"


def assert_conforms(adapter: Adapter, **options: Any) -> Report:
    """Check an engine, and raise ``AssertionError`` with the report unless it passes.

    ``options`` are the keywords of ``dicespec.conformance.check``. The report of a pass is printed
    and returned, and what it did not check is given as a warning, which pytest shows.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and the report.
    if not isinstance(adapter, Adapter):
        raise wrong_type(adapter, "the adapter", "an instance of an adapter, such as Glue()")
    adapter._slip, adapter._deck_seen = "", None
    try:
        report = check(adapter, **{"game": adapter._game, **options})
    finally:
        adapter._close()
    if adapter._slip:
        raise InputError(adapter._slip)
    wanted = [*map(selector, options.get("clauses", ()))]
    if adapter._deck_seen and (not wanted or selects(wanted, _DECK)):
        report = _with_deck(report, *adapter._deck_seen)
    if not report.ok:
        raise AssertionError(f"The engine does not pass.\n\n{told(report, adapter=True)}")
    print(report)
    if report.not_checked:
        warnings.warn("\n  - ".join(["Not checked:", *report.not_checked]), stacklevel=2)
    return report


def _with_deck(report: Report, own: Counter[Any], request: Message) -> Report:
    """Judge the deck that the engine shuffled, which the protocol never shows the checker."""
    if own == (due := Counter[Any](request["bills"])):
        if not (report.checked or _DECK in report.unreached):  # A deck alone checks no game.
            return report
        unreached = tuple(name for name in report.unreached if name != _DECK)
        checked = (*report.checked, f"{las_vegas.NAME}: the bills of the engine's own deck")
        return evolve(report, checked=checked, unreached=unreached)
    excuses = [name for name in report.stale if selects([name], _DECK)]
    failure = Failure(
        game=las_vegas.NAME,
        kind="deal",
        message=f"The engine shuffles a wrong deck, of {own.total()} bills.",
        clauses=(_DECK,),
        request=request,
        actions=(),
        expected={"deck": {str(bill): due[bill] for bill in sorted(due, key=str)}},
        got={"deck": {str(bill): own[bill] for bill in sorted(own, key=str)}},
        events=(),
        switches=("deck=2018",) * (own == dict(las_vegas.Setup(2, deck=2018).deck)),
        record=None,
        times=1,
        stderr="",
        known=bool(excuses),
    )
    if not excuses:
        return evolve(report, failures=(failure, *report.failures))
    stale = tuple(name for name in report.stale if name not in excuses)
    return evolve(report, known=(failure, *report.known), stale=stale)
