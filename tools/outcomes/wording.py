"""Reads a game as named values, and words how two plays of one trial differ."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from llgym.cards.card import COLOURS
from llgym.core.card_tables import Tables
from llgym.core.codes import AREAS, Flag, PlayerStat, Stat, Zone
from llgym.core.primitives import each
from llgym.core.records import code_names
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.record import NO_CARD, Energy, GameState, Player
from llgym.engine.state.stats import card_value, lane, player_value, price_of, yell_hearts
from llgym.game.positions import vocabulary as words
from tools.outcomes.trial import FILLER, IDS

NOTHING = "nothing"
_LABELS = {number: label for label, number in IDS.items()}
_ZONES = {**words.ZONES, "deck": Zone.DECK, "held": Zone.HELD}
_NEEDS = {f"needs {name}": stat for name, stat in words.NEEDS.items()}
# Effects that no stored position holds, since only constant abilities give them.
_MARKS = {s: name for s, name in code_names(Stat).items() if s not in words.CARD_EFFECTS.values()}
_HEARTS = (*COLOURS, "wild")
_ANEW = "entered again"
_GAINED = (Stat.GRANTED, Stat.LENT)


class Question(NamedTuple):
    player: int
    offered: tuple[str, ...]
    answer: str


class State(NamedTuple):
    places: dict[tuple[int, int], str]  # by player and slot
    decks: list[list[int]]  # top card first
    amounts: dict[tuple[int, int, str], int]  # by player, slot or NO_CARD, and name; none is 0
    marks: set[tuple[int, int, str]]


class Reader:
    """Reads the games that begin from one position."""

    def __init__(self, start: GameState, db: Tables) -> None:
        self.db = db
        self.decked = [p.cards[Zone.DECK] for p in start.players]
        self.hidden = [p.cards[Zone.DECK] | p.cards[Zone.HAND] for p in start.players]
        self.labels = []
        for p, whose in zip(start.players, ("", "their "), strict=True):
            labels = [_LABELS[number] for number in p.ids[:] if number]
            fillers = (f"{whose}d{depth}" for depth in itertools.count(1))
            self.labels.append([next(fillers) if name == FILLER else name for name in labels])

    def read(self, g: GameState) -> State:
        state = State({}, [], {}, set())
        for player, p in enumerate(g.players):
            cards = p.cards[:]
            for name, zone in _ZONES.items():
                state.places.update(((player, slot), name) for slot in each(cards[zone]))
            state.decks.append(p.deck[: p.deck_size][::-1])
            amounts = [*self._stage(p, player, state), *self._changed(g, player, state)]
            amounts += self._totals(p)
            state.amounts.update(((player, at, name), n) for at, name, n in amounts if n)
            seen = p.owner_knows & cards[Zone.DECK] & self.decked[player]
            shown = p.rival_knows & (cards[Zone.DECK] | cards[Zone.HAND]) & self.hidden[player]
            state.marks.update((player, slot, "seen") for slot in each(seen))
            state.marks.update((player, slot, "shown") for slot in each(shown))
            if colour := p.rules[PlayerStat.YELL_COLOUR]:
                state.marks.add((player, NO_CARD, f"yell is {COLOURS[colour - 1]}"))
        if g.fault:
            state.marks.add((0, NO_CARD, "engine fault"))
        return state

    def _stage(self, p: Player, player: int, state: State) -> Iterator[tuple[int, str, int]]:
        for area, member in zip(AREAS, p.members, strict=True):
            slot = member.slot
            if slot == NO_CARD:
                continue
            state.places[player, slot] = area
            state.places.update(((player, at), f"under {area}") for at in each(member.under))
            if member.flags & Flag.WAITING:
                state.marks.add((player, slot, "waiting"))
            if member.flags & Flag.ENTERED:
                state.marks.add((player, slot, _ANEW))
            if member.base_colour or member.base_hearts != member.card:
                state.marks.add((player, slot, "with new base hearts"))
            printed = self.db.cards[member.card].values[:]
            values, aura = member.values[:], member.aura[:]
            for name, stat in words.GAINS.items():
                yield slot, name, values[stat] + aura[stat] - printed[stat]
            yield slot, "base_blades", member.base_blades - printed[Stat.BLADES]
            yield slot, "energy_under", member.energy

    def _changed(self, g: GameState, player: int, state: State) -> Iterator[tuple[int, str, int]]:
        """What effects have done to cards, apart from members' own numbers."""
        p = g.players[player]
        changes = Counter(
            (slot, g.modifier_stats[index])
            for index in range(g.modifier_count)
            if owner_of(g.modifier_cards[index]) == player
            for slot in each(slots_of(g.modifier_cards[index]))
        )
        state.marks.update((player, at, _MARKS[stat]) for at, stat in changes if stat in _MARKS)
        for slot in {slot for slot, _ in changes}:
            yield slot, "abilities", sum(changes[slot, stat] for stat in _GAINED)
            if has(p.cards[Zone.STAGE], slot):
                continue
            printed = self.db.cards[p.ids[slot]].values
            for name, stat in (
                (words.GAINS | _NEEDS) if has(p.lives, slot) else words.GAINS
            ).items():
                if name in _NEEDS or stat > Stat.WILD:
                    yield slot, name, card_value(g, self.db, player, slot, stat) - printed[stat]
            if has(p.cards[Zone.HAND] & ~p.lives, slot):
                yield slot, "price", price_of(g, self.db, player, slot) - printed[Stat.COST]

    def _totals(self, p: Player) -> Iterator[tuple[int, str, int]]:
        totals = {name: player_value(p, rule) for name, rule in words.PLAYER_EFFECTS.items()}
        totals |= {
            "energy": all_energy(p),
            "active_energy": active_energy(p),
            "frozen_energy": p.energy[Energy.FROZEN_WAITING] + p.energy[Energy.FROZEN_ACTIVE],
            "surplus": p.surplus[Stat.WILD],
        }
        if hearts := yell_hearts(self.db, p):
            totals |= {f"yell {name}": lane(hearts, at) for at, name in enumerate(_HEARTS)}
        return ((NO_CARD, name, amount) for name, amount in totals.items())


def differences(
    reader: Reader, asked_before: list[Any], before: State, asked: list[Any], after: State
) -> str:
    parts = [*_questions(_without(asked, asked_before)), *_changes(reader, before, after)]
    spared = [each for each in _without(asked_before, asked) if isinstance(each, Question)]
    if spared and not parts:
        parts = [f"no longer {text}" for text in _questions(spared)]
    return "; ".join(parts).replace("_", " ") or NOTHING


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    rest = list(items)
    for other in others:
        if other in rest:
            rest.remove(other)
    return rest


def _questions(asked: list[Any]) -> Iterator[str]:
    """Picks from one offer are told together."""
    runs: list[Any] = []
    for item in asked:
        last = runs[-1][-1] if runs else None
        if isinstance(item, Question) and isinstance(last, Question) and item.player == last.player:
            rest = tuple(name for name in last.offered if name != last.answer)
            if item.offered in (last.offered, rest):
                runs[-1].append(item)
                continue
        runs.append([item])
    for run in runs:
        if isinstance(run[0], str):
            yield run[0]
            continue
        verb = "they choose" if run[0].player else "chooses"
        answers = ", ".join(_runs(question.answer for question in run))
        offered = "/".join(run[0].offered)
        yield f"{verb} {answers}" + ("" if offered == "yes/no" else f" of {offered}")


def _changes(reader: Reader, before: State, after: State) -> Iterator[str]:
    def names(cards: Iterable[tuple[int, int]]) -> str:
        return " ".join(_runs(reader.labels[player][slot] for player, slot in cards))

    def subject(player: int, slots: list[int]) -> str:
        if slots == [NO_CARD]:
            return "their " * player
        return names((player, slot) for slot in slots) + " "

    moved = defaultdict(list)
    for card, place in sorted(after.places.items()):
        if place not in (before.places.get(card), "deck"):
            moved["their " * card[0] + place].append(card)
    yield from (f"{names(cards)} to {place}" for place, cards in moved.items())
    for player, deck in enumerate(after.decks):
        if deck != [slot for slot in before.decks[player] if slot in deck]:
            yield f"{'their ' * player}deck is {names((player, slot) for slot in deck)}"

    told: dict[tuple[int, int], list[str]] = defaultdict(list)
    for key in sorted(before.marks ^ after.marks):
        # A card that has gone is not told as having lost its state.
        if key[2] == _ANEW and before.places.get(key[:2]) not in AREAS:
            continue
        if key in after.marks:
            told[key[:2]].append(key[2])
        elif key[2] == "waiting" and after.places.get(key[:2]) in AREAS:
            told[key[:2]].append("active")
    for key in sorted(before.amounts.keys() | after.amounts.keys()):
        change = after.amounts.get(key, 0) - before.amounts.get(key, 0)
        if change and (key in after.amounts or _stayed(before, after, key[:2])):
            told[key[:2]].append(f"{key[2]} {change:+}")
    alike = defaultdict(list)
    for (player, slot), changes in sorted(told.items()):
        alike[player, slot == NO_CARD, ", ".join(changes)].append(slot)
    yield from (subject(player, slots) + text for (player, _, text), slots in alike.items())


def _stayed(before: State, after: State, card: tuple[int, int]) -> bool:
    places = {before.places.get(card), after.places.get(card)}
    return len(places) == 1 or places <= set(AREAS)


def _runs(labels: Iterable[str]) -> list[str]:
    """Shortened as in `3×A` and `d1-d4`."""
    runs: list[str] = []
    previous = ""
    for label, copies in itertools.groupby(labels):
        count = len(list(copies))
        filler = re.fullmatch(r"((?:their )?d)(\d+)", label)
        if filler and previous == f"{filler[1]}{int(filler[2]) - 1}":
            runs[-1] = f"{runs[-1].partition('-')[0]}-d{filler[2]}"
        else:
            runs.append(f"{count}×{label}" if count > 1 else label)
        previous = label
    return runs
