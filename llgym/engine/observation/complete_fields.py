"""The fields that the `complete` mode adds to those of `standard`."""

from llgym.core.card_rows import CARD_ID, HEART_ORDER, Field, offsets, one_each
from llgym.core.codes import SLOTS, Does, Kind, Pick, PlayerStat
from llgym.core.opcodes import QUERY_REGISTERS
from llgym.engine.state.record import GROUPS, PlayStep, Step

PLAYER_EFFECTS = (
    *("total_score", "yell_size", "set_limit", "cannot_live", "no_readying"),
    *("no_success_on_tie", "yell_from_bottom", "yell_colour", "gift_colour", "gift_cost"),
)
# Compiled code holds no arrays, so the PlayerStat of each column is packed in an integer.
EFFECT_BY_COLUMN = sum(
    getattr(PlayerStat, name.upper()) << 5 * column for column, name in enumerate(PLAYER_EFFECTS)
)
EFFECT_COLUMNS = len(PLAYER_EFFECTS)
NAMED_REGISTERS = 11
assert NAMED_REGISTERS < QUERY_REGISTERS
_WIDE = "in two values, like an id"

ABILITY_FIELDS = (
    Field("ability", 1, 2, "which of the card's printed abilities it is, from 1; 0 for another"),
    Field("keywords", 1, 64, f"that ability's kinds, as bits: {one_each(Kind)}"),
    Field("does", 2, 256, f"what is in it, as bits {_WIDE}: {one_each(Does)}"),
)
MOMENT_FIELDS = (
    Field("step", 1, 16, f"the turn's next step, from 0: {one_each(Step)}"),
    Field("later_turns", 1, 256, "the turns past the 255th, up to 255"),
    Field("ended", 1, 1, "1 if the game is over, 2 if a limit stopped it"),
    Field("winner", 2, 1, "1 at the winner: you, the opponent"),
    Field("may_keep", 2, 1, "1 for each of you who won this turn's live"),
    Field("has_kept", 2, 1, "1 for each of you who has placed that live"),
    Field("activations", 1, 8, "the abilities that you have activated in this main phase"),
    Field("pick", 4, 1, f"1 for each rule of your pick: {one_each(Pick)}"),
    Field("energy_job", 4, 1, "1 at what your energy pick does: pay, ready, return, put under"),
    Field("energy_area", 1, 2, "1 more than the area that it goes under"),
    Field("play_step", 1, 4, f"what your play does next, from 0: {one_each(PlayStep)}"),
    Field("batons", 3, 1, "1 for each area whose member that play has taken over from"),
    *ABILITY_FIELDS,
    Field("gone", 1, 1, "1 if the card with that ability, which is asking you, has left"),
    Field("began_in", 3, 1, "1 at the area where that card was when the ability began"),
    Field("noted_colour", 1, 4, "the colour that was last chosen, from 0"),
    Field("numbers", NAMED_REGISTERS, 4, "the numbers that the ability remembers"),
)
SIDE_STATE_FIELDS = (
    Field(
        "effects",
        EFFECT_COLUMNS,
        2,
        f"each of these, if above 0: {', '.join(PLAYER_EFFECTS).replace('_', ' ')}. "
        "A colour counts from 1. The gift is a blade heart for yelled members of up to that cost.",
    ),
    Field("cuts", EFFECT_COLUMNS, 2, "how far each of them is below 0"),
    Field("surplus", 7, 4, f"surplus hearts: {HEART_ORDER}"),
    Field("yell_score", 1, 2, "what the yell has added to the score"),
    Field("loose_energy", 1, 2, "energy whose member has just left"),
    Field("refreshed", 1, 1, "1 if the deck was refreshed this turn"),
    Field("energy_returned", 1, 1, "1 if energy went back to its deck this turn"),
    Field("live_zone_entries", 1, 2, "cards put in the live zone this turn"),
    Field("energy_readied_by", 2, 256, f"the groups whose cards did so this turn, as bits {_WIDE}"),
    Field("members_readied_by", 2, 256, "likewise"),
)
MEMBER_STATE_FIELDS = (
    Field("deficit", 11, 4, "how far its hearts, blades, cost and score are below 0"),
    Field("came_from", 2, 1, "1 if it entered this turn from the hand, or the waiting room"),
    Field("base_blades", 1, 4, "its blades before anything is added"),
    Field("base_cost", 1, 8, "its cost, likewise"),
    Field("base_hearts", 2, 256, "the id of the card whose hearts it has"),
    Field("base_colour", 1, 4, "0, or 1 more than the colour that those have become"),
    Field("baton_from", 4, 256, "the ids of the members that it took over from this turn"),
    Field("baton_cost", 1, 8, "their cost"),
    Field("moved_by", 2, 256, f"the groups whose cards moved it this turn, as bits {_WIDE}"),
)
CARD_STATE_FIELDS = (
    Field("needs", 8, 4, f"a live's current needs: {HEART_ORDER}, any"),
    Field("score", 1, 8, "a live's current score"),
    Field("silenced", 2, 1, "above 0 if a live's live start, or live success, abilities are off"),
    Field("discount", 1, 8, "how much less it costs to play"),
    *(
        field._replace(name=f"gained_{field.name}", meaning=meaning)
        for field, meaning in zip(
            ABILITY_FIELDS,
            ("how many abilities it has gained", "their keywords, as bits", "what is in them"),
            strict=True,
        )
    ),
    Field(
        "recoloured", 2, 64, "the colours of its hearts that have changed, as bits, and to which"
    ),
    Field("uses", 2, 2, "this turn's uses of its first and its second limited ability"),
    Field("history", 1, 2, "this turn: 1 if it entered, plus 2 if it left the live zone"),
    Field("readied", 1, 4, "the areas, as bits, whose members it readied this turn"),
    Field("waiting", 1, 2, "how many of the waiting abilities are its own"),
    Field("awaited", 1, 2, "how many of them are about it"),
    Field("pick_order", 1, 4, "its place among the cards that you have picked in order, from 1"),
    Field(
        "remembered", 2, 256, f"the asking ability's sets of cards that hold it, as bits {_WIDE}"
    ),
    Field("group", 1, 2, "for a card in your deck: its group, from 1"),
)
DECK_FIELDS = (
    Field("group", SLOTS, 2, "the group of each place from the top, from 1"),
    Field("known", SLOTS, 2, "1 if its owner knows its card, plus 2 if the other player does"),
)
SHOWN_FIELDS = (
    CARD_ID,
    Field("copies", 1, 4, "how many copies the other player knows the list to have"),
    Field("hidden", 1, 4, "how many of those are in the deck, the hand or face down"),
    Field("groups", GROUPS, 4, "the most copies that each group's places can hold"),
    Field("recent", 1, 128, "bit `n` is set if it is the `n`th last card played or performed"),
)
TRIGGER_FIELDS = (
    Field("whose", 1, 2, "1 yours, 2 the opponent's"),
    CARD_ID,
    *ABILITY_FIELDS,
    Field("repeats", 1, 2, "how often it has triggered"),
    Field(
        "state", 3, 1, "1 if its card has left; if it awaits a live's start; if it costs nothing"
    ),
    Field("subjects", 1, 2, "how many cards it is about"),
)
EVENT_FIELDS = (
    Field(
        "kind",
        1,
        4,
        "1 a member entered, 2 an ability resolved, 3 cards moved, 4 cards were revealed, "
        "5 a refresh, 6 a heart check",
    ),
    Field("whose", 1, 2, "1 yours, 2 the opponent's"),
    CARD_ID._replace(meaning="the lowest id among its cards; 0 if they were not shown"),
    Field("number", 1, 4, "the area from 0, the ability from 1, the live's result, or the cards"),
    Field("origin", 1, 8, "the zone that cards left, as in a card's row; 4 is the stage"),
    Field("destination", 1, 8, "where they went: 9 under, 17 top, 18 bottom, 19 shuffled under"),
)
AbilityPart, Moment = offsets(ABILITY_FIELDS), offsets(MOMENT_FIELDS)
SideState, MemberState = offsets(SIDE_STATE_FIELDS), offsets(MEMBER_STATE_FIELDS)
CardState, DeckPlaces = offsets(CARD_STATE_FIELDS), offsets(DECK_FIELDS)
Json, Waiting, Happened = offsets(SHOWN_FIELDS), offsets(TRIGGER_FIELDS), offsets(EVENT_FIELDS)
