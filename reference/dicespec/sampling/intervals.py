"""95% confidence intervals."""

from collections import Counter
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

#: The standard errors to each side.
Z = NormalDist().inv_cdf(0.975)
# The same for Student's t, with 1 to 4 degrees of freedom.
_FEW = 12.7062, 4.3027, 3.1824, 2.7764
# With more, Fisher's series in 1 / freedom comes within 0.001.
_SERIES = 2.372271, 2.822499, 2.555850, 1.589534


def wilson(rate: float, games: int) -> tuple[float, float]:
    """Return the 95% score interval of a rate, which stays sound near 0 and 1."""
    if not games:
        return 0.0, 1.0
    weight = Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - reach), (1.0 if rate == 1 else centre + reach)


def student(freedom: int) -> float:
    """Return the standard errors to each side, when the error is itself an estimate."""
    if freedom <= len(_FEW):
        return _FEW[freedom - 1]
    return Z + sum(term / freedom**power for power, term in enumerate(_SERIES, 1))


def around_mean(samples: Counter[Any], most: float) -> tuple[float, float, float]:
    """Return the mean of two or more numbers from ``-most`` to ``most``, and its 95% interval."""
    mean, size = fmean(samples.elements()), samples.total()
    reach = student(size - 1) * stdev(samples.elements()) / sqrt(size)
    return mean, max(mean - reach, -most), min(mean + reach, most)
