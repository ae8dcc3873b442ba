"""What came of checking one property."""

from typing import Literal

from attrs import evolve, field, frozen

from dicespec.engine.assertions import Broken
from dicespec.formats import Record

Verdict = Literal["held", "proved", "finding", "refuted", "undecided"]


@frozen(kw_only=True)
class Result:
    """The verdict on one property, with exactly what it rests on.

    ``claim`` is a sentence, ``scope`` says what the ``cases`` covered, and ``reason`` explains a
    verdict in plain words. ``clauses`` are those that the property checked or, once it is
    refuted, those that were broken, likeliest first.

    A ``reasoned`` verdict rests on a written argument as well as on the cases. The verdict
    ``finding`` says that the claim is false but breaks no clause, for the rules provide for that.
    """

    name: str
    claim: str
    scope: str
    method: Literal["sampled", "exhaustive"]
    verdict: Verdict = field()
    cases: int
    clauses: tuple[str, ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()
    counterexample: Record | None = None
    reasoned: bool = False

    @verdict.validator
    def _fits_the_method(self, _field: object, verdict: Verdict) -> None:
        own = {"sampled": ["held", "finding"], "exhaustive": ["proved", "finding"]}[self.method]
        if verdict not in {*own, "refuted", "undecided"}:
            raise ValueError(f"the {self.method} method cannot give the verdict {verdict!r}")

    @property
    def ok(self) -> bool:
        """Whether the property held, was proved or is a finding. Undecided is not ok."""
        return self.verdict in {"held", "proved", "finding"}

    @property
    def finding(self) -> bool:
        """Whether the verdict is ``finding``."""
        return self.verdict == "finding"


def refuted(result: Result, broken: Broken, record: Record | None) -> Result:
    """Give a claim the verdict of a failure, with the record that shows it."""
    reason = f"{broken.reason[:1].upper()}{broken.reason[1:]}."
    return evolve(
        result, verdict="refuted", clauses=broken.clauses[:3], reason=reason, counterexample=record
    )
