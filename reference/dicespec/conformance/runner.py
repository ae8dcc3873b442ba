"""The run for one game: questions, directed cases and generated games, and what came of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from attrs import evolve

from dicespec.conformance.abilities import Abilities
from dicespec.conformance.examiner import Examiner, Outcome
from dicespec.conformance.exchanges import exchanges_of, legal_until_last
from dicespec.conformance.features import features
from dicespec.conformance.generation import MOST_AT_ONCE, Generator
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.plan import Plan
from dicespec.conformance.program import Program
from dicespec.conformance.tally import MET, Tally
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Question
from dicespec.engine.scope import is_playable
from dicespec.formats import Record
from dicespec.scenarios import Case

#: A program is started again after a crash, but only so often.
MOST_CRASHES = 15
DIRECTED, GENERATED = "directed case", "generated game"


class Stopped(Exception):
    """There is no use in asking the program anything more."""


class Runner:
    """Gathers the ``mismatches`` of one program at one game, and the ``tally`` of the run."""

    def __init__(self, program: Program, plan: Plan, seed: int) -> None:
        self.plan = plan
        self.examiner = Examiner(program, GameProtocol.of(plan.scope.game))
        self.abilities = Abilities(self.examiner, plan)
        self.tally = Tally()
        self.mismatches: list[Mismatch] = []
        self._rng = Random(f"{seed} {plan.scope.game.NAME}")
        self._generator = Generator(self._rng)
        self._kinds: Counter[str] = Counter()

    def run(self, games: int, progress: Callable[[int, int], None]) -> None:
        """Check the plainest things first, so that a fault is met in its plainest form."""
        try:
            self._ask_questions()
            if self._probe():
                self._play_all(games, progress)
        except Stopped:
            self.tally.notes.append("the rest of the run: the program broke down")

    def _ask_questions(self) -> None:
        scope, questions = self.plan.scope, dict[str, Question]()
        for question in self.examiner.protocol.questions(self._rng):
            questions.setdefault(repr(question.request), question)
        variants = {name for question in questions.values() for name in question.variants}
        aims = (clause for question in questions.values() for clause in question.aims)
        if set(scope.variants or ()) - variants or not self.plan.wants(aims):
            return
        outcomes: dict[Question, Outcome] = {}
        for question in (q for q in questions.values() if scope.players in {None, q.players}):
            outcome = outcomes[question] = self.examiner.ask(question)
            if any(mismatch.message for mismatch in outcome.mismatches):
                break
        found = [mismatch for outcome in outcomes.values() for mismatch in outcome.mismatches]
        if all(m.kind == "error" for m in found) and not any(o.agreed for o in outcomes.values()):
            ops = {question.request["op"]: None for question in outcomes}
            self.tally.notes += (f"'{op}' requests: the program takes none" for op in ops)
            return
        for question, outcome in outcomes.items():
            self.tally.played[question.about] += not outcome.declined
            self.tally.count(outcome, question.aims)
            for mismatch in outcome.mismatches:
                self._note(evolve(mismatch, aims=question.aims))

    def _probe(self) -> bool:
        reason = self.abilities.why_not_the_game()
        for mismatch in self.abilities.breakdowns:
            self._note(mismatch)
        if reason:
            self.tally.notes.append(f"whole games: {reason}")
        elif not self.examiner.refuses:
            self.tally.notes.append('illegal actions: the program says "refuses": false')
        return reason is None

    def _play_all(self, games: int, progress: Callable[[int, int], None]) -> None:
        simple, others = self.plan.directed()
        setups = self.plan.setups(self.abilities.offers, self._rng)
        tasks = [*simple, *[None] * games, *others]
        self.tally.played.update({DIRECTED: 0, GENERATED: 0})
        for done, case in enumerate(tasks):
            progress(done, len(tasks))
            if case:
                self._play_case(case)
            else:
                self._play_generated(setups)
        for setup in filter(self.plan.concerns, self.plan.plain):
            self._takes_up(setup)

    def _play_case(self, case: Case) -> None:
        if record := self._fitted(case.record):
            point = case.point + len(record.actions) - len(case.record.actions)
            self.tally.played[DIRECTED] += self._play(record, case.clauses, point)
        else:
            self.tally.coverage.count(MET, case.clauses)

    def _play_generated(self, setups: Iterator[Record]) -> None:
        """Play a game in the next set-up that the program takes up."""
        for setup in islice(setups, 100):
            if self.plan.concerns(setup) and self._takes_up(setup):
                self.tally.played[GENERATED] += self._play(self._generator.game(setup))
                return

    def _takes_up(self, setup: Record) -> bool:
        return bool(self._fitted(setup)) and self._play(setup)

    def _fitted(self, record: Record) -> Record | None:
        fitted = self.abilities.fitted(record)
        if fitted and is_playable(fitted):
            self.tally.asked.update(features(fitted))
        return fitted

    def _play(self, record: Record, aims: tuple[str, ...] = (), point: int = 0) -> bool:
        """Play one game and keep its mismatches. Return whether the program played along."""
        if self._kinds["changed"] >= 3:  # Refusals spoil the game, so none is tried part way.
            record = legal_until_last(record)
        outcome = self.examiner.play(record)
        declined = [each for each in outcome.declined if isinstance(each, Exchange)]
        began = all(each.action for each in declined)
        if any(map(self.abilities.excuses, outcome.mismatches)):
            self.tally.coverage.count(MET, aims)
            return False
        if began and is_playable(record):
            self.abilities.taken_up.update(features(record))
        self.tally.count(outcome, aims)
        for mismatch in outcome.mismatches:
            exchange = mismatch.subject
            assert isinstance(exchange, Exchange)
            for step in exchange.steps[:1]:
                self._generator.failed(step)
            on_point = exchange.last_number >= point
            self._note(evolve(self._isolated(mismatch), aims=aims if on_point else ()))
        return began and all(each.refusal for each in declined)

    def _isolated(self, mismatch: Mismatch) -> Mismatch:
        """Play the game again, to tell a wrong rule from a refusal that changed the table."""
        record = mismatch.record
        assert record
        clean = legal_until_last(record)
        if mismatch.message or mismatch.kind == "form":
            return evolve(mismatch, record=clean)
        if again := self.recurs(clean, mismatch):
            return again
        refused = [each for each in exchanges_of(record)[:-1] if each.refusal]
        for exchange in reversed(refused[-MOST_AT_ONCE:]):
            if again := self.recurs(legal_until_last(record, but=exchange.number), mismatch):
                return evolve(again, kind="changed", subject=exchange)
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
