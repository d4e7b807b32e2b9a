"""Orders a function's blocks so that lanes which part meet again as early as they can."""

import math
from collections import defaultdict

Place = tuple[str, bool]  # a block's label, and whether this is the end of the loop that it heads


def lay_out(successors: dict[str, list[str]], entry: str) -> list[Place]:
    """The reachable blocks, each after all that lead to it, and each loop in one piece.

    Lanes that go round a loop again gather at its end, and those that leave it wait after that.
    """
    rank = {label: index for index, label in enumerate(_reverse_postorder(successors, entry))}
    predecessors = defaultdict(list)
    for label in rank:
        for successor in successors[label]:
            predecessors[successor].append(label)

    loops: dict[str, list[float]] = defaultdict(list)  # the heads around a block, outermost first
    ends = {}
    for head in rank:
        body, unvisited = set(), [head]
        while unvisited:
            later = {p for p in predecessors[unvisited.pop()] if rank[p] >= rank[head]} - body
            body |= later
            unvisited += later
        for label in body:
            loops[label].append(rank[head])
        if body:
            ends[head, True] = [*loops[head], math.inf]
    keys = {(label, False): [*loops[label], rank[label]] for label in rank} | ends
    return sorted(keys, key=keys.__getitem__)


def _reverse_postorder(successors: dict[str, list[str]], entry: str) -> list[str]:
    order, seen, path = [], {entry}, [(entry, iter(successors[entry]))]
    while path:
        label = next((each for each in path[-1][1] if each not in seen), None)
        if label is None:
            order.append(path.pop()[0])
        else:
            seen.add(label)
            path.append((label, iter(successors[label])))
    return order[::-1]
