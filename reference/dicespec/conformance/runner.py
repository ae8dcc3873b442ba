"""The run for one game: questions, directed cases and generated games, and what came of them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from random import Random

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.abilities import Abilities
from dicespec.conformance.comparison import Mismatch, exchanges_of, legal_until_last
from dicespec.conformance.examiner import Examiner, Outcome
from dicespec.conformance.features import features
from dicespec.conformance.payouts import Question, payouts
from dicespec.conformance.plan import Plan
from dicespec.conformance.readings import Explanation, Replies
from dicespec.conformance.refitting import refitted
from dicespec.conformance.server import Responder
from dicespec.conformance.slips import slips
from dicespec.conformance.tally import MET, Tally
from dicespec.engine.protocol import Exchange, Message, Reading
from dicespec.formats import Record
from dicespec.formats.tables import written
from dicespec.kits import kit_of
from dicespec.sampling.games import MOST_AT_ONCE, Generator
from dicespec.sampling.scope import is_playable
from dicespec.scenarios import Case

#: A program is started again after a crash, but only so often.
MOST_CRASHES = 15
#: A value that explains a reply may give way to a nearer one, but only so often.
_MOST_READINGS = 20
DIRECTED, GENERATED = "directed case", "generated game"
Task = Case | Record
"""A directed case, or the set-up of a game to generate."""


class Stopped(Exception):
    """There is no use in asking the program anything more."""


class Runner:
    """Gathers the ``mismatches`` of one program at one game, and the ``tally`` of the run.

    Those that a switch explains go to ``explained``, and the reference then takes that value.
    """

    def __init__(self, program: Responder, plan: Plan, seed: int) -> None:
        self.plan = plan
        self.examiner = Examiner(
            program, plan.scope.game, kit_of(plan.scope.game).protocol, pinned=plan.scope.rulings
        )
        self.abilities = Abilities(self.examiner, plan)
        self.tally = Tally()
        self.mismatches: list[Mismatch] = []
        self.explained: dict[str, Explanation] = {}
        self._tried: list[Reading] = []
        self._failed: list[Task] = []
        self._rng = Random(f"{seed} {plan.scope.game.NAME}")
        self._generator = Generator(self._rng)
        self._kinds: Counter[str] = Counter()

    @property
    def replies(self) -> Replies:
        """What the program has had right so far."""
        return Replies(self.tally.agreed, self.tally.left_out, self.examiner.validates)

    def run(self, games: int, progress: Callable[[int, int], None]) -> None:
        """Check the plainest things first, so that a fault is met in its plainest form."""
        try:
            self._ask_questions()
            if self._probe():
                self._play_all(games, progress)
            else:
                self._look_for_slips()
        except Stopped as stopped:
            self.tally.notes.append(f"the rest of the run: {stopped}")

    def _ask_questions(self) -> None:
        scope, questions = self.plan.scope, dict[str, Question]()
        for question in payouts(self._rng) if scope.game is las_vegas else ():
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
            spoilt = set(question.aims if outcome.mismatches else ())
            self.tally.count(outcome, question.aims, spoilt)
            for mismatch in outcome.mismatches:
                self._note(evolve(mismatch, aims=question.aims))

    def _probe(self) -> bool:
        reason = self.abilities.why_not_the_game()
        for mismatch in self.abilities.breakdowns:
            self._note(mismatch)
        if reason:
            self.tally.notes.append(f"whole games: {reason}")
            return False
        examiner = self.examiner
        if examiner.refuses is not True:
            what = "rolls, deals and set-ups" if examiner.refuses else "actions"
            said = json.dumps(examiner.refuses)
            self.tally.notes.append(f'illegal {what}: the program says "refuses": {said}')
        if examiner.deals or examiner.refuses is not True:
            self.tally.stood_in = examiner.protocol.about_the_deck()
        return True

    def _play_all(self, games: int, progress: Callable[[int, int], None]) -> None:
        """Settle how the program reads the rules on the simple cases, and go on to the rest."""
        plan, directed, done = self.plan, self.plan.directed(), count()
        simple, others = ([case for case in some if plan.wants(case.clauses)] for some in directed)
        self.tally.played.update({DIRECTED: 0, GENERATED: 0})
        total = len(simple) + games + len(others)

        def play(tasks: Iterable[Task]) -> None:
            for task in tasks:
                progress(min(next(done), total), total)
                kind = DIRECTED if isinstance(task, Case) else GENERATED
                self.tally.played[kind] += self._do(task)

        play(simple)
        self._look_for_slips()
        if plan.wanted and self.replies.explanation(self.mismatches):
            # The cases of a few clauses are too few to rule a value out.
            play(case for case in directed[0] if not plan.wants(case.clauses))
        self._take_readings()
        play(islice(self._setups(), games))
        play(others)
        for setup in filter(plan.concerns, plan.plain):
            self._takes_up(setup)
        self._take_readings()

    def _look_for_slips(self) -> None:
        examiner = self.examiner

        def start(record: Record) -> Message:
            return examiner.start_request(record, exchanges_of(record))

        wrong = [(m.record.players if m.record else 0, m.expected, m.got) for m in self.mismatches]
        if found := slips(examiner.program, self.abilities.setup, start, examiner.deals, wrong):
            example = evolve(min(self.mismatches, key=lambda m: m.size), repeatable=False)
            self.mismatches = [evolve(example, kind="slip", message=each) for each in found]
            self.tally = Tally()
            raise Stopped("the adapter must be mended first")

    def _take_readings(self) -> None:
        """Take each value of a switch that explains mismatches, and play the failed games again."""
        examiner = self.examiner
        while len(self._tried) < _MOST_READINGS:
            if not (found := self.replies.explanation(self.mismatches, but=self._tried)):
                return
            name, value, _ = reading = found.reading
            self._tried.append(reading)
            told = (examiner.told(each.record) for each in found.mismatches if each.record)
            if name not in examiner.pinned and any(name in each.rulings for each in told):
                continue  # It is the switch that the program gets wrong.
            earlier = self.explained[name].mismatches if name in self.explained else []
            self.explained[name] = Explanation(reading, earlier or found.mismatches)
            examiner.assumed = {**examiner.assumed, name: written(value)}
            self.mismatches = [m for m in self.mismatches if m.message or not m.record]
            self.tally.cut_short = 0
            self.tally.blocked = {clause for each in self.mismatches for clause in each.aims}
            self._generator = Generator(self._rng)
            failed, self._failed = self._failed, []
            for task in failed:
                self._do(task)

    def _setups(self) -> Iterator[Record]:
        """Yield the set-ups that the program takes up, until a hundred in a row are not."""
        setups = self.plan.setups(self.abilities.offers, self._rng)
        while setup := next(
            (s for s in islice(setups, 100) if self.plan.concerns(s) and self._takes_up(s)), None
        ):
            yield setup

    def _do(self, task: Task) -> bool:
        """Play a task, and return whether the program played along."""
        before = len(self.mismatches)
        if isinstance(task, Record):
            played = self._play(self._generator.game(self.examiner.read(task)))
        else:
            played = self._play_case(task)
        if len(self.mismatches) > before:
            self._failed.append(task)
        return played

    def _play_case(self, case: Case) -> bool:
        """Play a case with the fewest seats that the program takes."""
        for setup in self.plan.fitting(case.record):
            if not setup.actions or self.abilities.seats(setup):
                break
        else:
            return False
        self.tally.coverage.count(MET, case.clauses)
        if not self._fitted(setup):
            return False
        read = self.examiner.read(setup)
        moved = case if read == evolve(case.record, names=()) else refitted(case, read)
        if moved and (fitted := self.abilities.fitted(moved.record)):
            point = moved.point + len(fitted.actions) - len(moved.record.actions)
            return self._play(fitted, case.clauses, point)
        if read != setup:
            self.tally.blocked.update(case.clauses)
            self._failed.append(case)
        return False

    def _takes_up(self, setup: Record) -> bool:
        return bool(self._fitted(setup)) and self._play(self.examiner.read(setup))

    def _fitted(self, record: Record) -> Record | None:
        fitted = self.abilities.fitted(record)
        if fitted and is_playable(fitted):
            self.tally.asked.update(features(fitted))
        return fitted

    def _play(self, record: Record, aims: tuple[str, ...] = (), point: int = 0) -> bool:
        """Play one game and keep its mismatches. Return whether the program played along."""
        if self._kinds["changed"] >= 3:  # Refusals spoil the game, so none is tried part way.
            record = legal_until_last(record)
        outcome = self.examiner.play(record, resume=record.position is None)
        declined = [each for each in outcome.declined if isinstance(each, Exchange)]
        began = all(each.action for each in declined)
        if any(map(self.abilities.excuses, outcome.mismatches)):
            return False
        if began and is_playable(record):
            self.abilities.taken_up.update(features(self.examiner.told(record)))
        self.tally.count(outcome, aims, outcome.spoilt(record, aims, point))
        for mismatch in outcome.mismatches:
            exchange = mismatch.subject
            assert isinstance(exchange, Exchange)
            for step in exchange.steps[:1]:
                self._generator.failed(step)
            on_point = exchange.last_number >= point
            self._note(found := evolve(self._isolated(mismatch), aims=aims if on_point else ()))
            if found.kind == "changed" or not found.repeatable:
                break  # There is no telling what table the program went on from.
        return began and all(each.refusal for each in declined)

    def _isolated(self, mismatch: Mismatch) -> Mismatch:
        """Play the game again, to tell a wrong rule from a refusal that changed the table."""
        record = mismatch.record
        assert record
        if mismatch.since:
            return mismatch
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
        alike = (each for each in found if each.kind == like.kind and not each.since)
        return next((each for each in alike if each.fields & like.fields), None)

    def _note(self, mismatch: Mismatch) -> None:
        if mismatch.kind == "flood":  # Earlier replies may have been taken for the wrong requests.
            self.mismatches.clear()
        self.mismatches.append(mismatch)
        self._kinds[mismatch.kind] += 1
        if mismatch.is_fatal or self._kinds["crash"] >= MOST_CRASHES:
            raise Stopped("the program broke down")
