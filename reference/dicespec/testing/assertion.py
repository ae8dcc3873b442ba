"""The one assertion."""

from typing import Any

from dicespec.conformance import Report, check
from dicespec.core.checks import wrong_type
from dicespec.core.errors import InputError
from dicespec.testing.adapter import Adapter


def assert_conforms(adapter: Adapter, **options: Any) -> Report:
    """Check an engine, and raise ``AssertionError`` with the whole report unless it passes.

    ``options`` are the keywords of ``dicespec.conformance.check``. The report of a pass is printed
    and returned, since it says what was not checked.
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
    if not report.ok:
        raise AssertionError(f"The engine does not pass.\n\n{report}")
    print(report)
    return report
