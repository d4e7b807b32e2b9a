"""The champion and the master: their choices, what they may know, and their checkpoints."""

import random
from dataclasses import replace

import gymnasium as gym
import llvmlite.binding as llvm
import numpy as np
import pytest
from llvmlite import ir

import llgym
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import CHAMPION, SHAPES
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from llgym.analysis.odds import live_chance
from llgym.backends.jit import lowered_vectors
from llgym.cards.catalogue import catalogue, use_catalogue
from llgym.cards.linker import adopt_cards
from llgym.core.card_tables import SURE
from llgym.core.codes import Zone
from llgym.core.vectors import Layer
from llgym.engine.menu import features
from llgym.engine.menu.situation import describe_situation
from llgym.engine.redealing.belief import Guess, guess_list
from llgym.engine.redealing.frozen import determinize
from llgym.engine.rules.invariants import is_sound
from llgym.engine.state.record import Step
from llgym.game.records.one_record import tables
from tests.agents.champion.test_features import inputs
from tests.support.hidden_cards import rearranged, with_another_list
from tests.support.sampled_games import sampled_games
from tools.promote import promote


def opinion(agent, game):
    return agent.probabilities(game), agent.win_chance(game)


def self_play(deck, seed):
    game, champion = llgym.Game(deck, deck, seed=seed), llgym.agent("champion", seed)
    while not game.done:
        yield game
        game.step(champion.act(game))


def test_plain_python_and_machine_code_agree_even_where_sums_overflow():
    rng = np.random.default_rng(0)
    huge = {name: rng.uniform(-100, 100, shape) for name, shape in SHAPES.items()}
    for weights in (llgym.agent("champion").weights, huge):
        plain, compiled = (IntegerAgent(weights, 1, backend) for backend in ("python", "numba"))
        for game in sampled_games(1):
            assert opinion(plain, game) == opinion(compiled, game)
            assert plain.act(game) == compiled.act(game)


def test_hidden_cards_and_the_opponents_list_change_no_opinion():
    rng, champion = random.Random(0), llgym.agent("champion")
    for game in sampled_games(40):
        twin = rearranged(game, game.to_move, rng, new_cards=True)
        assert opinion(champion, twin) == opinion(champion, game), game.prompt


def test_the_master_is_not_told_the_opponents_list():
    """With so few rollouts, its choices follow every accident of its worlds."""
    rng, searched = random.Random(0), 0
    master, champion = llgym.agent("master", rollouts=1), llgym.agent("champion", greedy=True)
    for game in sampled_games(24):
        if "in_progress" not in game.position():
            twin = with_another_list(game, game.to_move, rng)
        else:
            twin = game.determinize(game.to_move, 1)
        records = np.frombuffer(bytes(game) + bytes(twin), np.uint8).reshape(2, -1)
        chosen = [master._choose(record[None], np.array([5]))[0] for record in records]
        assert chosen[0] == chosen[1], game.prompt
        searched += chosen[0] != champion.act(game).id
    assert searched > 5


def test_a_guessed_world_is_a_legal_game_that_looks_the_same():
    for number, game in enumerate(sampled_games(3)):
        world, viewer = game.copy(), game.to_move
        guess_list(world.state, tables(), viewer, Guess())
        determinize(world.state, tables(), viewer, number)
        rival = world.state.players[1 - viewer]
        assert rival.ids[:] == sorted(rival.ids) and rival.lives.bit_count() == 12
        assert max(map(rival.ids[:].count, rival.ids)) <= 4
        assert is_sound(world.state, tables())
        assert world.legal_actions() == game.legal_actions()
        assert (world.observe(viewer, "attention") == game.observe(viewer, "attention")).all()


def test_the_chance_of_a_live_is_near_the_share_of_yells_that_clear_it():
    errors = []
    for game in (game for seed in range(3) for game in self_play("muse", seed)):
        state = game.state
        if state.step == Step.SET_DOWN and not state.choice.picked:
            for action, changes in inputs(game)[1].items():
                if action.card and llgym.card(action.card).kind == "live":
                    chance = changes.get("about.set_chance", 0) / SURE
                    errors.append(abs(chance - live_chance(game, [action.id], 100)))
    assert len(errors) > 30 and np.mean(errors) < 0.08


@pytest.mark.parametrize("opponent", ["heuristic", "champion-1"])
def test_the_champion_beats_its_elders_with_a_list_that_it_never_saw(opponent):
    games = 400 if opponent == "heuristic" else 100
    assert (
        llgym.arena("heartbeat", ["champion", opponent], games=games).pairing(0, 1).interval[0]
        > 0.5
    )


def test_the_win_chance_tells_winners_from_losers():
    champion, by_result = llgym.agent("champion"), ([], [])
    for seed in range(12):
        seen = [(g, g.to_move, champion.win_chance(g)) for g in self_play("aqours_bp5", seed)]
        for game, mover, chance in seen[-20:]:
            by_result[game.winner == mover].append(chance)
    assert np.mean(by_result[0]) < 0.4 and np.mean(by_result[1]) > 0.6


def test_a_deck_of_new_cards_is_played_well_by_an_agent_that_was_made_before_them():
    champion, deck, before = llgym.agent("champion"), llgym.Deck.load("heartbeat"), catalogue()
    copies = {
        number: replace(llgym.card(number), id=3500 + index, number=f"NEW-{index:03}")
        for index, number in enumerate(deck.cards)
    }
    try:
        adopt_cards(list(copies.values()))
        new = llgym.Deck({copies[number].number: n for number, n in deck.cards.items()})
        assert llgym.arena(new, [champion, "heuristic"], games=400).pairing(0, 1).win_rate > 0.65
    finally:
        use_catalogue(before)


def test_a_saved_network_is_a_compiled_opponent(tmp_path):
    llgym.agent("champion").save(tmp_path / "copy.npz")

    def totals(opponent):
        envs = gym.make_vec("LoveLiveVec-v0", 8, opponent=opponent, obs_mode="compressed")
        envs.reset(seed=0)
        for _ in range(60):
            envs.step(envs.sample_actions())
        return envs.snapshot().tobytes()

    assert llgym.agent(tmp_path / "copy.npz").compiled is not None
    assert totals(tmp_path / "copy.npz") == totals("champion") != totals("heuristic")
    assert CHAMPION.stat().st_size < 4 << 20


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.config["network"]["features"].pop(3), r"lacks situation\.power\.colourless"),
        (lambda c: c.config["network"]["features"].append("mood"), "the engine lacks 'mood'"),
        (lambda c: c.config["network"]["features"].reverse(), "another order"),
        (lambda c: c.config["network"].update(features_version=0), "has version 0"),
        (lambda c: c.weights.pop("trunk"), "trunk is absent"),
        (lambda c: c.weights["tags"].fill(np.nan), "tags must be numbers"),
    ],
)
def test_a_checkpoint_that_does_not_fit_the_engine_is_refused_by_name(tmp_path, change, message):
    checkpoint = Checkpoint.load(CHAMPION)
    change(checkpoint)
    checkpoint.save(tmp_path / "other.npz")
    with pytest.raises(CheckpointError, match=message):
        llgym.agent(tmp_path / "other.npz")


def test_only_a_network_that_wins_becomes_the_champion(tmp_path):
    weak, strong, title = (tmp_path / f"{name}.npz" for name in ("weak", "strong", "title"))
    IntegerAgent({name: np.zeros(shape) for name, shape in SHAPES.items()}).save(weak)
    llgym.agent("champion").save(strong)
    title.write_bytes(weak.read_bytes())
    assert promote(strong, title, games=2) and Checkpoint.load(title).weights["trunk"].any()
    assert not promote(weak, title, games=2) and Checkpoint.load(title).weights["trunk"].any()


@pytest.mark.parametrize(
    ("triple", "processor", "instruction"),
    [
        ("x86_64-linux-gnu", "haswell", "vpmaddwd"),
        ("x86_64-linux-gnu", "alderlake", "vpdpwssd"),
        ("x86_64-linux-gnu", "cascadelake", "vpdpwssd"),
        ("aarch64-linux-gnu", "neoverse-n1", "smull2"),
    ],
)
def test_a_layer_compiles_to_the_processors_vector_products(triple, processor, instruction):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * 5), "layer")
    builder = ir.IRBuilder(function.append_basic_block())
    lowered_vectors._layer(Layer(48, 64, 0), builder, *function.args)
    builder.ret_void()
    machine = llvm.Target.from_triple(triple).create_target_machine(processor, opt=3)
    code = llvm.parse_assembly(str(module))
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(code, passes)
    assert instruction in machine.emit_assembly(code)


def test_the_tokens_have_the_list_and_each_different_live_in_the_waiting_room():
    game, champion, most = llgym.Game("muse", "aqours", seed=2), llgym.agent("champion-2"), 0
    while not game.done:
        describe_situation(work := features.Workspace(), game.state, tables())
        own, tokens = game.state.players[game.to_move], work.situation.tokens
        waiting = own.cards[Zone.WAITING] & own.lives
        lives = sorted({own.ids[slot] for slot in range(60) if waiting >> slot & 1})
        assert tokens[features.Token.WAITING_LIVES :][:4] == [*lives, 0, 0, 0, 0][:4]
        assert (
            work.situation.listed[:] == llgym.Deck.load(("muse", "aqours")[game.to_move]).card_ids()
        )
        most = max(most, len(lives))
        game.step(champion.act(game))
    assert most > 1
