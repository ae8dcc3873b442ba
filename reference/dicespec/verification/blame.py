"""Find the clauses of the rule in which a crash happened."""

from traceback import walk_tb

from dicespec.verification.citations import cited_in
from dicespec.verification.claims import Broken

_RULES = ("dicespec.las_vegas.", "dicespec.ricochet.")


def crash(error: Exception, *otherwise: str) -> Broken:
    """Blame the innermost rule whose docstring cites a clause, and then these clauses."""
    cited: list[str] = []
    place = ""
    for frame, _ in walk_tb(error.__traceback__):
        code, module = frame.f_code, frame.f_globals.get("__name__", "")
        if module.startswith(_RULES):
            place = f" in {module}.{code.co_qualname}"
            docstring = str(code.co_consts[0]) if code.co_consts else ""
            cited = [clause for _, clause in cited_in(docstring)] or cited
    clauses = tuple(dict.fromkeys([*cited[:2], *otherwise[:1], *cited, *otherwise]))
    return Broken(clauses, f"{type(error).__name__}{place}: {error}")
