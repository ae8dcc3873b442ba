"""What a Ricochet action does, stated a second time."""

from dicespec.core.game import Action, Phase
from dicespec.engine import oracle as engine
from dicespec.kits.ricochet import oracle
from dicespec.kits.ricochet.oracle import Steps, standing, steps, walk
from dicespec.ricochet import Pass, Roll, Section, State, TakePot
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff

# The clauses that change each field of a board, the most particular first.
_GREENS = (
    "ricochet.match.at-once",
    "ricochet.end.in-play",
    "ricochet.match.won",
    "ricochet.move.exact",
    "ricochet.move.order",
)
_NEW_MATCH = (
    "ricochet.match.closed",
    "ricochet.match.refill",
    "ricochet.match.in-play",
    "ricochet.match.void",
)
_OTHER_CHIPS = (
    *_NEW_MATCH,
    "ricochet.blue.any-square",
    "ricochet.blue.capture",
    "ricochet.blue.safe",
    "ricochet.white.safe",
)
_OWN_CHIPS = (
    *_NEW_MATCH,
    "ricochet.move.ricochet",
    "ricochet.move.double-line",
    "ricochet.blue.own",
    "ricochet.red.pot",
    "ricochet.orange.frozen",
    "ricochet.move.split",
    "ricochet.move.total",
    "ricochet.purple.total",
    "ricochet.move.landing",
)
_POT = (
    "ricochet.end.in-play",
    "ricochet.match.pot",
    "ricochet.match.void",
    "ricochet.pot.take",
    "ricochet.red.pot",
    "ricochet.red.at-once",
)
_RESERVES = (
    "ricochet.end.spoils",
    "ricochet.orange.lost",
    "ricochet.match.spoils",
    "ricochet.match.refill",
    "ricochet.blue.reserve",
    "ricochet.pot.take",
)
_WINNERS = ("ricochet.end.shared", "ricochet.end.start-chips", "ricochet.end.most-chips")
_TURN = (
    "ricochet.setup.roll-off-tie",
    "ricochet.setup.first-roll",
    "ricochet.setup.roll-off",
    "ricochet.match.starter",
    "ricochet.match.void",
    "ricochet.turn.no-chips",
    "ricochet.turn.order",
    "ricochet.turn.roll",
)


def played(before: State, action: Action) -> "Model":
    """Play a legal action on a model of the board."""
    model = Model(before)
    model.play(action)
    return model


class Model(engine.Model):
    """A board, with each seat's chips, GREENs and reserve in a list of their own."""

    def __init__(self, before: State) -> None:
        super().__init__()
        self.setup, self.lane, self.seats = before.setup, before.setup.lane, before.setup.players
        self.mover = self.turn = before.turn
        self.phase: Phase = before.phase
        self.chips = [list(section.chips) for section in before.sections]
        self.greens = [section.greens for section in before.sections]
        self.reserves = [section.reserve for section in before.sections]
        self.pot = before.pot

    def table(self) -> State:
        """Return the board that is due."""
        chips = (tuple(sorted(squares)) for squares in self.chips)
        sections = tuple(map(Section, chips, self.greens, self.reserves))
        return State(self.setup, self.turn, self.phase, sections, self.pot)

    def compare(self, got: State) -> None:
        """Take causes before effects: each field is put down to the clauses that change it."""
        due, expect = self.table(), self.expect
        expect("the game winner", got.finisher, due.finisher, "ricochet.end.five-greens")
        expect("the GREENs", [each.greens for each in got.sections], self.greens, *_GREENS)
        for seat, section in enumerate(got.sections):
            moves = _OWN_CHIPS if seat == self.mover else _OTHER_CHIPS
            expect(f"the chips of seat {seat}", section.chips, due.sections[seat].chips, *moves)
        expect("the POT", got.pot, self.pot, *_POT)
        expect("the reserves", [each.reserve for each in got.sections], self.reserves, *_RESERVES)
        expect("the ultimate winners", got.winners, due.winners, *_WINNERS)
        expect("the seat on turn", got.turn, self.turn, *_TURN)
        expect("the next step", got.phase, self.phase, *_TURN)

    def play(self, action: Action) -> None:
        """Carry out a legal action, and all that follows from it."""
        self.cite("ricochet.setup.chips")
        self.cite("ricochet.setup.lanes")
        match action, self.phase:
            case Roll(low=low, high=high), RollingOff(contenders, totals):
                self.roll_off(contenders, (*totals, low + high))
            case Roll() as roll, _:
                self.tell("ricochet.turn.roll")
                self.cite("ricochet.turn.no-chips", when=not self.chips[self.mover])
                self.phase = Choosing(roll)
            case TakePot(), _:
                self.tell("ricochet.pot.take")
                self.reserves[self.mover] += self.pot
                self.pot = 0
                self.end_turn()
            case Pass(), _:
                self.tell("ricochet.turn.pass")
                self.end_turn()
            case _:
                self.move(steps(action))

    def roll_off(self, contenders: tuple[int, ...], totals: tuple[int, ...]) -> None:
        """Seats roll in order. Those whom nobody beats roll again, unless there is only one."""
        self.tell("ricochet.setup.roll-off")
        leaders = tuple(contenders[at] for at in unbeaten(list(totals)))
        if len(totals) < len(contenders):
            self.turn, self.phase = contenders[len(totals)], RollingOff(contenders, totals)
        elif len(leaders) > 1:
            self.tell("ricochet.setup.roll-off-tie")
            self.turn, self.phase = leaders[0], RollingOff(leaders)
        else:
            self.tell("ricochet.setup.first-roll")
            self.turn, self.phase = leaders[0], Rolling()

    def move(self, move: Steps) -> None:
        """Move each chip in turn, until one fills a GREEN."""
        self.cite("ricochet.move.own-chip")
        self.cite("ricochet.move.forward")
        for played, (square, pips) in enumerate(move, 1):
            total = "ricochet.purple.total" if self.lane[square] == "P" else "ricochet.move.total"
            self.tell("ricochet.move.split" if len(move) == 2 else total)
            if self.advance(square, pips) == "G":
                self.cite("ricochet.move.order", when=len(move) == 2)
                if played < len(move):
                    self.tell("ricochet.match.at-once")
                self.win_match()
                return
        self.end_turn()

    def advance(self, square: int, pips: int) -> str:
        """Walk one chip, let the last square act on it, and return that square's colour."""
        path = walk(len(self.lane) - 1, square, pips)
        landing, colour, own = path[-1], self.lane[path[-1]], self.chips[self.mover]
        if landing < square + pips:
            self.tell("ricochet.move.ricochet")
            self.cite("ricochet.move.double-line")
            self.cite("ricochet.move.always")
        self.cite("ricochet.move.exact", when=len(self.lane) - 1 in path)
        self.cite("ricochet.move.landing", when=standing(self.lane, path[:-1], "BRO"))
        own.remove(square)
        self.meet_rivals(landing)
        if colour == "G":
            self.greens[self.mover] += 1
        elif colour == "R":
            self.tell("ricochet.red.pot")
            self.cite("ricochet.red.at-once")
            self.pot += 1
        else:
            self.cite("ricochet.blue.own", when=colour == "B" and standing(self.lane, own, "B"))
            own.append(landing)
            if colour == "O":
                self.tell("ricochet.orange.frozen")
        return colour

    def meet_rivals(self, landing: int) -> None:
        """Only a chip that lands in BLUE takes any, and only those in BLUE."""
        in_blue = self.lane[landing] == "B"
        for rival, chips in enumerate(self.chips):
            if rival == self.mover or not chips:
                continue
            self.cite("ricochet.white.safe", when=self.lane[landing] == "W" and landing in chips)
            if not (blue := standing(self.lane, chips, "B")):
                continue
            near = blue if self.setup.blue_capture == "any-square" else [landing]
            taken = [square for square in blue if in_blue and square in near]
            self.cite("ricochet.blue.any-square", when=in_blue and set(blue) - {landing})
            self.cite("ricochet.blue.safe", when=len(taken) < len(blue))
            if taken:
                self.tell("ricochet.blue.capture")
                self.cite("ricochet.blue.reserve")
                self.chips[rival] = [square for square in chips if square not in taken]
                self.reserves[self.mover] += len(taken)

    def end_turn(self) -> None:
        """The next seat rolls, in a new match if no chip is left to move in this one."""
        following = [*range(self.seats), 0][self.mover + 1]
        self.cite("ricochet.turn.no-chips", when=not self.chips[following])
        dead = not any(standing(self.lane, chips, "SWBP") for chips in self.chips)
        self.cite("ricochet.turn.order")
        self.cite("ricochet.orange.frozen", when=dead and any(self.chips))
        if dead and self.setup.dead_match == "void":
            self.tell("ricochet.match.void")
            self.pot += self.sweep()
            self.start_match(following)
            return
        self.cite("ricochet.match.void", when=dead)
        self.turn, self.phase = following, Rolling()

    def sweep(self) -> int:
        """Lift and count the chips that have left START."""
        in_play = [square for chips in self.chips for square in chips if square > 0]
        self.cite("ricochet.orange.lost", when=standing(self.lane, in_play, "O"))
        self.chips = [[0] * chips.count(0) for chips in self.chips]
        return len(in_play)

    def win_match(self) -> None:
        """The mover takes the chips in play, and the game goes on unless that was a fifth GREEN."""
        self.tell("ricochet.match.won")
        self.cite("ricochet.end.five-greens")
        self.reserves[self.mover] += self.sweep()
        if self.greens[self.mover] == 5:
            self.end_game()
            return
        self.tell("ricochet.match.spoils")
        self.cite("ricochet.match.in-play")
        self.cite("ricochet.match.pot", when=self.pot)
        if self.pot and self.setup.match_pot == "to-winner":
            self.tell("ricochet.match.pot")
            self.reserves[self.mover] += self.pot
            self.pot = 0
        self.start_match((self.mover + (self.setup.next_starter != "winner")) % self.seats)

    def start_match(self, starter: int) -> None:
        """Stake one chip at a time, while a lane is open and the reserve lasts."""
        self.cite("ricochet.match.refill")
        for seat, chips in enumerate(self.chips if self.setup.refill != "never" else []):
            left = len(chips)
            while self.reserves[seat] and len(chips) + self.greens[seat] < 5:
                self.reserves[seat] -= 1
                chips.append(0)
            self.cite("ricochet.match.closed", when=self.greens[seat] and self.reserves[seat])
            if len(chips) > left:
                self.tell("ricochet.match.refill")
        self.tell("ricochet.match.starter")
        self.turn, self.phase = starter, Rolling()

    def end_game(self) -> None:
        """The mover takes the GREENs and the POT too, unless spared. Then the most chips win."""
        self.tell("ricochet.end.five-greens")
        self.tell("ricochet.end.spoils")
        self.cite("ricochet.end.in-play")
        for seat, greens in enumerate(self.greens):
            self.reserves[seat if self.setup.last_sweep == "keeps-greens" else self.mover] += greens
        self.greens = [0] * self.seats
        if self.setup.last_sweep != "no-pot":
            self.reserves[self.mover] += self.pot
            self.pot = 0
        leaders = unbeaten(self.holdings)
        self.tell("ricochet.end.shared" if len(leaders) > 1 else "ricochet.end.most-chips")
        self.cite("ricochet.end.most-chips")
        self.cite("ricochet.end.start-chips", when=unbeaten(self.reserves) != leaders)
        self.phase = Over(self.mover, leaders)

    @property
    def holdings(self) -> list[int]:
        """Each seat's chips on START and in reserve."""
        return [chips.count(0) + self.reserves[seat] for seat, chips in enumerate(self.chips)]


def unbeaten(counts: list[int]) -> tuple[int, ...]:
    """Give the place in the list of each count that no other is above."""
    return tuple(at for at, count in enumerate(counts) if all(count >= other for other in counts))


ORACLE = engine.Oracle(
    judge_setup=oracle.judge_setup,
    check_opening=oracle.check_opening,
    judge=oracle.judge,
    choices=oracle.choices,
    odds=oracle.odds,
    model=played,
)
