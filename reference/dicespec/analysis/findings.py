"""What a search or an estimate found, and how far it can be trusted. Every interval is 95%."""

from collections.abc import Sequence
from functools import partial
from math import dist, hypot, isclose, sqrt
from operator import sub
from statistics import NormalDist, fmean

from attrs import frozen

from dicespec.engine.kit import Payoffs, Unit

#: The standard errors to each side of an interval.
_Z = NormalDist().inv_cdf(0.975)
# The same for Student's t, with 1 to 4 degrees of freedom.
_FEW = 12.7062, 4.3027, 3.1824, 2.7764
# With more, Fisher's series in 1 / freedom comes within 0.001.
_SERIES = 2.372271, 2.822499, 2.555850, 1.589534

#: Whether two values differ only by rounding.
are_level = partial(isclose, rel_tol=1e-12, abs_tol=1e-9)


@frozen
class Figure:
    """An expected amount or a chance. Only an estimate has an ``interval``, which is a 95% one."""

    value: float
    interval: tuple[float, float] | None = None

    @property
    def margin(self) -> float:
        """How far the interval reaches from the value, on its longer side."""
        return max(abs(end - self.value) for end in self.interval or [self.value])


@frozen
class Findings:
    """The payoffs to expect from each of several starts, and the unit of each payoff."""

    how: str
    means: Sequence[Payoffs]
    units: Sequence[Unit]
    #: For each start of an estimate, and each payoff, the results. The nth met the same dice.
    draws: Sequence[Sequence[Sequence[float]]] = ()

    @property
    def playouts(self) -> int:
        """How many were played from each start: none, if the findings are exact."""
        return len(self.draws[0][0]) if self.draws else 0

    def figures(self, start: int) -> list[Figure]:
        """Return all the means of one start."""
        return [self.figure(start, payoff) for payoff in range(len(self.means[start]))]

    def figure(self, start: int, payoff: int) -> Figure:
        """Return one mean, with its interval if it is an estimate."""
        mean, is_chance = self.means[start][payoff], self.units[payoff] == "chance"
        # Rounding may have left -0.0, or a chance just outside its range.
        mean = min(max(0.0, mean), 1.0) if is_chance else mean + 0.0
        if not self.draws:
            return Figure(mean)
        reach = _reach(self.draws[start][payoff])
        if not is_chance:
            return Figure(mean, (mean - reach, mean + reach))
        # Results that vary less than wins and losses do count as more games.
        games = mean * (1 - mean) * (_Z / hypot(reach, 1 / self.playouts)) ** 2
        return Figure(mean, wilson(mean, max(games, self.playouts)))

    def gap(self, start: int, other: int, payoff: int) -> tuple[float, float]:
        """Return how far one start is ahead of another, and the margin to each side of that."""
        ahead = self.means[start][payoff], self.means[other][payoff]
        gap = 0.0 if are_level(*ahead) else sub(*ahead)
        if start == other or not self.draws:
            return gap, 0.0
        paired = [*map(sub, self.draws[start][payoff], self.draws[other][payoff])]
        # Results that all agree prove little: the next game might have gone the other way.
        return gap, hypot(_reach(paired), (self.units[payoff] == "chance") * _Z / self.playouts)


def best_for(seat: int, options: Sequence[Payoffs]) -> int:
    """Each player takes the option of most value to themselves, and of equal ones the first."""
    most = max(option[seat] for option in options)
    return next(n for n, option in enumerate(options) if are_level(option[seat], most))


def _reach(results: Sequence[float]) -> float:
    """Return the margin of the mean of independent results."""
    n = len(results)
    return student(n - 1) * dist(results, [fmean(results)] * n) / sqrt(n * (n - 1))


def wilson(rate: float, games: float) -> tuple[float, float]:
    """Return the 95% score interval of a rate, which stays sound near 0 and 1."""
    if not games:
        return 0.0, 1.0
    weight = _Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - reach), (1.0 if rate == 1 else centre + reach)


def student(freedom: int) -> float:
    """Return the standard errors to each side, when the error is itself an estimate."""
    if freedom <= len(_FEW):
        return _FEW[freedom - 1]
    return _Z + sum(term / freedom**power for power, term in enumerate(_SERIES, 1))
