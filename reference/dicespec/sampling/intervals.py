"""95% confidence intervals."""

from collections import Counter
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

#: The standard errors to each side.
Z = NormalDist().inv_cdf(0.975)


def wilson(rate: float, games: int) -> tuple[float, float]:
    """Return the 95% score interval of a rate, which stays sound near 0 and 1."""
    if not games:
        return 0.0, 1.0
    weight = Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - reach), (1.0 if rate == 1 else centre + reach)


def around_mean(samples: Counter[Any]) -> tuple[float, float, float]:
    """Return the mean of two or more numbers, and the ends of its 95% interval."""
    mean, error = fmean(samples.elements()), stdev(samples.elements()) / sqrt(samples.total())
    return mean, mean - Z * error, mean + Z * error
