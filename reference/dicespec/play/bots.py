"""Bots. A bot is a function ``bot(state, choices, rng)`` that returns one of the choices."""

import re
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from random import Random
from traceback import extract_tb
from typing import Any

from dicespec.analysis.advice import advice
from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import BadHouseRule, InputError
from dicespec.core.game import Action, State
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.sampling.workers import Terminated

Bot = Callable[[Any, Sequence[Any], Random], Action | str]
"""Given a state, its legal actions and a source of chance, returns an action or its text."""


class BotError(InputError):
    """A bot could not be loaded, raised an exception, or chose something that is not legal."""


def random_bot(_state: State, choices: Sequence[Action], rng: Random) -> Action:
    """Choose any legal action, each as likely as another."""
    _check(choices)
    return rng.choice(choices)


def greedy_bot(state: State, choices: Sequence[Action], rng: Random) -> Action:
    """Try each legal action, and choose the one that leaves the player furthest ahead."""
    _check(choices)
    if len(choices) == 1:
        return choices[0]
    best = max(worths := kit_for(state.setup).values.worths(state, choices))
    return rng.choice([c for c, worth in zip(choices, worths, strict=True) if worth == best])


def expert_bot(state: State, choices: Sequence[Action], rng: Random) -> Action:
    """Play to win: make the choice that ``hint`` advises."""
    _check(choices)
    return advice(state, choices)


def _check(choices: object) -> None:
    if not hasattr(choices, "__len__"):  # It runs for every choice, and isinstance is slower.
        raise wrong_type(choices, "the choices", "a list of actions")


BOTS: dict[str, Bot] = {"greedy": greedy_bot, "expert": expert_bot, "random": random_bot}
#: What can name a bot: one of those, or ``module:function``.
BOT_NAME = re.compile("|".join([*BOTS, r"\w+(\.\w+)*:\w+(\.\w+)*"]))


def find_bot(bot: Bot | str) -> Bot:
    """Accept a function, the name of one of the ``BOTS``, or ``module:function`` to be imported."""
    if callable(bot):
        return bot
    if not isinstance(bot, str):
        raise wrong_type(bot, "a bot", "a function or its name")
    if not BOT_NAME.fullmatch(bot):
        raise BotError(f"unknown bot {shown(bot)}; choose {', '.join(BOTS)} or module:function")
    try:
        found: Bot = BOTS.get(bot) or resolve_name(bot)
    except (Exception, SystemExit) as error:
        raise BotError(f"cannot load the bot {bot}: {type(error).__name__}: {error}") from error
    if not callable(found):
        raise BotError(f"the bot {bot} is not a function")
    return found


def bot_name(bot: Bot | str) -> str:
    """Return what reports call a bot."""
    own_name = bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
    return next((name for name, known in BOTS.items() if known is bot), own_name)


def ask(bot: Bot, state: State, rng: Random) -> Action:
    """Return a bot's choice, which is legal, or say what the bot did wrong."""
    choices = game_of(state.setup).legal_actions(state)
    try:
        answer = bot(state, choices, rng)
    except (Terminated, BadHouseRule):
        raise
    except (Exception, SystemExit) as error:
        inside = [f"{at.filename}, line {at.lineno}" for at in extract_tb(error.__traceback__)[1:]]
        where = inside[-1] if inside else "as bot(state, choices, rng)"
        raise _error(bot, state, f"raised {type(error).__name__}: {error} ({where})") from error
    if isinstance(answer, Action) and answer in choices:
        return answer
    texts = {str(choice): choice for choice in choices}
    if isinstance(answer, str) and answer in texts:
        return texts[answer]
    given = shown(str(answer) if isinstance(answer, Action) else answer)
    raise _error(bot, state, f"returned {given}, but the legal choices are: {', '.join(texts)}")


def _error(bot: Bot, state: State, what: str) -> BotError:
    return BotError(f"the bot {bot_name(bot)} in seat {state.turn} {what}")
