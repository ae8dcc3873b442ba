"""Run every sampled property, and report on each and on every clause."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory
from unittest.mock import patch

from attrs import evolve, frozen
from hypothesis.configuration import set_hypothesis_home_dir

from dicespec.core.wording import counted, joined
from dicespec.games import GAMES
from dicespec.verification import fairness, laws
from dicespec.verification.blame import crash
from dicespec.verification.counterexamples import shrunk
from dicespec.verification.coverage import Coverage, coverage
from dicespec.verification.results import Result
from dicespec.verification.sampling import TURN_CAP, Sampler
from dicespec.verification.scope import Scope
from dicespec.verification.trial import Account, AnyInvariant, Failure, Ledger

_DRAW_CONSTANT = "hypothesis.internal.conjecture.providers.HypothesisProvider._maybe_draw_constant"
#: Shrinking is thorough for the likeliest causes, and brief for what follows from them.
_ATTEMPTS = (200, 100, 40)
#: These would vouch for clauses too cheaply: each clause has an example, and the others are
#: about the library and only borrow the clause of the phase.
_UNCOUNTED = (
    laws.examples_replay_as_written,
    laws.apply_changes_nothing_it_is_given,
    laws.actions_and_events_read_as_text,
    laws.any_table_can_be_saved_and_loaded,
    fairness.a_live_game_has_something_to_do,
)


@frozen
class Report:
    """What a run found. The ``properties`` that failed come first, the likeliest cause leading."""

    seed: int
    played: str
    properties: tuple[Result, ...]
    clauses: tuple[Coverage, ...]

    @property
    def ok(self) -> bool:
        """Whether every property held or was proved."""
        return all(result.ok for result in self.properties)


def verify(
    scopes: list[Scope],
    seed: int,
    effort: float = 1,
    proofs: Sequence[Result] = (),
    on_progress: Callable[[int, int], object] = lambda _done, _total: None,
) -> Report:
    """Sample these scopes, with so many times the usual work, and report along with any proofs."""
    ledger = Ledger(depth=max(1, round(effort)))
    sampler = Sampler(ledger, seed, effort)
    batches = [(scope, batch) for scope in scopes for batch in sampler.batches(scope)]
    with _contained():
        for done, (scope, batch) in enumerate(batches):
            on_progress(done, len(batches))
            try:
                batch()
            except Exception as error:  # The rules are too broken even to read a directed case.
                broken = crash(error, f"{scope.game.BOOKS[0]}.setup.players")
                ledger.fail(laws.examples_replay_as_written, Failure(broken, None), first=False)

    played = _played(sampler.done)
    accounts = sorted(ledger.accounts.items(), key=_order)
    results = [
        _result(invariant, account, played, scopes, (*_ATTEMPTS[rank:], 10)[0])
        for rank, (invariant, account) in enumerate(accounts)
    ]
    checks = {
        invariant.name: account.exercised
        for invariant, account in accounts
        if invariant not in _UNCOUNTED
    }
    clauses = tuple(coverage(checks, [*results, *proofs], scopes))
    if scopes == [Scope(game) for game in GAMES.values()] and all(result.ok for result in results):
        results.append(_completeness(clauses, played))
    ordered = sorted([*results, *proofs], key=lambda result: result.ok)
    return Report(seed, played, tuple(ordered), clauses)


@contextmanager
def _contained() -> Iterator[None]:
    """Keep Hypothesis's caches out of the user's directory, and its draws down to the seed.

    It has no setting against mixing in numbers from the source of whatever modules are loaded,
    which would give a seed one meaning in a checkout and another in a wheel.
    """
    with TemporaryDirectory() as home, ExitStack() as patches:
        # Should Hypothesis move this private method, seeds still repeat within one install.
        with suppress(AttributeError, ImportError):
            patches.enter_context(patch(_DRAW_CONSTANT, lambda *_, **__: None))
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _order(entry: tuple[AnyInvariant, Account]) -> tuple[object, ...]:
    invariant, account = entry
    # Events only bear witness to a fault, so a property of the table is the better one to read.
    witness = account.failure is not None and invariant.name.startswith("events_")
    return account.failure is None, witness, -account.first, invariant.name


def _played(done: Mapping[str, int]) -> str:
    capped = f" ({done['capped']} stopped at {TURN_CAP:,} actions)" if done["capped"] else ""
    return joined(
        [
            counted(done["games"], "whole game") + capped,
            counted(done["positions"], "generated position"),
            counted(done["machines"], "state machine"),
            counted(done["cases"], "directed case"),
        ]
    )


def _result(
    invariant: AnyInvariant, account: Account, played: str, scopes: list[Scope], attempts: int
) -> Result:
    held = Result(
        name=invariant.name,
        claim=invariant.claim,
        scope=f"a sample from {played}",
        method="sampled",
        verdict="held",
        cases=account.cases,
        clauses=tuple(sorted(account.exercised)),
    )
    if account.failure is None:
        return held
    broken, record = shrunk(invariant, account.failure, scopes, attempts)
    reason = f"{broken.reason[:1].upper()}{broken.reason[1:]}."
    return evolve(
        held, verdict="refuted", clauses=broken.clauses[:3], reason=reason, counterexample=record
    )


def _completeness(clauses: Sequence[Coverage], played: str) -> Result:
    missed = tuple(clause.id for clause in clauses if not clause.exercised)
    return Result(
        name="every_clause_is_exercised",
        claim="A run that is not narrowed has something to check for every clause.",
        scope=f"the checks made in {played}",
        method="sampled",
        verdict="undecided" if missed else "held",
        cases=len(clauses),
        clauses=missed,
        reason=f"Nothing exercised {joined(missed)}." if missed else "",
    )
