"""Whether bills can be shared among so many heaps that each stays under the minimum."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import gcd, prod
from typing import NamedTuple

from dicespec.core.game import replaced


class Packing(NamedTuple):
    """The heaps if there are any, how that is known, and the cases that it took."""

    heaps: list[list[int]] | None
    why: str = ""
    cases: int = 1


def pack(bills: Sequence[int], heaps: int, minimum: int, limit: int) -> Packing | None:
    """Find such heaps or show that there are none. ``None`` if that takes over ``limit`` cases."""
    unit = gcd(*bills) or 1
    room = (minimum - 1) // unit * unit
    if why := plainly_too_much(bills, heaps, room):
        return Packing(None, why)
    if len(found := first_fit(bills, room)) <= heaps:
        return Packing(found)
    cases = prod(count + 1 for count in Counter(bills).values())
    if cases > limit:
        return None
    found = best_fit(bills, room)
    why = "No way to share out the others leaves that one open"
    return Packing(found, cases=cases) if len(found) <= heaps else Packing(None, why, cases)


def plainly_too_much(bills: Sequence[int], heaps: int, room: int) -> str | None:
    """Give a count that rules out any packing, if there is one."""
    if any(bill > room for bill in bills):
        return "Another bill still closes a pile on its own"
    if sum(bills) > heaps * room:
        return "The others are worth too much to leave that one open"
    if any(rank > heaps * (room // bill) for rank, bill in enumerate(sorted(bills)[::-1], 1)):
        return "The others are too many to leave that one open"
    return None


def first_fit(bills: Sequence[int], room: int) -> list[list[int]]:
    """Put each bill, largest first, on the first heap with room. Quick, but not always best."""
    heaps: list[list[int]] = []
    for bill in sorted(bills, reverse=True):
        heap = next((heap for heap in heaps if sum(heap) + bill <= room), None)
        if heap is None:
            heaps.append([bill])
        else:
            heap.append(bill)
    return heaps


def best_fit(bills: Sequence[int], room: int) -> list[list[int]]:
    """Use the fewest heaps, by finding the best order for every part of the bills in turn.

    An order is better if it needs fewer heaps, or as many with less in the last.
    """
    values, counts = zip(*Counter(bills).items(), strict=True)
    parts = product(*(range(count + 1) for count in counts))
    nothing = next(parts)
    # For each part: its heaps, what the last one holds, the last bill, and the part before it.
    best = {nothing: (0, room, 0, nothing)}
    for part in parts:
        options = []
        for index, bill in enumerate(values):
            if part[index]:
                before = replaced(part, index, part[index] - 1)
                used, last, _, _ = best[before]
                load = (used, last + bill) if last + bill <= room else (used + 1, bill)
                options.append((*load, bill, before))
        best[part] = min(options)
    heaps: list[list[int]] = [[] for _ in range(best[counts][0])]
    while counts != nothing:
        used, _, bill, counts = best[counts]
        heaps[used - 1].append(bill)
    return heaps
