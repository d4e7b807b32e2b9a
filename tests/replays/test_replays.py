"""Recording, the replay file, and re-simulation."""

import copy
import dataclasses
import gzip
import tracemalloc

import gymnasium as gym
import msgspec
import numpy as np
import pytest

import llgym
from llgym import Recorder, Replay, ReplayError
from llgym.cards.catalogue import Catalogue, catalogue, use_catalogue
from llgym.game.table import board_of
from llgym.replays import unpacking
from tests.support.replays import VERSION_1, VERSION_2, decisions, edited, played
from tests.support.sampled_games import sampled_games


@pytest.mark.parametrize("decks", [("muse", "aqours_cup"), ("random", "random")])
def test_a_game_is_saved_loaded_and_played_again(tmp_path, decks):
    game = llgym.Game(*decks, seed=1)
    replay = played(game)
    replay.save(tmp_path / "game")
    assert Replay.load(tmp_path / "game") == replay
    assert (tmp_path / "game").stat().st_size < 100_000
    assert (replay.ending, replay.winner) == ("played", game.winner)
    assert replay.frames[-1].board == board_of(game.state, None)
    assert replay.divergence() is None


def test_the_first_version_still_opens(tmp_path):
    replay = Replay.load(VERSION_1)
    assert (replay.title, replay.ending) == ("Ann (muse) against Bo (aqours)", "played")
    assert len(replay.frames[-1].board.sides[replay.winner].success) == 3
    assert llgym.Game.from_position(replay.start.position).phase == "mulligan"
    replay.save(tmp_path / "again")
    assert Replay.load(tmp_path / "again") == replay


def test_the_second_version_still_opens_and_gets_its_words():
    replay = Replay.load(VERSION_2)
    assert all(len(frame.account) == len(frame.events) for frame in replay.frames)
    lines = [line.told(replay.names) for frame in replay.frames for line in frame.account]
    assert lines[4:8] == [
        "-- Turn 1 --",
        "Ann drew Sing! Shine! Smile!.",
        "Ann paid 2 energy.",
        "Ann played Chisato Arashi in the left area.",
    ]
    decision = replay.frames[0].decision
    assert (decision.prompt, decision.options[0].text) == (
        "Pick up to 6 cards to redraw. You draw as many, and they are shuffled back into the deck.",
        "pick nothing",
    )


def test_a_file_holds_no_words_but_those_that_its_owner_has_changed(tmp_path):
    def stored():
        replay.save(tmp_path / "game")
        assert Replay.load(tmp_path / "game") == replay
        text = gzip.decompress((tmp_path / "game").read_bytes())
        return [text.count(key) for key in (b'"account"', b'"prompt"', b'"text"')]

    replay = Replay.load(VERSION_2)
    assert stored() == [0, 0, 0]
    decision = replay.frames[0].decision
    decision.prompt, decision.taken.text = "Well?", "a blunder"
    assert stored() == [0, 1, 1]
    next(frame for frame in replay.frames if frame.account).account.pop()
    assert stored()[0] == 1


def test_recorders_listen_side_by_side_and_replace_no_method():
    game, env = llgym.Game(), gym.make("LoveLive-v0")
    first, second, third = Recorder(game), Recorder(game), Recorder(env)
    game.step(0)
    first.close()
    game.step(0)
    env.reset(seed=0), env.step(0)
    assert [len(recorder.replay().frames) for recorder in (first, second)] == [2, 3]
    assert decisions(third.replay(), 0)
    assert "step" not in vars(game) and "run" not in vars(env.unwrapped._games.backend)


def test_a_recording_from_inside_an_ability_holds_no_raw_record():
    game = next(game for game in sampled_games(3) if game.state.pc and game.turn < 4)
    replay = played(game)
    assert replay.start.frame > 0 and b"in_progress" not in msgspec.json.encode(replay)
    assert replay.divergence() is None


@pytest.mark.parametrize(
    "opponent", ["heuristic", "random", "self", lambda obs, mask: mask.argmax(axis=1)]
)
def test_a_single_env_is_recorded_without_being_changed(opponent):
    env, twin = (gym.make("LoveLive-v0", opponent=opponent, max_turns=3) for _ in range(2))
    recorder, agent = Recorder(env), llgym.agent("random")
    env.reset(seed=0), twin.reset(seed=0)
    taken, done = [], False
    while not done:
        game = env.unwrapped.game()
        recorder.annotate(agent.probabilities(game))
        taken.append(agent.act(game).id)
        done = any(env.step(taken[-1])[2:4])
        twin.step(taken[-1])
    assert bytes(env.unwrapped.game()) == bytes(twin.unwrapped.game())
    [replay] = recorder.replays
    assert replay.ending == "stopped" and replay.divergence() is None
    annotated = [
        frame.decision
        for frame in replay.frames
        if frame.decision and frame.decision.taken.probability is not None
    ]
    assert [decision.chosen for decision in annotated] == taken
    assert annotated[0].taken.probability == round(1 / len(annotated[0].options), 4)
    assert decisions(replay, 1) and replay.frames[0].board.phase == "mulligan"


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_each_episode_of_one_game_in_a_batch_is_a_replay(mode):
    envs = gym.make_vec("LoveLiveVec-v0", num_envs=3, autoreset_mode=mode)
    recorder, outcomes = Recorder(envs, 2), []
    envs.reset(seed=0)
    while len(outcomes) < 2:
        *_, terminated, _, info = envs.step(envs.sample_actions())
        if terminated[2]:
            outcomes.append((info["winner"][2], info["episode_length"][2]))
    assert [(r.winner, len(decisions(r, 0))) for r in recorder.replays] == outcomes
    assert all(r.start.frame == 0 and r.divergence() is None for r in recorder.replays)
    assert recorder.replays[1].frames[0].board.phase == "mulligan"


def test_a_pool_is_recorded():
    pool = llgym.Pool(num_envs=4, batch_size=2, max_steps=5)
    recorder = Recorder(pool, 3)
    pool.async_reset(0)
    while not recorder.replays:
        info = pool.recv()[-1]
        pool.send(info["action_mask"].argmax(axis=1), info["env_id"])
    pool.close()
    assert len(decisions(recorder.replays[0], 0)) == 5


def test_an_aec_env_is_recorded_up_to_a_forfeit():
    env = llgym.aec_env(illegal_action="forfeit", first_player="agent")
    recorder = Recorder(env)
    env.reset(seed=0)
    env.step(0), env.step(447)
    assert recorder.replay().result == "Player 0 won by forfeit."
    assert recorder.replay().divergence() is None


def test_a_substituted_action_is_recorded_as_it_was_played():
    env = gym.make("LoveLive-v0")
    recorder = Recorder(env)
    env.reset(seed=0)
    assert env.step(1)[-1]["illegal_action"]
    assert [decision.taken.text[:5] for decision in decisions(recorder.replay(), 0)] == ["pick "]


def test_a_reset_begins_afresh_and_copies_and_closed_recorders_add_nothing():
    env = gym.make("LoveLive-v0")
    recorder = Recorder(env)
    for seed in (0, 1):
        env.reset(seed=seed)
        env.step(0)
    copy.deepcopy(env).step(0)
    recorder.close()
    env.step(0)
    replay = recorder.replay()
    assert len(decisions(replay, 0)) == 1 and replay.ending == "unfinished"

    game = llgym.Game()
    recorder = Recorder(game)
    game.copy().step(0)
    with pytest.raises(ValueError, match="not legal"):
        game.step(447)
    recorder.close()
    game.step(0)
    assert len(recorder.replay().frames) == 1


def test_the_recorder_refuses_bad_input():
    env = gym.make("LoveLive-v0")
    with pytest.raises(TypeError, match="expected a Game"):
        Recorder(gym.make("CartPole-v1"))
    with pytest.raises(ValueError, match="index must be from 0 to 0"):
        Recorder(env, 1)
    with pytest.raises(ValueError, match="two texts"):
        Recorder(env, names="me")
    with pytest.raises(ValueError, match="nothing has been recorded"):
        Recorder(env).replay()
    for probabilities in (np.ones(3), np.full(448, np.nan), {0: 2}):
        with pytest.raises(ValueError, match="448 probabilities"):
            Recorder(env).annotate(probabilities)


def test_a_replay_outlives_a_correction_and_says_where_it_diverges(tmp_path, monkeypatch):
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path))
    member = next(card for card in llgym.playable_cards() if card.cost and not card.abilities)
    side = {"deck": [member.number] * 9, "hand": [member.number], "energy": 0}
    game = llgym.Game.from_position({"players": [side, side | {"hand": []}]}, backend="python")
    recorder = Recorder(game)
    game.step(0)
    recorder.replay().save(tmp_path / "game")
    assert recorder.replay().divergence("python") is None
    before = catalogue()
    use_catalogue(Catalogue([dataclasses.replace(member, blades=member.blades + 1)]))
    try:
        replay = Replay.load(tmp_path / "game")
        assert replay.cards[member.number] == member
        divergence = replay.divergence("python")
    finally:
        use_catalogue(before)
    assert divergence.startswith("frame 1 (turn 1): hand of Player 0: recorded")
    assert f'"blades":{member.blades + 1}' in divergence.partition(", now ")[2]


def test_a_late_divergence_names_its_frame_and_the_action_before():
    replay = played(llgym.Game(seed=2))
    replay.winner = 1 - replay.winner
    assert f"frame {len(replay.frames)} " in replay.divergence()
    assert "the winner" in replay.divergence()
    replay.frames[3].board.sides[1].deck_size = 7
    where = f'frame 4 (turn 1), after "{replay.frames[2].decision.taken.text}"'
    assert replay.divergence().startswith(f"{where}: deck size of Player 1: recorded 7")
    replay.start.position["players"][0]["hand"] = ["no such card"]
    assert "cannot be set up" in replay.divergence()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d: d.update(version=4), 'version is "4"'),
        (lambda d: d.pop("format"), "some other file"),
        (lambda d: d.update(frames=[]), "frames"),
        (lambda d: d.update(cards={}), "does not describe it"),
        (lambda d: d.update(winner=2), "winner"),
        (lambda d: d["start"].update(frame=10**6), "after its last frame"),
        (lambda d: d["frames"][0]["decision"].update(chosen=999), "not among the options"),
        (
            lambda d: d["frames"][1]["board"]["sides"][0].update(energy=10**9),
            r"frames\[1\].*energy",
        ),
    ],
)
def test_a_wrong_replay_is_refused_with_its_cause(tmp_path, edit, cause):
    with pytest.raises(ReplayError, match=cause):
        Replay.load(edited(tmp_path, edit))


def first_event(document):
    return next(frame for frame in document["frames"] if "events" in frame)["events"][0]


def with_long_names(document):
    for card in document["cards"].values():
        card["name"] = "x" * 20_000
    first_event(document)["cards"] = [next(iter(document["cards"]))] * 60
    document["frames"][0]["events"] = [first_event(document)] * 60


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d: first_event(d).update(event="encore"), "encore"),
        (lambda d: first_event(d).update(cards=["nobody"]), "does not describe it"),
        (lambda d: d["frames"][0]["decision"]["options"][1].update(over="x"), "does not describe"),
        (lambda d: d["frames"][0]["decision"]["options"][0].update(about=["X"]), "not describe"),
        (lambda d: d["frames"][0]["decision"]["question"].update(kind="why"), 'question "why"'),
        (
            lambda d: d["frames"][0]["decision"]["options"][1].update(kind="x", text="y"),
            'answer "x"',
        ),
        (with_long_names, "words come to more than 64 MB"),
    ],
)
def test_wrong_events_and_questions_are_refused_with_their_cause(tmp_path, edit, cause):
    with pytest.raises(ReplayError, match=cause):
        Replay.load(edited(tmp_path, edit, VERSION_2))


@pytest.mark.parametrize(
    ("item", "copies", "cause"),
    [
        (b"[],", 3_000_000, "more than 1,500,000 lists and objects"),
        (b"0,", 7_000_000, "more than 6,000,000 values"),
        (b"[],", 1_400_000, r"frames\[0\]"),
    ],
)
def test_a_small_file_of_many_values_is_refused_before_they_are_built(
    tmp_path, item, copies, cause
):
    text = b'{"format":"llgym replay","version":1,"frames":[' + item * copies + b"[]]}"
    (tmp_path / "bad").write_bytes(gzip.compress(text, 1))
    tracemalloc.start()
    try:
        with pytest.raises(ReplayError, match=cause):
            Replay.load(tmp_path / "bad")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * len(text)


@pytest.mark.parametrize("path", [VERSION_1, VERSION_2])
def test_a_real_game_would_reach_the_limit_on_size_before_those_on_values(path):
    text = unpacking.unpacked(path)
    games = unpacking.LARGEST_JSON / len(text)
    assert games * text.count(b",") < unpacking.MOST_VALUES
    assert games * (text.count(b"[") + text.count(b"{")) < unpacking.MOST_CONTAINERS


def test_broken_and_oversized_files_are_refused(tmp_path, monkeypatch):
    whole = VERSION_1.read_bytes()
    packed = [b"[]", b"\xff", b'{"a":' * 100_000]
    for content in (
        b"",
        b"text",
        whole[:500],
        whole[:99] + whole[199:],
        *map(gzip.compress, packed),
    ):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(ReplayError, match="bad: not a readable llgym replay"):
            Replay.load(tmp_path / "bad")
    monkeypatch.setattr(unpacking, "LARGEST_JSON", 1000)
    with pytest.raises(ReplayError, match="unpacks to more than"):
        Replay.load(VERSION_1)
