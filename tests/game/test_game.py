import copy
import pickle
import random
import threading

import numpy as np
import pytest

import llgym
from llgym.backends import backend_class
from llgym.core.primitives import Note, listening
from llgym.engine.batch import Command
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES
from llgym.game.records.one_record import run_on
from tests.support import example_cards as cards
from tests.support.example_cards import COST_4, COST_5, SCORE_1, SCORE_2
from tests.support.play import Table
from tests.support.sampled_games import random_step, sampled_games


def played_out(game, seed=0, steps=10_000):
    rng = random.Random(seed)
    for _ in range(steps):
        if game.done:
            break
        random_step(game, rng)
    return game


def test_a_game_ends_with_a_winner_and_then_takes_no_action():
    game = played_out(llgym.Game("muse", "aqours", seed=1))
    assert game.done and len(game.position()["players"][game.winner]["success"]) == 3
    assert game.legal_actions() == [] and not game.action_mask().any()
    with pytest.raises(ValueError, match="over"):
        game.step(0)


def test_a_seed_repeats_its_game_on_either_backend():
    python, numba = (llgym.Game("random", "liella", 3, name) for name in ("python", "numba"))
    assert bytes(played_out(python, steps=60)) == bytes(played_out(numba, steps=60))
    assert llgym.Game(seed=3).position()["players"] != llgym.Game(seed=4).position()["players"]


@pytest.mark.parametrize("deck", ["aqours", "random"])
def test_a_seed_deals_as_it_does_in_an_environment(deck):
    env = llgym.aec_env(deck=deck, opponent_deck="liella")
    env.reset(seed=11)
    assert env.unwrapped.game().position() == llgym.Game(deck, "liella", seed=11).position()


def test_a_deck_file_is_read_afresh(tmp_path):
    for name in ("muse", "aqours"):
        llgym.Deck.load(name).save(tmp_path / "mine.txt")
        assert bytes(llgym.Game(tmp_path / "mine.txt")) == bytes(llgym.Game(name))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: llgym.Game("mus"), "no such file or built-in deck"),
        (lambda: llgym.Game(seed=-1), "a seed must be a whole number"),
        (lambda: llgym.Game(first_player="agent"), "a player is 0 or 1"),
        (lambda: llgym.Game(backend="gpu"), "unknown backend"),
        (lambda: llgym.Game().observe(2), "a player is 0 or 1"),
        (lambda: llgym.Game().observe(0, "full"), "choose from standard"),
        (lambda: llgym.Game().step(-1), "the legal ids are"),
        (lambda: llgym.Game.from_bytes(b"short"), f"has {GAME_BYTES} bytes"),
        (lambda: llgym.Game.from_bytes(bytes(GAME_BYTES)), "not the record of a game"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_actions_outside_the_mask_are_refused_and_change_nothing():
    for game in sampled_games(1):
        before, mask = bytes(game), game.action_mask()
        assert np.flatnonzero(mask).tolist() == [action.id for action in game.legal_actions()]
        for action in [*np.flatnonzero(mask == 0)[::5], ACTION_COUNT]:
            with pytest.raises(ValueError, match="not legal"):
                game.step(action)
            with pytest.raises(ValueError, match="not legal"):
                run_on(bytearray(before), backend_class(), Command.ACT, {"actions": action})
        assert bytes(game) == before


def test_each_legal_action_changes_the_game_and_has_a_description():
    kinds = set()
    for game in sampled_games(8):
        for action in game.legal_actions():
            after = game.copy()
            after.step(action)
            assert bytes(after) != bytes(game)
            kinds.add(action.kind)
            assert str(action) and (action.card or "") in str(action)
        assert len(game.legal_actions()) > 1
    assert kinds >= {"pass", "yes", "play", "activate", "pick", "option", "colour", "area"}


def test_plays_and_activations_do_what_they_say():
    checked = 0
    for game in sampled_games(10):
        for action in game.legal_actions() if "main phase" in game.prompt else []:
            after, notes = llgym.Game.from_bytes(bytes(game), "python"), []
            with listening(lambda *note, notes=notes: notes.append(note)):
                after.step(action)
            ids = after.state.players[game.to_move].ids
            begun = [note for note in notes if note[0] in (Note.PLAYED, Note.ABILITY)]
            if action.kind == "pass":
                assert (after.turn, after.phase, after.to_move) != (
                    game.turn,
                    game.phase,
                    game.to_move,
                )
            elif not begun:
                assert action.card in after.prompt
            else:
                what, player, slots, number, _ = begun[0]
                assert player == game.to_move
                assert ids[slots.bit_length() - 1] == llgym.card(action.card).id
                if what == Note.PLAYED:
                    assert action.area == ("left", "center", "right")[number]
                checked += 1
    assert checked > 30


def test_prompts_and_actions_name_the_cards():
    t = Table(hand=[COST_5], stage=[COST_4])
    play = t.legal_actions()[1]
    assert (play.kind, play.card, play.area, int(play)) == ("play", COST_5, "left", play.id)
    assert str(play) == f"play Umi Sonoda ({COST_5}) left, over Honoka Kosaka ({COST_4})"
    t.game.step(play)
    assert t.prompt.startswith(f"Umi Sonoda ({COST_5}): baton touch over Honoka Kosaka ({COST_4})")
    assert [str(action) for action in t.legal_actions()] == [
        "pay the full price (5 energy to pay)",
        "baton touch (1 energy to pay)",
    ]


def test_an_abilitys_prompt_quotes_it():
    t = Table(stage=[cards.RETIRES_FOR_A_LIVE], waiting_room=[SCORE_1, SCORE_2])
    t.activate(cards.RETIRES_FOR_A_LIVE)
    assert llgym.card(cards.RETIRES_FOR_A_LIVE).text in t.prompt
    assert all("in your waiting room" in str(action) for action in t.legal_actions())


def test_a_pick_among_the_opponents_cards_says_whose_it_is():
    waits_a_member = "PL!-pb1-009"
    t = Table(hand=[waits_a_member], them={"stage": [COST_4, None, COST_5]})
    t.play(waits_a_member)
    while not any(action.kind == "pick" for action in t.legal_actions()):
        t.choose(0)
    picks = [(a.card, a.area, a.opponents) for a in t.legal_actions() if a.kind == "pick"]
    assert picks == [(COST_4, "left", True), (COST_5, "right", True)]


@pytest.mark.parametrize(
    "duplicate",
    [
        llgym.Game.copy,
        copy.copy,
        copy.deepcopy,
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: llgym.Game.from_bytes(bytes(game), "python"),
    ],
)
def test_copies_go_on_identically_and_independently(duplicate):
    mid_ability = [game for game in sampled_games(1) if game.state.pc]
    assert mid_ability
    for game in [*mid_ability[:6], played_out(llgym.Game())]:
        before, twin = bytes(game), duplicate(game)
        played_out(twin, steps=15)
        assert bytes(game) == before
        assert bytes(played_out(game, steps=15)) == bytes(twin)


def test_a_snapshot_restores_the_shuffles_too():
    game = llgym.Game(seed=5)
    snapshot = bytes(game)
    played_out(game)
    assert game.state.draws > llgym.Game.from_bytes(snapshot).state.draws
    assert bytes(played_out(llgym.Game.from_bytes(snapshot))) == bytes(game)


def test_a_pickle_from_another_release_is_refused(monkeypatch):
    saved = pickle.dumps(llgym.Game())
    monkeypatch.setattr("llgym.game.records.seals.record_version", lambda: "later")
    with pytest.raises(ValueError, match="another release"):
        pickle.loads(saved)


def test_games_on_several_threads_do_not_disturb_each_other():
    games = [llgym.Game(seed=seed) for seed in range(4)]
    expected = [bytes(played_out(game.copy(), steps=200)) for game in games]
    threads = [threading.Thread(target=played_out, args=(game, 0, 200)) for game in games]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [bytes(game) for game in games] == expected


def test_options_show_their_text():
    offered = [
        (game.prompt, str(action))
        for game in sampled_games(20)
        for action in game.legal_actions()
        if action.kind == "option"
    ]
    quoted = [text for prompt, text in offered if text in prompt and text != "option"]
    assert len(quoted) > 3 and all(text for _, text in offered)
