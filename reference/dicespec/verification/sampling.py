"""The work of a run: set-ups, whole games, corners, state machines and directed cases."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import hypothesis
from attrs import evolve
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from dicespec import las_vegas
from dicespec.core.catalogue import clauses
from dicespec.formats import Record, parse_action, parse_record
from dicespec.scenarios import Case, cases
from dicespec.verification import generation, laws
from dicespec.verification.generation import generators
from dicespec.verification.replanning import attempt
from dicespec.verification.rulebooks import RULEBOOKS, Corner
from dicespec.verification.scope import Scope
from dicespec.verification.styles import Style, fair, hasty
from dicespec.verification.trial import Failure, Ledger, Trial

TURN_CAP = 1_000
"""A game stops after so many actions, for under some switches it would never end."""

#: For each game at depth 1: whole games, positions for each corner, and state machines.
_WORK = {"las-vegas": (40, 200, 40), "ricochet": (16, 100, 40)}
#: Variants whose meeting has clauses of its own.
_MEETINGS = (
    ("large-dice", "slot-machine", "phantom"),
    ("large-dice", "slot-machine", "kickers", "action-cards", "phantom"),
    ("big-bills", "rainbow-bills", "bonus-cards", "action-cards"),
)
#: The numbers of players for which the white dice have clauses of their own.
_ODD_SHARES = {3: ("phantom",), 5: ("extra-dice", "phantom")}
_SETTINGS = settings(
    settings.get_profile("default"),
    database=None,
    deadline=None,
    phases=[Phase.generate],  # The reducer shrinks, for it knows what a game is.
    stateful_step_count=20,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

Batch = Callable[[], None]


def _themes(scope: Scope) -> list[Scope]:
    """Split a scope, so that the base game and each variant are sure of their share."""
    if scope.variants is not None or scope.game is not las_vegas:
        return [scope] * 4
    sets = [*[()] * 3, *zip(scope.game.VARIANTS), *_MEETINGS, None, None]
    themes = [evolve(scope, variants=names) for names in sets]
    if scope.players is None:
        themes += [evolve(scope, players=n, variants=names) for n, names in _ODD_SHARES.items()]
    return [theme for theme in themes if theme.seatings()]


def _impossible_examples() -> Iterator[Case]:
    """Yield the spec's examples of impossible positions. Its others are among the cases."""
    for clause in clauses().values():
        for record in map(parse_record, clause.examples):
            if record.position and "refused" in record.expect and not record.actions:
                yield Case(clause.id, (clause.id,), record, 0)


class Sampler:
    """Runs batches of games into a ledger. ``done`` counts what was played."""

    def __init__(self, ledger: Ledger, seed: int, share: float) -> None:
        self.done: Counter[str] = Counter()
        self._ledger, self._share, self._seeds = ledger, share, Random(str(seed))

    def batches(self, scope: Scope) -> Iterator[Batch]:
        """Divide the work on a scope into steps of a progress bar."""
        yield partial(self._borderline, scope)
        themes = _themes(scope)
        games, positions, machines = (
            max(1, round(count * self._share / len(themes))) for count in _WORK[scope.game.NAME]
        )
        for theme in themes:
            yield partial(self._each, theme, games, self._whole_game)
            for corner in RULEBOOKS[scope.game.NAME].corners:
                yield partial(self._each, theme, positions, partial(self._corner, corner))
            yield partial(self._machines, theme, machines)
        yield partial(self._directed, scope)

    def _opens(self, scope: Scope, choices: Record) -> bool:
        """Check a set-up, and say whether it can be played."""
        law, clause = laws.setups_follow_the_box, f"{scope.game.BOOKS[0]}.setup.players"
        if broken := self._ledger.check(law, scope.game, choices, clause=clause):
            self._ledger.fail(law, Failure(broken, choices))
        return not broken

    def _borderline(self, scope: Scope) -> None:
        for choices in scope.borderline():
            self._opens(scope, choices)

    def _each(
        self, scope: Scope, count: int, play: Callable[[Record, Style, Random], None]
    ) -> None:
        # Hypothesis always begins with its simplest example, and often repeats part of one.
        salt = Random(self._seeds.random())

        @hypothesis.seed(self._seeds.getrandbits(64))
        @settings(_SETTINGS, max_examples=count)
        @given(generation.choices(scope), st.sampled_from([fair, hasty]), generators)
        def run(choices: Record, style: Style, rng: Random) -> None:
            if self._opens(scope, choices):
                play(choices, style, Random(rng.random() + salt.random()))

        run()

    def _whole_game(self, choices: Record, style: Style, rng: Random) -> None:
        trial = Trial(self._ledger, choices.start())
        trial.run(style, rng, TURN_CAP, every=11)
        self.done["games"] += 1
        self.done["capped"] += not (trial.state.is_over or trial.failed)

    def _corner(self, corner: Corner, choices: Record, style: Style, rng: Random) -> None:
        Trial(self._ledger, corner(choices.setup(), rng)).run(style, rng, 12, every=6)
        self.done["positions"] += 1

    def _machines(self, scope: Scope, count: int) -> None:
        sampler, corners = self, RULEBOOKS[scope.game.NAME].corners

        class Table(RuleBasedStateMachine):
            trial: Trial | None = None

            @initialize(choices=generation.choices(scope), rng=generators)
            def lay_out(self, choices: Record, rng: Random) -> None:
                if sampler._opens(scope, choices):
                    self.trial = Trial(sampler._ledger, rng.choice(corners)(choices.setup(), rng))
                    sampler.done["machines"] += 1

            @rule(style=st.sampled_from([fair, hasty]), rng=generators)
            def act(self, style: Style, rng: Random) -> None:
                if self.trial:
                    self.trial.run(style, rng, 1, every=1)

        seeded: Any = hypothesis.seed(self._seeds.getrandbits(64))
        run_state_machine_as_test(seeded(Table), settings=settings(_SETTINGS, max_examples=count))

    def _directed(self, scope: Scope) -> None:
        for case in (*cases(scope.game), *_impossible_examples()):
            if scope.covers(case.record):
                self.done["cases"] += 1
                self._case(case)

    def _case(self, case: Case) -> None:
        law, record = laws.examples_replay_as_written, case.record
        if broken := self._ledger.check(law, record, *case.clauses, clause=case.clauses[0]):
            self._ledger.fail(law, Failure(broken, record), first=False)
        try:
            trial = Trial(self._ledger, record.start())
        except Exception:  # The example expects that, or has just been entered as a failure.
            return
        for number, text in enumerate(record.actions, 1):
            action = parse_action(record.game, text.rpartition(":")[2])
            if number == len(record.actions):
                trial.examine()
            if number < case.point and (after := attempt(trial.state, action).after):
                trial.skip_to(after, action)
            elif not trial.play(action):
                return
