"""Test a Python engine against the rules, with a few lines of glue and one assertion."""

import re
import warnings
from typing import Any

from attrs import evolve

from dicespec.conformance import Failure, Report, check
from dicespec.core.checks import wrong_type
from dicespec.core.errors import InputError
from dicespec.testing.adapters import Adapter, LasVegasAdapter, RicochetAdapter

__all__ = ["LasVegasAdapter", "RicochetAdapter", "assert_conforms"]

#: Patterns of the protocol's words, and what the author of an adapter knows them as.
_WORDS = {
    r'the program says "refuses": false': "the adapter sets no 'refuses', or has play()",
    r'the program says "refuses": "choices"': "an adapter is never sent any",
    r"left out of some or all replies": "not in view()",
    r"unsupported$": "not in the adapter's 'offers' or 'seats'",
    r"(?<=he )program": "engine",
    r"(?<=he )table(?= is)": "view",
    r"'?\broll (\d[\w ]*)'?": r"roll([\1])",
    r"(?<=\w) (?=[\w ]*\]\))": ", ",  # Between the dice of such a call.
    r"'?\b(place|deal) (\d+)'?": r"\1(\2)",
}


def assert_conforms(adapter: Adapter, **options: Any) -> Report:
    """Check an engine, and raise ``AssertionError`` with the report unless it passes.

    ``options`` are the keywords of ``dicespec.conformance.check``. The report of a pass is printed
    and returned, and what it did not check is given as a warning, which pytest shows.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and the report.
    if not isinstance(adapter, Adapter):
        raise wrong_type(adapter, "the adapter", "an instance of an adapter, such as Glue()")
    adapter._slip = ""
    try:
        report = check(adapter, **{"game": adapter._game, **options})
    finally:
        adapter._close()
    if adapter._slip:
        raise InputError(adapter._slip)
    # No adapter takes 'payout' requests, and its games pay casinos all the same.
    notes = tuple(_reworded(note) for note in report.not_checked if "'payout'" not in note)
    failures, known = (tuple(map(_retold, some)) for some in (report.failures, report.known))
    told = evolve(report, failures=failures, known=known, not_checked=notes)
    if not report.ok:
        raise AssertionError(f"The engine does not pass.\n\n{told}")
    print(told)
    if notes:
        warnings.warn("\n  - ".join(["Not checked:", *notes]), stacklevel=2)
    return report


def _retold(failure: Failure) -> Failure:
    """Tell a failure by the calls that the adapter got."""
    request, actions = failure.request, failure.actions
    calls = [_reworded(action) for action in actions if not action.startswith("deal")]
    fields = failure.kind not in {"view", "legal"}  # Or else the message has the difference.
    return evolve(
        failure,
        message=_reworded(failure.message),
        request={key: request[key] for key in ("variants", "rulings", "first") if key in request},
        actions=(f"start({request['players']})", *calls) if request else (),
        expected=failure.expected if fields else {},
        got=failure.got if fields else {},
    )


def _reworded(text: str) -> str:
    for pattern, words in _WORDS.items():
        text = re.sub(pattern, words, text)
    return text
