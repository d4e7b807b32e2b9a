"""The network's layers, in whole numbers, and its choice of an action.

A trunk reads the situation. From it come the win chance, and the biases and output weights of a
small layer that scores each legal action.
"""

from llgym.core.card_tables import Tables
from llgym.core.primitives import (
    address_of,
    copy_bytes,
    each,
    local_bytes,
    rule,
)
from llgym.core.vectors import BLOCK, INT16_MAX, INT16_MIN, Layer, add_lanes, dot_block
from llgym.engine.menu.features import (
    LANE_BYTES,
    OPTION_BYTES,
    OPTION_NUMBERS,
    SITUATION_BYTES,
    Situation,
)
from llgym.engine.menu.options import describe_option
from llgym.engine.menu.situation import describe_situation
from llgym.engine.policies.network.layout import (
    NOISES,
    SIGMOID_SHIFT,
    SIGMOID_STEPS,
    TRUNK,
    WIDTH,
    Activations,
    PackedNetwork,
    activations_at,
    journal_at,
    network_at,
)
from llgym.engine.policies.network.trunk import run_trunk
from llgym.engine.policies.opinion import ONE, opinion_at
from llgym.engine.rules.decisions import legal_count
from llgym.engine.state.chance import roll
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import ACTION_BLOCKS, GameState

ONE_BITS = ONE.bit_length() - 1


@Layer(TRUNK, 2 * WIDTH, INT16_MIN)
def head_layer() -> None:
    """Gives the biases of the option layer, and the weights of its outputs."""


@Layer(TRUNK, BLOCK, 0)
def judge_layer() -> None:
    """Its outputs add up to the logit of the win chance."""


@Layer(OPTION_NUMBERS, WIDTH, 0)
def option_layer() -> None:
    """Reads one action."""


@rule
def think(
    g: GameState, db: Tables, weights: int, temperature: int, key: int, opinion: int, memory: int
) -> int:
    """As `llgym.engine.policies.link.consult` describes it."""
    scratch = local_bytes()
    layers, net = activations_at(address_of(scratch)), network_at(weights)
    m = layers.features
    describe_situation(m, g, db)
    run_trunk(layers, net, memory, g.to_move)
    run_heads(layers, net)
    recording = net.journal != 0 and has_room(net, legal_count(g))
    best, best_score, chosen, options = 0, 0, 0, 0
    for block in range(ACTION_BLOCKS):
        for index in each(g.legal[block]):
            action = action_id(block, index)
            describe_option(m, g, db, action)
            score = m.option.logit = option_logit(layers, net)
            if opinion:
                opinion_at(opinion).logits[action] = score
            if recording:
                journal = journal_at(net.journal)
                place = journal.options[journal.option_count + options]
                copy_bytes(address_of(place), address_of(m.option), OPTION_BYTES)
            if temperature:
                # The highest logit under Gumbel noise is a draw from the softmax.
                score += temperature * net.noises[roll(key, action, NOISES)] >> ONE_BITS
            if score > best_score or not options:
                best, best_score, chosen = action, score, options
            options += 1
    if opinion or recording:
        value = value_logit(layers, net)
        if opinion:
            step = (value >> SIGMOID_SHIFT) + SIGMOID_STEPS // 2
            opinion_at(opinion).win_chance = net.sigmoid[max(0, min(step, SIGMOID_STEPS - 1))]
        if recording:
            record_decision(m.situation, g, net, value, chosen, options)
    return best


@rule
def run_heads(layers: Activations, net: PackedNetwork) -> None:
    trunk = address_of(layers.trunk)
    weights, biases = address_of(net.head_weights), address_of(net.head_biases)
    head_layer(address_of(layers.heads), trunk, weights, biases, net.head_shift)


@rule
def option_logit(layers: Activations, net: PackedNetwork) -> int:
    option, hidden, heads = (
        layers.features.option,
        address_of(layers.hidden),
        address_of(layers.heads),
    )
    for lanes in range(2 * WIDTH // LANE_BYTES):
        at = lanes * LANE_BYTES
        add_lanes(hidden + at, heads + at, address_of(net.kind_rows) + 2 * WIDTH * option.kind + at)
        for_card = address_of(net.card_rows) + 2 * WIDTH * option.card
        add_lanes(hidden + at, hidden + at, for_card + at)
        for_displaced = address_of(net.displaced_rows) + 2 * WIDTH * option.displaced
        add_lanes(hidden + at, hidden + at, for_displaced + at)
    weights = address_of(net.option_weights)
    option_layer(hidden, address_of(option), weights, hidden, net.option_shift)
    logit = 0
    for block in range(WIDTH // BLOCK):
        logit += dot_block(hidden + 2 * BLOCK * block, heads + 2 * (WIDTH + BLOCK * block))
    return max(INT16_MIN, min(logit >> ONE_BITS, INT16_MAX))


@rule
def value_logit(layers: Activations, net: PackedNetwork) -> int:
    hidden = address_of(layers.hidden)
    weights, biases = address_of(net.judge_weights), address_of(net.judge_biases)
    judge_layer(hidden, address_of(layers.trunk), weights, biases, net.judge_shift)
    return (dot_block(hidden, address_of(net.value_weights)) >> ONE_BITS) + net.value_bias


@rule
def has_room(net: PackedNetwork, options: int) -> bool:
    """A journal that lacks room once takes nothing more, so only its last game is cut short."""
    journal = journal_at(net.journal)
    if journal.option_count + options > journal.option_room:
        journal.situation_room = journal.situation_count
    return journal.situation_count < journal.situation_room


@rule
def record_decision(
    situation: Situation, g: GameState, net: PackedNetwork, value: int, chosen: int, options: int
) -> None:
    journal = journal_at(net.journal)
    situation.game, situation.player = address_of(g), g.to_move
    situation.first_option, situation.options = journal.option_count, options
    situation.chosen, situation.value = chosen, value
    place = journal.situations[journal.situation_count]
    copy_bytes(address_of(place), address_of(situation), SITUATION_BYTES)
    journal.situation_count += 1
    journal.option_count += options
