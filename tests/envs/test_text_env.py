"""The game as text: the env, `Game.describe`, and functions from a prompt to a reply as agents."""

import copy
import io
import pickle
import random
import re

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import llgym
from llgym.agents.text import reads_text
from llgym.cli import main
from llgym.game.belief import believed
from tests.support.example_cards import COST_2, COST_4, COST_5, DRAWS_FOR_2
from tests.support.play import Table
from tests.support.sampled_games import sampled_games

NEWS = "# Since your last decision"


def text_env(**options):
    return gym.make("LoveLiveText-v0", **options)


class Reader:
    """Takes the last choice, and keeps what it was shown."""

    def __init__(self):
        self.prompts = []

    def __call__(self, text):
        self.prompts.append(text)
        return "[{}]".format(re.findall(r"^(\d+)\. ", text, re.MULTILINE)[-1])


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_gymnasiums_checker_passes(lang):
    check_env(text_env(lang=lang).unwrapped)


@pytest.mark.parametrize("opponent", ["heuristic", "self"])
def test_the_env_tells_the_game_that_a_game_describes(opponent):
    env, game = text_env(opponent=opponent, max_turns=4), llgym.Game(seed=3)
    heuristic, rng, done = llgym.agent("heuristic"), random.Random(0), False
    text, info = env.reset(seed=3)
    while not done:
        while game.to_move != info["player"]:
            game.step(heuristic.act(game))
        assert text == game.describe(info["player"]) == env.game().describe(info["player"])
        place = rng.randrange(len(info["choices"]))
        game.step(game.legal_actions()[place])
        reply = rng.choice([f"[{place + 1}]", f"I will {info['choices'][place]}."])
        text, _, terminated, truncated, info = env.step(reply)
        done = terminated or truncated
        assert not info["illegal_action"]
    assert (
        "the round" in text and text.endswith(("won.", "lost.", "limit.")) and info["choices"] == ()
    )
    assert env.reset(seed=3)[0] == text_env(opponent=opponent).reset(seed=3)[0]


def test_a_description_has_the_abilities_the_costs_and_only_the_latest_news():
    game = Table(hand=[COST_5, COST_2], stage=[COST_4, DRAWS_FOR_2], them={"hand": [COST_2]}).game
    text = game.describe(0)
    assert NEWS not in text and f"> {llgym.card(DRAWS_FOR_2).text}" in text
    assert "play Umi Sonoda left | pay 5, or pay 1 by baton touch" in text
    for card in (COST_5, COST_2):
        game.step(next(a for a in game.legal_actions() if a.card == card and a.area != "left"))
        if "baton" in game.prompt:
            game.step(1)
    assert game.describe(0).count("You played") == 1
    assert game.describe(1).count("Opponent played") == 2
    assert game.describe(1 - game.to_move).endswith("Waiting for the opponent.")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_nothing_hidden_shows_and_each_choice_is_read_as_itself(lang):
    games = [game for game in sampled_games(4) if game.turn < 7]
    for seed, game in enumerate(games):
        for player in (0, 1):
            twin = game.determinize(player, seed)
            assert twin.describe(player, lang) == game.describe(player, lang)
        shown = game._description(game.to_move, lang)
        for action, choice in zip(game.legal_actions(), shown.choices, strict=True):
            replies = [f"[{choice.text}] it is", choice.line, f"So: {choice.in_full}"]
            assert {shown.action_in(reply) for reply in replies} == {action.id}
    assert len(games) > 50


def test_the_news_does_not_name_what_the_opponent_drew_or_set():
    def told(hidden):
        them = {"hand": [hidden], "deck": [hidden] * 5}
        game = Table(phase="live_set", first_player=1, to_move=1, hand=[COST_2], them=them).game
        game.step(game.legal_actions()[-1])
        return game.describe(0)

    assert told(COST_4) == told(COST_5) and "Opponent set 1 card face down." in told(COST_4)


def test_an_unreadable_reply_is_an_illegal_action():
    envs = {mode: text_env(illegal_action=mode) for mode in ("substitute", "forfeit", "raise")}
    for env in envs.values():
        env.reset(seed=0)
    replaced, *_, info = envs["substitute"].step("[1] or [2]")
    assert info["illegal_action"]
    _, reward, terminated, _, info = envs["forfeit"].step("hello")
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    with pytest.raises(ValueError, match='"hello" is not a legal action'):
        envs["raise"].step("hello")
    with pytest.raises(TypeError, match="a reply is a string"):
        envs["raise"].step(1)
    assert envs["raise"].step("1")[0] == replaced


@pytest.mark.parametrize("options", [{"lang": "xx"}, {"menu": True}, {"mask_in_obs": True}])
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(ValueError, match=r"xx|leave out"):
        text_env(**options)


def test_a_copy_of_the_env_goes_on_with_its_past():
    env = text_env()
    env.reset(seed=0), env.step("1"), env.step("1")
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    text = env.step("1")[0]
    assert NEWS in text and [each.step("1")[0] for each in copies] == [text, text]


def test_gymnasium_batches_it():
    envs = gym.make_vec("LoveLiveText-v0", num_envs=2, lang="ja")
    envs.reset(seed=0)
    texts, *_, info = envs.step(("[1]", "?"))
    assert "ルール" in texts[1] and info["illegal_action"].tolist() == [False, True]


def test_a_text_function_is_told_from_other_callables():
    def annotated(text: str, temperature=0.5): ...
    def marked(*given): ...

    marked.obs_mode = "text"
    assert all(map(reads_text, [lambda p: p, lambda prompt, n=1: n, annotated, marked, Reader()]))
    others = [lambda o, m: m, lambda obs, mask=None: obs, lambda *given: 0, Reader, "heuristic"]
    assert not any(map(reads_text, others))


def test_a_function_is_told_the_same_in_the_arena_as_in_an_env_and_a_game():
    in_arena, in_env, in_game = Reader(), Reader(), Reader()
    llgym.arena("muse", [in_arena, "heuristic"], games=2, max_turns=3)
    assert any("Opponent played" in text for text in in_arena.prompts)

    envs = gym.make_vec("LoveLiveVec-v0", num_envs=1, opponent=in_env)
    game, agent = llgym.Game(seed=5), llgym.agent(in_game)
    _, info = envs.reset(seed=5)
    for _ in range(12):
        action = info["action_mask"].argmax(axis=1)
        *_, info = envs.step(action)
        while game.to_move:
            game.step(agent.act(game))
        game.step(action[0])
    assert in_game.prompts == in_env.prompts[: len(in_game.prompts)]
    assert sum(NEWS in text for text in in_game.prompts) > 5


def test_an_opponent_reads_the_envs_language_unless_it_has_its_own():
    plain, english = Reader(), Reader()
    english.lang = "en"
    for opponent in (plain, english):
        text_env(lang="ja", opponent=opponent, first_player="opponent").reset(seed=0)
    assert (plain.prompts[0][:5], english.prompts[0][:7]) == ("# ルール", "# Rules")


def test_an_agents_unreadable_reply_is_handled_as_any_illegal_action():
    def mumbler(prompt):
        return "hmm"

    games = llgym.GameBatch([llgym.Game()])
    (action,) = llgym.agent(mumbler).act_batch(games.snapshot())
    assert not games.action_masks()[0, action]
    with pytest.raises(ValueError, match="mumbler gave a reply that names no one choice"):
        llgym.arena("muse", [mumbler, "random"], games=2)
    envs = gym.make_vec("LoveLiveVec-v0", num_envs=2, opponent=mumbler, first_player="agent")
    envs.reset(seed=0)
    with pytest.warns(match="the opponent chose an illegal action"):
        envs.step(np.zeros(2, int))
    assert envs.log()["opponent_illegal_rate"] == 1


def test_a_believed_game_keeps_the_news_if_asked():
    game = llgym.Game(seed=0)
    for _ in range(3):
        game.step(0)
    text = game.describe(game.to_move)
    assert NEWS in text and believed(game, 1, news=True).describe(game.to_move) == text


def test_a_function_plays_in_the_terminal(tmp_path, monkeypatch, capsys):
    (tmp_path / "model.py").write_text("def reply(prompt):\n    print(prompt)\n    return '[1]'\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\nq\n"))
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    assert main(["play", "--opponent", "model.py:reply", "--seed", "0", "--first", "you"]) == 0
    assert f"{NEWS}\n-- Turn 1 --\nOpponent drew 1 card." in capsys.readouterr().out
