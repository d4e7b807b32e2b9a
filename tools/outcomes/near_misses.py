"""Small changes to a trial: those that shrink it, and those that may just miss a condition."""

import re
from collections.abc import Iterator

from llgym.core.codes import AREAS
from tools.outcomes.trial import LETTERS, LIVE_PLACES, THIS, Piece, Trial

_ORDER = (*AREAS, "under", "live_zone", "hand", "deck", "deck_bottom", "yell", "waiting_room")


def _with_piece(trial: Trial, at: int, *pieces: Piece) -> Trial:
    return trial._replace(pieces=(*trial.pieces[:at], *pieces, *trial.pieces[at + 1 :]))


def _each_without(items: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (items[:at] + items[at + 1 :] for at in range(len(items)))


def smaller(trial: Trial) -> Iterator[Trial]:
    yield from (trial._replace(answers=rest) for rest in _each_without(trial.answers))
    yield from (trial._replace(facts=rest) for rest in _each_without(trial.facts))
    if len(trial.moves) > 1:
        yield from (trial._replace(moves=rest) for rest in _each_without(trial.moves))
    for at, piece in reversed(list(enumerate(trial.pieces))):
        if piece.label != THIS and not any(piece.label in move.split() for move in trial.moves):
            yield _with_piece(trial, at)
    for at, piece in enumerate(trial.pieces):
        for traits in _each_without(piece.traits):
            yield _with_piece(trial, at, piece._replace(traits=traits))
        if piece.copies > 1:
            yield _with_piece(trial, at, piece._replace(copies=piece.copies - 1))


def _nudged(items: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for at, item in enumerate(items):
        if found := re.fullmatch(r"(.*=)(\d+)", item):
            size = int(found[2])
            for number in dict.fromkeys((max(0, size - 1), size + 1, min(3 * size, 30))):
                yield (*items[:at], f"{found[1]}{number}", *items[at + 1 :])


def _other_kind(piece: Piece) -> Piece:
    swapped = {"hearts.": "needs.", "needs.": "hearts."}
    kept = tuple(
        re.sub(r"^(hearts|needs)\.", lambda found: swapped[found[0]], trait)
        for trait in piece.traits
        if not re.match(r"live$|cost|score|blades", trait)
    )
    return piece._replace(traits=kept if "live" in piece.traits else ("live", *kept))


def neighbours(trial: Trial) -> list[Trial]:
    """The near misses: one thing less, one more, or one in another place."""
    places = {piece.place for piece in trial.pieces}
    letter = min(set(LETTERS) - {piece.label for piece in trial.pieces}, default="")

    def free(owner: int) -> list[str]:
        return [at for area in AREAS if (at := "their " * owner + area) not in places][::2]

    near = [*smaller(trial), *(trial._replace(facts=facts) for facts in _nudged(trial.facts))]
    near.append(trial._replace(moves=trial.moves + trial.moves[-1:]))
    near.append(trial._replace(answers=(*trial.answers, "no")))
    near += [trial._replace(facts=(*trial.facts, f"used.this=[{uses}]")) for uses in (1, 2)]
    for at, piece in enumerate(trial.pieces):
        near += [_with_piece(trial, at, piece._replace(traits=t)) for t in _nudged(piece.traits)]
        if piece.label == THIS or not letter:
            continue
        twin = piece._replace(label=letter, copies=1)
        if piece.zone in LIVE_PLACES:
            near.append(_with_piece(trial, at, piece, twin))
        elif piece.zone in AREAS:
            near += [
                _with_piece(trial, at, piece, twin._replace(place=p)) for p in free(piece.owner)
            ]
        else:
            near += [
                _with_piece(trial, at, piece, twin),
                _with_piece(trial, at, _other_kind(piece)),
            ]
    for owner in range(2) if letter else ():
        near += [trial._replace(pieces=(*trial.pieces, Piece(p, letter))) for p in free(owner)]
    swaps = ({"left": "center", "center": "left"}, {"center": "right", "right": "center"})
    return near + [_reworded(trial, r"\b(left|center|right)\b", swap) for swap in swaps]


def _reworded(trial: Trial, pattern: str, words: dict[str, str]) -> Trial:
    text = re.sub(pattern, lambda found: words.get(found[0], found[0]), str(trial))
    return Trial.parse(*text.split(" | "))


def tidied(trial: Trial) -> Trial:
    """With the places in a fixed order, and no gap in the letters."""

    def rank(piece: Piece) -> tuple[int, int, str]:
        zone = piece.zone.split()[0]
        return piece.owner, _ORDER.index(zone) if zone in _ORDER else len(_ORDER), piece.place

    trial = trial._replace(pieces=tuple(sorted(trial.pieces, key=rank)))
    # Letters decide which answer comes first, so they keep their order.
    used = sorted({piece.label for piece in trial.pieces} - {THIS})
    letters = dict(zip(used, LETTERS, strict=False))
    return _reworded(trial, r"(?<=[ ×\[])[A-Z](?=[( ;,\]]|$)", letters)
