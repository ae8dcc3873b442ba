"""The run for one game: casinos, directed cases and generated games, and what came of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance import plan
from dicespec.conformance.abilities import Abilities
from dicespec.conformance.coverage import Coverage
from dicespec.conformance.examiner import Examiner, Outcome
from dicespec.conformance.generation import Generator
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.program import Program
from dicespec.conformance.scope import Scope, features, is_playable
from dicespec.conformance.script import Step, steps_of
from dicespec.formats import Record
from dicespec.scenarios import Case, payout_cases

#: A program is started again after a crash, but only so often.
MOST_CRASHES = 15


class Stopped(Exception):
    """There is no use in asking the program anything more."""


class Trial:
    """Gathers the ``mismatches`` of one program at one game, and the ``coverage`` of the run."""

    def __init__(self, program: Program, scope: Scope, seed: int) -> None:
        self.scope = scope
        self.examiner = Examiner(program)
        self.abilities = Abilities(self.examiner, scope)
        self.coverage = Coverage()
        self.mismatches: list[Mismatch] = []
        self._rng = Random(f"{seed} {scope.game.NAME}")
        self._generator = Generator(self._rng)
        self._kinds: Counter[str] = Counter()

    def run(self, games: int, progress: Callable[[int, int], None]) -> None:
        """Check the plainest things first, so that a fault is met in its plainest form."""
        try:
            self._score_casinos()
            if self._probe():
                self._play_all(games, progress)
        except Stopped:
            self.coverage.notes.append("the rest of the run: the program broke down")

    def _score_casinos(self) -> None:
        scope = self.scope
        if scope.game is not las_vegas or set(scope.variants or ()) - {"phantom"}:
            return
        directed = {Scoring(c.bills, c.dice, c.white): c.clauses for c in payout_cases()}
        if not scope.wants(clause for aims in directed.values() for clause in aims):
            return
        outcomes: dict[Scoring, Outcome] = {}
        for scoring in dict.fromkeys([*directed, *self._generator.scorings()]):
            if scope.players in {None, len(scoring.dice)}:
                outcome = outcomes[scoring] = self.examiner.score(scoring)
                if any(mismatch.message for mismatch in outcome.mismatches):
                    break
        found = [mismatch for outcome in outcomes.values() for mismatch in outcome.mismatches]
        if all(m.kind == "error" for m in found) and not any(o.agreed for o in outcomes.values()):
            self.coverage.notes += ["'payout' requests: the program takes none"] * bool(outcomes)
            return
        for scoring, outcome in outcomes.items():
            self.coverage.casinos += not outcome.declined
            self.coverage.count(outcome, aims := directed.get(scoring, ()))
            for mismatch in outcome.mismatches:
                self._note(evolve(mismatch, aims=aims))

    def _probe(self) -> bool:
        reason = self.abilities.why_not_the_game()
        for mismatch in self.abilities.breakdowns:
            self._note(mismatch)
        if reason:
            self.coverage.notes.append(f"whole games: {reason}")
        elif not self.examiner.refuses:
            self.coverage.notes.append('illegal actions: the program says "refuses": false')
        return reason is None

    def _play_all(self, games: int, progress: Callable[[int, int], None]) -> None:
        simple, others = plan.directed(self.scope)
        setups = plan.setups(self.scope, self.abilities, self._rng)
        tasks = [*simple, *[None] * games, *others]
        for done, case in enumerate(tasks):
            progress(done, len(tasks))
            if case:
                self._play_case(case)
            else:
                self._play_generated(setups)
        for setup in filter(self.scope.concerns, self.scope.plain_setups()):
            self._takes_up(setup)

    def _play_case(self, case: Case) -> None:
        if record := self._fitted(case.record):
            point = case.point + len(record.actions) - len(case.record.actions)
            self.coverage.directed += self._play(record, case.clauses, point)
        else:
            self.coverage.met.update(case.clauses)

    def _play_generated(self, setups: Iterator[Record]) -> None:
        """Play a game in the next set-up that the program takes up."""
        for setup in islice(setups, 100):
            if self.scope.concerns(setup) and self._takes_up(setup):
                self.coverage.generated += self._play(self._generator.game(setup))
                return

    def _takes_up(self, setup: Record) -> bool:
        return bool(self._fitted(setup)) and self._play(setup)

    def _fitted(self, record: Record) -> Record | None:
        fitted = self.abilities.fitted(record)
        if fitted and is_playable(fitted):
            self.coverage.asked.update(features(fitted))
        return fitted

    def _play(self, record: Record, aims: tuple[str, ...] = (), point: int = 0) -> bool:
        """Play one game and keep its mismatches. Return whether the program played along."""
        if self._kinds["changed"] >= 3:  # Refusals spoil the game, so none is tried part way.
            record = _without_fouls(record)
        outcome = self.examiner.play(record)
        began = not any(isinstance(step, Step) and not step.action for step in outcome.declined)
        if any(map(self.abilities.excuses, outcome.mismatches)):
            self.coverage.met.update(aims)
            return False
        if began and is_playable(record):
            self.abilities.taken_up.update(features(record))
        self.coverage.count(outcome, aims)
        for mismatch in outcome.mismatches:
            step = mismatch.subject
            assert isinstance(step, Step)
            self._generator.shun(step)
            on_point = step.number + len(step.deals) >= point
            self._note(evolve(self._isolated(mismatch), aims=aims if on_point else ()))
        return began and all(isinstance(s, Step) and s.refusal for s in outcome.declined)

    def _isolated(self, mismatch: Mismatch) -> Mismatch:
        """Play the game again, to tell a wrong rule from a refusal that changed the table."""
        record = mismatch.record
        assert record
        clean = _without_fouls(record)
        if mismatch.message or mismatch.kind == "form":
            return evolve(mismatch, record=clean)
        if again := self.recurs(clean, mismatch):
            return again
        fouls = [step for step in steps_of(record)[:-1] if step.refusal]
        for foul in reversed(fouls[-4:]):
            if again := self.recurs(_without_fouls(record, but=foul.number), mismatch):
                return evolve(again, kind="changed", subject=foul)
        return evolve(mismatch, record=clean, repeatable=False)

    def recurs(self, record: Record, like: Mismatch) -> Mismatch | None:
        """Play a record, and return its mismatch of the same kind, if it has one."""
        found = self.examiner.play(record).mismatches
        for mismatch in found:
            if mismatch.is_fatal:
                self._note(mismatch)
        return next((mismatch for mismatch in found if mismatch.kind == like.kind), None)

    def _note(self, mismatch: Mismatch) -> None:
        if mismatch.kind == "flood":  # Earlier replies may have been taken for the wrong requests.
            self.mismatches.clear()
        self.mismatches.append(mismatch)
        self._kinds[mismatch.kind] += 1
        if mismatch.is_fatal or self._kinds["crash"] >= MOST_CRASHES:
            raise Stopped


def _without_fouls(record: Record, but: int = 0) -> Record:
    """Leave out the illegal actions, except for the last action and action number ``but``."""
    steps = steps_of(record)[1:]
    kept = (step for step in steps if not step.refusal or step.number in {but, len(steps)})
    return evolve(record, actions=tuple(str(step.action) for step in kept))
