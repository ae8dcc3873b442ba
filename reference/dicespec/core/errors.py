"""The two ways to be refused: by a rule, or for input that means nothing."""


class RuleViolation(ValueError):
    """An action, set-up or position breaks a clause of the rulebook."""

    def __init__(self, clause: str, message: str) -> None:
        super().__init__(clause, message)
        self.clause = clause
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} [{self.clause}]"


class InputError(ValueError):
    """A value or a text cannot be used, whatever the state of the game."""


class WrongType(InputError, TypeError):
    """A value is not even of the right type."""
