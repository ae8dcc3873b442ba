"""The ways to fail: by breaking a rule, with input that means nothing, or by never returning."""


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


class BadHouseRule(InputError):
    """A house rule cannot be played. The message names the rule, its file and the line."""


class Stalled(BaseException):
    """One call of the rules has run for too long. No ``except Exception`` can swallow it."""


class WrongType(InputError, TypeError):
    """A value is not even of the right type."""
