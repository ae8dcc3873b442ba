"""Check the engine in casino.py. Run this with pytest."""

from casino import Game

from dicespec.testing import LasVegasAdapter, assert_conforms


class Glue(LasVegasAdapter):
    def start(self, players: int) -> None:
        self.game = Game(players, self.rng)

    def roll(self, dice: list[int]) -> None:
        self.game.roll()

    def place(self, number: int) -> None:
        self.game.place(number)

    def view(self) -> dict[str, object]:
        game, casinos = self.game, [{"bills": pile} for pile in self.game.piles]
        return {"turn": game.turn, "casinos": casinos, "won": game.won, "winners": game.winners}


def test_the_engine_follows_the_rules() -> None:
    assert_conforms(Glue())
