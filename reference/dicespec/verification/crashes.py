"""Attribute a crash to the clauses of the rule in which it happened."""

from traceback import walk_tb

from dicespec.engine.assertions import Broken, named
from dicespec.engine.step import Crash
from dicespec.engine.watchdog import in_the_rules
from dicespec.verification.citations import cited_in


def crash(error: BaseException, *otherwise: str) -> Broken:
    """Name the innermost rule whose docstring cites a clause, and then these clauses."""
    if isinstance(error, Broken):
        return error
    if isinstance(error, Crash) and error.__cause__:
        error = error.__cause__
    cited: list[str] = []
    place = ""
    for frame, _ in walk_tb(error.__traceback__):
        if in_the_rules(frame):
            code = frame.f_code
            place = f" in {frame.f_globals['__name__']}.{code.co_qualname}"
            docstring = str(code.co_consts[0]) if code.co_consts else ""
            cited = [clause for _, clause in cited_in(docstring)] or cited
    clauses = named([*cited[:2], *otherwise[:1], *cited, *otherwise])
    return Broken(clauses, f"{type(error).__name__}{place}: {error}")
