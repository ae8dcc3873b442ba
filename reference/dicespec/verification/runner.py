"""Play one game under every property."""

from itertools import islice
from random import Random
from typing import Any

from dicespec.core.game import Action, State
from dicespec.engine.assertions import Broken, Invariant
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.properties import Properties
from dicespec.engine.step import Crash, Step
from dicespec.games import game_of
from dicespec.sampling.games import Policy, probes, walk
from dicespec.sampling.reducer import tried
from dicespec.verification import api_properties as api
from dicespec.verification import chance_properties as chance
from dicespec.verification.crashes import crash
from dicespec.verification.tally import Failure, Tally


class Runner:
    """One game. It stops at the first failure, for the table cannot be trusted after that."""

    def __init__(self, tally: Tally, start: State) -> None:
        self.state, self.failed = start, False
        self._tally, self._start = tally, start
        self._game = game_of(start.setup)
        self._invariants = Properties.at(start.setup).invariants()
        self._actions: list[Action] = []

    def run(self, policy: Policy, rng: Random, most: int, every: int) -> None:
        """Play so many actions at most, and stop to examine one table in ``every``."""
        self.examine()
        try:
            for count, step in enumerate(islice(walk(self.state, policy, rng), most), 1):
                if not self.play(step):
                    return
                if (count % every == 0 and count < most) or self.state.is_over:
                    self.examine()
        except Crash as error:
            self.play(tried(self.state, error.action))
        except Exception as error:  # The policy found nothing to do.
            self.examine()
            if not self.failed:
                broken = crash(error, self.state.phase.clause)
                self._fail(chance.a_live_game_has_something_to_do, broken)

    def play(self, step: Step[State]) -> bool:
        """Check a step, legal or not, and say whether the game has moved on by it."""
        self._check_step(step)
        if self.failed or step.refusal:
            return False
        self.skip(step)
        return True

    def skip(self, step: Step[State]) -> None:
        """Move on by a step that needs no checking."""
        self.state = step.after
        self._actions.append(step.action)

    def examine(self) -> None:
        """Check what the game offers at this table, and try everything that a player might."""
        game, state, tally, phase = self._game, self.state, self._tally, type(self.state.phase)
        if self.failed:
            return
        self._check(api.the_listed_actions_are_the_legal_ones, game, state)
        self._check(chance.a_live_game_has_something_to_do, game, state)
        if chance.is_chance(state):
            kind, odds = Oracle.at(state.setup).chance_keys(state)
            tally.chance.setdefault((phase, kind), state)
            if tally.is_due(("odds", phase, odds)):
                self._check(chance.chance_outcomes_sum_to_one, game, state, 60 * tally.depth)
        for action in probes(state):
            self._check_step(tried(state, action))
        if not self.failed and tally.is_due(("saving", phase), every=12):
            self._check(api.any_table_can_be_saved_and_loaded, state)
            if tally.is_due(("spoiling", phase), every=6):
                self._check(api.impossible_tables_are_refused, state)

    def examine_chance(self) -> None:
        """List the odds at this table in full, and hold many draws to them."""
        game, state, depth = self._game, self.state, self._tally.depth
        self._check(chance.chance_outcomes_sum_to_one, game, state, 2_000 * depth)
        self._check(chance.sample_follows_the_odds, game, state, 12_000 * depth)

    def _check_step(self, step: Step[State]) -> None:
        if self.failed:
            return
        given, action = (self._game, step.before, step.action), step.action
        self._check(api.apply_accepts_exactly_the_legal_actions, *given, by=action)
        if self.failed or step.refusal:
            return
        for invariant in self._invariants:
            self._check(invariant, step, by=action)
        if self._tally.is_due((type(action), type(step.after.phase)), every=10):
            self._check(api.apply_changes_nothing_it_is_given, *given, by=action)
            self._check(api.actions_and_events_read_as_text, *given, by=action)

    def _check(self, invariant: Invariant[...], *arguments: Any, by: Action | None = None) -> None:
        if broken := self._tally.check(invariant, *arguments, clause=self.state.phase.clause):
            self._fail(invariant, broken, *filter(None, [by]))

    def _fail(self, invariant: Invariant[...], broken: Broken, *last: Action) -> None:
        failure = Failure(broken, self._start, (*self._actions, *last))
        self._tally.fail(invariant, failure, first=not self.failed)
        self.failed = True
