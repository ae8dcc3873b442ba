"""The adapters' libraries are optional."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"the {extra} adapter needs {error.name}; in a checkout: pip install '.[{extra}]'"
        raise ModuleNotFoundError(advice, name=error.name) from None
