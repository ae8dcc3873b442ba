"""Play one game under every check, and keep the books of what held and what broke."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from attrs import define, field

from dicespec.core.game import Action, State
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.verification import fairness, laws
from dicespec.verification.blame import crash
from dicespec.verification.claims import Broken, Invariant, Transition
from dicespec.verification.rulebooks import rulebook_at
from dicespec.verification.styles import Style

AnyInvariant = Invariant[...]


class Failure(NamedTuple):
    """What broke, after these actions from a table or in a record."""

    broken: Broken
    start: State | Record | None
    actions: Sequence[Action] = ()

    @property
    def complexity(self) -> tuple[int, int, int]:
        """The fewer clauses a failure involves, the better it points at its cause."""
        setup = self.start.setup if isinstance(self.start, State) else self.start
        return len(self.broken.clauses), len(setup.variants) if setup else 0, len(self.actions)


@define
class Account:
    """What one property has come to. ``first`` counts the games in which it broke first."""

    cases: int = 0
    exercised: Counter[str] = field(factory=Counter)
    failure: Failure | None = None
    first: int = 0


@define
class Ledger:
    """The accounts of a run. With ``only``, no other property is checked."""

    depth: int = 1
    only: AnyInvariant | None = None
    accounts: defaultdict[AnyInvariant, Account] = field(factory=lambda: defaultdict(Account))
    _visits: Counter[object] = field(factory=Counter)

    def check(self, invariant: AnyInvariant, *arguments: Any, clause: str) -> Broken | None:
        """Check one case. A crash that no rule owns is laid at the door of ``clause``."""
        if self.only not in {None, invariant}:
            return None
        try:
            exercised = invariant(*arguments)
        except Broken as broken:
            return broken
        except Exception as error:
            return crash(error, clause)
        if exercised:
            self.accounts[invariant].cases += 1
            self.accounts[invariant].exercised.update(exercised)
        return None

    def fail(self, invariant: AnyInvariant, failure: Failure, *, first: bool = True) -> None:
        """Enter a failure, and keep the plainest of each property."""
        account = self.accounts[invariant]
        account.cases += 1
        account.first += first
        account.exercised.update(failure.broken.clauses[:1])
        if account.failure is None or failure.complexity < account.failure.complexity:
            account.failure = failure

    def is_due(self, key: object, *, every: int = 0) -> bool:
        """Ration a costly check: to its first visits, or to one visit in ``every``."""
        self._visits[key] += 1
        visits = self._visits[key]
        return bool(self.only) or (visits % every == 1 if every else visits == 1)


class Trial:
    """One game. It stops at the first failure, for the table cannot be trusted after that."""

    def __init__(self, ledger: Ledger, start: State) -> None:
        self.state, self.failed = start, False
        self._ledger, self._start = ledger, start
        self._game, self._book = game_of(start.setup), rulebook_at(start)
        self._actions: list[Action] = []

    def run(self, style: Style, rng: Random, most: int, every: int) -> None:
        """Play so many actions at most, and stop to examine one table in ``every``."""
        for count in range(most):
            if count % every == 0 or self.state.is_over:
                self.examine()
            if not self.pick(style, rng):
                return

    def pick(self, style: Style, rng: Random) -> bool:
        """Play the action that a style picks, and say whether the game can go on."""
        if self.failed or self.state.is_over:
            return False
        try:
            action = style(self._game, self.state, rng)
        except Exception as error:
            self.examine()
            if not self.failed:
                self._fail(fairness.a_live_game_has_something_to_do, crash(error, self._clause))
            return False
        return self.play(action)

    def play(self, action: Action) -> bool:
        """Check an action, legal or not, and say whether the game has moved on by it."""
        after = None if self.failed else self._try(action)
        if after is None or self.failed:
            return False
        self.skip_to(after, action)
        return True

    def skip_to(self, after: State, action: Action) -> None:
        """Move on by an action that needs no checking."""
        self.state = after
        self._actions.append(action)

    def examine(self) -> None:
        """Check what the game offers at this table, and try everything that a player might."""
        game, state, ledger = self._game, self.state, self._ledger
        if self.failed:
            return
        self._check(laws.the_listed_actions_are_the_legal_ones, game, state)
        self._check(fairness.a_live_game_has_something_to_do, game, state)
        if state.expects in {"deal", "roll"}:
            self._examine_chance()
        for action in self._book.probes(state):
            if not self.failed:
                self._try(action)
        if not self.failed and ledger.is_due(("saving", type(state.phase)), every=12):
            self._check(laws.any_table_can_be_saved_and_loaded, state)
            if ledger.is_due(("spoiling", type(state.phase)), every=6):
                self._check(laws.impossible_tables_are_refused, state)

    def _examine_chance(self) -> None:
        game, state, ledger = self._game, self.state, self._ledger
        kind, odds = self._book.chance_keys(state)
        if ledger.is_due(("kind", type(state.phase), kind)):
            self._check(fairness.chance_outcomes_sum_to_one, game, state, 2_000 * ledger.depth)
            self._check(fairness.sample_follows_the_odds, game, state, 12_000 * ledger.depth)
        elif ledger.is_due(("odds", type(state.phase), odds)):
            self._check(fairness.chance_outcomes_sum_to_one, game, state, 60 * ledger.depth)

    def _try(self, action: Action) -> State | None:
        game, state = self._game, self.state
        self._check(laws.apply_accepts_exactly_the_legal_actions, game, state, action, by=action)
        try:
            step = Transition(state, action, *game.apply(state, action))
        except Exception:  # That was either a rightful refusal, or has just been entered.
            return None
        if self.failed:
            return None
        for invariant in self._book.invariants:
            self._check(invariant, step, by=action)
        if self._ledger.is_due((type(action), type(step.after.phase)), every=10):
            self._check(laws.apply_changes_nothing_it_is_given, game, state, action, by=action)
            self._check(laws.actions_and_events_read_as_text, game, state, action, by=action)
        return step.after

    @property
    def _clause(self) -> str:
        return self.state.phase.clause

    def _check(self, invariant: AnyInvariant, *arguments: Any, by: Action | None = None) -> None:
        if broken := self._ledger.check(invariant, *arguments, clause=self._clause):
            self._fail(invariant, broken, *filter(None, [by]))

    def _fail(self, invariant: AnyInvariant, broken: Broken, *last: Action) -> None:
        failure = Failure(broken, self._start, (*self._actions, *last))
        self._ledger.fail(invariant, failure, first=not self.failed)
        self.failed = True
