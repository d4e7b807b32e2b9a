"""A game that cannot go on costs the others nothing, and its message names the deck and card."""

import re
from dataclasses import replace

import numpy as np
import pytest

import llgym
from llgym.backends import EngineError, EngineWarning
from llgym.backends.base import RANDOM
from llgym.cards.catalogue import official
from llgym.train.league import games as league
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.env_play import SMALL, pick, single, vector

pytestmark = pytest.mark.filterwarnings("error::llgym.backends.EngineWarning")

SCRIPT = "on enter: look at top 20, put the rest on top of the deck in any order"
CAUSE = re.escape("too many ordered. The last card to act was Xia (X0), in player ")
NAMED = CAUSE + "0's deck 'Greedy'"


@pytest.fixture(scope="module")
def decks():
    """Two lists of cards without abilities, of which the first also has one that overflows."""
    plain = [card for card in official().by_id.values() if not card.abilities and card.id > 200]
    members = sorted((card for card in plain if card.kind == "member"), key=lambda card: card.cost)
    cards = members[::5][:12] + [card for card in plain if card.kind == "live"][:3]
    with playing_with([*cards, replace(scripted(SCRIPT), cost=9)]):
        copies = {card.number: 4 for card in cards}
        greedy = llgym.Deck(copies | {cards[0].number: 3, "X0": 1}, "Greedy")
        yield {"deck": greedy, "opponent_deck": llgym.Deck(copies, "Plain")}


@pytest.mark.parametrize("autoreset_mode", ["next_step", "same_step"])
@pytest.mark.parametrize("opponent", ["heuristic", "self", lambda _, masks: pick(masks)])
def test_the_caller_sees_every_ending_that_the_log_counts(decks, autoreset_mode, opponent):
    envs = vector(64, **decks, opponent=opponent, autoreset_mode=autoreset_mode, max_turns=15)
    envs.reset(seed=0)
    endings = paid = 0
    with pytest.warns(EngineWarning, match=NAMED):
        for _ in range(300):
            _, rewards, terminated, truncated, _ = envs.step(envs.sample_actions())
            endings, paid = endings + (terminated | truncated).sum(), paid + abs(rewards).sum()
    log = envs.log()
    assert endings == log["episodes"] and paid > 0
    assert paid == round((log["win_rate"] + log["loss_rate"]) * endings)


def test_a_pool_goes_on(decks):
    with llgym.Pool(64, 32, **decks, **SMALL) as pool, pytest.warns(EngineWarning, match=NAMED):
        pool.async_reset(seed=0)
        for step in range(400):
            *_, info = pool.recv()
            pool.send(pick(info["action_mask"], step), info["env_id"])


def test_sb3_is_told_that_the_episode_was_cut_short(decks):
    pytest.importorskip("stable_baselines3")
    from llgym.sb3 import make_vec_env

    envs, cut_short = make_vec_env(32, seed=0, **decks, **SMALL), 0
    envs.reset()
    with pytest.warns(EngineWarning, match=NAMED) as heard:
        for step in range(150):
            infos = envs.step(pick(envs.action_masks(), step))[3]
            cut_short += sum(info["TimeLimit.truncated"] for info in infos)
    assert cut_short == len(heard)


def test_a_fault_before_the_callers_first_decision_deals_again(decks):
    theirs = {"hand": ["X0"], "deck": list("ABCDEF") * 4, "energy": 9}
    ours = {"hand": ["F"], "deck": ["F"] * 9, "energy": 1}
    scenarios = [{"to_move": to_move, "players": [ours, theirs]} for to_move in (0, 1)]
    envs = vector(16, **decks, scenarios=scenarios, autoreset_mode="disabled")
    with pytest.warns(EngineWarning, match=CAUSE + "1's deck, which has no name"):
        envs.reset(seed=0)
    assert not envs.state()["status"].any()


def test_a_lone_game_and_an_audit_raise(decks):
    env, envs = single(**decks), vector(64, **decks, audit=True)
    envs.reset(seed=0)
    with pytest.raises(EngineError, match=NAMED):
        for _ in range(300):
            envs.step(envs.sample_actions())
    with pytest.raises(EngineError, match=NAMED):
        for seed in range(300):
            info, ended = env.reset(seed=seed)[1], [False]
            while not any(ended):
                _, _, *ended, info = env.step(pick(info["action_mask"], seed))


def test_a_game_batch_finishes_the_others_as_if_they_were_alone(decks):
    games = llgym.GameBatch([llgym.Game(*decks.values(), seed) for seed in range(48)])
    played = games[:]
    with pytest.warns(EngineWarning, match=NAMED) as heard:
        winners = played.play_out()
    failed = llgym.state_views(played.snapshot())["fault"] != 0
    assert played.done.all() and failed.sum() == len(heard) and (winners[failed] == -1).all()
    assert games[~failed].play_out().tolist() == winners[~failed].tolist() != []
    played.determinize(0, 0)  # a game that has stopped is not reported again


def test_the_arena_counts_a_truncation(decks):
    with pytest.warns(EngineWarning, match=CAUSE + "[01]'s deck 'Greedy'") as heard:
        tally = llgym.arena(decks.values(), games=60, num_threads=1).pairing("Greedy", "Plain")
    assert tally.games == 60 and tally.wins and tally.truncations == len(heard)


def test_an_answer_is_still_given(decks):
    greedy, plain = decks.values()
    with pytest.warns(EngineWarning, match=CAUSE + "[01]'s deck 'Greedy'"):
        llgym.deck_report(greedy, [plain], games=40, agent="heuristic", num_threads=1)


def test_nobody_wins_such_a_game_of_the_league(decks):
    pairs = np.array([[deck.card_ids() for deck in decks.values()]] * 60)
    with pytest.warns(EngineWarning, match=CAUSE) as heard:
        wins = league.wins_in(league.Share(pairs, None, 0), RANDOM)
    assert (wins.sum(axis=1) == 0).sum() >= len(heard) and wins.any()
