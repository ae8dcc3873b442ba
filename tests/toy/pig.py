"""The rules of Pig."""

from attrs import evolve, field, frozen

from dicespec import RuleViolation
from dicespec.core import game
from dicespec.core.chance import FACES, Draw, NoOutcomes
from dicespec.core.refusals import out_of_place
from dicespec.core.tuples import replaced

NAME, BOOKS, VARIANTS = "pig", ("pig",), ()
GOAL = 20


@frozen
class Setup:
    players: int
    variants: tuple = field(default=(), converter=tuple)
    first: int = 0

    def __attrs_post_init__(self):
        if self.players not in {2, 3} or self.first not in range(self.players):
            raise RuleViolation("pig.setup.players", "two or three play, and one of them starts")


@frozen
class Action(game.Action):
    verb: str
    face: int = 0

    def __str__(self):
        return f"{self.verb} {self.face}" if self.face else self.verb


@frozen
class Phase(game.Phase):
    expects: str | None
    clause: str
    awaits: str


@frozen
class Event(game.Event):
    clause: str
    seat: int
    did: str

    def _words(self, who):
        return f"{who(self.seat)} {self.did}"


HOLD, GO_ON = Action("hold"), Action("go-on")
ROLLING = Phase("roll", "pig.turn.roll", "the die must be rolled")
CHOOSING = Phase("choice", "pig.turn.roll", "the player must hold or go on")
OVER = Phase(None, "pig.end.goal", "the game is over")
DIE = Draw(FACES, lambda face: Action("roll", face))


@frozen
class State(game.State):
    setup: Setup
    turn: int
    phase: Phase
    scores: tuple
    stake: int

    @property
    def winners(self):
        return (self.turn,) if self.is_over else ()


def start(setup):
    return State(setup, setup.first, ROLLING, (0,) * setup.players, 0)


def chance_outcomes(state):
    return DIE.outcomes() if state.phase == ROLLING else NoOutcomes()


def sample(_state, rng):
    return DIE.sample(rng)


def legal_actions(state):
    return (HOLD, GO_ON) if state.phase == CHOOSING else ()


def apply(state, action):
    if state.phase == ROLLING and action.verb == "roll":
        return roll(state, action.face)
    if state.phase == CHOOSING and action == HOLD:
        return hold(state)
    if state.phase == CHOOSING and action == GO_ON:
        return evolve(state, phase=ROLLING), ()
    raise out_of_place(state.phase, action, Action, "Pig")


def roll(state, face):
    if face == 1:
        return end_turn(state), (Event("pig.turn.bust", state.turn, "loses the stake"),)
    rolled = Event("pig.turn.roll", state.turn, f"rolls {face}")
    return evolve(state, phase=CHOOSING, stake=state.stake + face), (rolled,)


def hold(state):
    score, held = (
        state.scores[state.turn] + state.stake,
        Event("pig.turn.hold", state.turn, "holds"),
    )
    state = evolve(state, scores=replaced(state.scores, state.turn, score), stake=0)
    if score >= GOAL:
        return evolve(state, phase=OVER), (held, Event("pig.end.goal", state.turn, "wins"))
    return end_turn(state), (held,)


def end_turn(state):
    return evolve(state, turn=(state.turn + 1) % state.setup.players, phase=ROLLING, stake=0)
