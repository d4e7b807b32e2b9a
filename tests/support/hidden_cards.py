"""Copies of a game that differ only in what one player cannot see."""

import llgym
from llgym.core.codes import Zone
from llgym.core.primitives import each
from llgym.engine.rules.setup import index_cards
from llgym.game.actions import numbers_in
from llgym.game.records.one_record import tables


def shuffle_unknown(deck, known, rng):
    places = [place for place in range(len(deck)) if place not in known]
    for place, card in zip(
        places, rng.sample([deck[at] for at in places], len(places)), strict=True
    ):
        deck[place] = card


def rearranged(game, viewer, rng, new_cards=False):
    """A copy whose record has the hidden cards in other places, without `determinize`'s help."""
    twin = game.copy()
    for player, p in enumerate(twin.state.players):
        own = player == viewer
        zones = [Zone.DECK] if own else [Zone.DECK, Zone.HAND, Zone.SET]
        unknown = sum(p.cards[zone] for zone in zones) & ~(p.owner_knows if own else p.rival_knows)
        moved = {}
        for part in (*p.group_places, ~sum(p.group_places)):
            hidden = list(each(unknown & part))
            moved |= dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))

        def followed(slots, moved=moved):
            return sum(1 << moved.get(slot, slot) for slot in each(slots))

        for zone in zones:
            p.cards[zone] = followed(p.cards[zone])
        p.owner_knows, p.rival_knows = followed(p.owner_knows), followed(p.rival_knows)
        p.deck[: p.deck_size] = [moved.get(slot, slot) for slot in p.deck[: p.deck_size]]
        if new_cards and not own:
            shown = {p.ids[slot] for slot in each(p.seen)}
            for slot in each(unknown):
                if p.ids[slot] not in shown:
                    p.ids[slot] = rng.choice(llgym.playable_cards()).id
            index_cards(tables(), p)
    return twin


def with_another_list(game, viewer, rng):
    """The same game, had the opponent brought other cards. That moves all their slots."""
    position = game.position()
    theirs, pool = position["players"][1 - viewer], llgym.playable_cards()
    keep = {name.partition("#")[0] for name in theirs.get("shown", []) + theirs.get("exposed", [])}
    keep |= {theirs["deck"][depth] for depth in theirs.get("exposed_deck", [])}
    p = game.state.players[1 - viewer]
    keep |= set(numbers_in(p, p.seen))
    for zone in ("hand", "face_down", "deck"):
        theirs[zone] = [c if c in keep else rng.choice(pool).number for c in theirs.get(zone, [])]
    theirs.pop("copy_order", None)
    return llgym.Game.from_position(position)
