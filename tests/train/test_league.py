"""The league: what it learns from, and that it learns."""

from collections import Counter

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import llgym  # noqa: E402
from llgym import cli  # noqa: E402
from llgym.agents.champion.agent import network_policy  # noqa: E402
from llgym.agents.champion.weights import read_weights, units  # noqa: E402
from llgym.agents.checkpoints import Checkpoint  # noqa: E402
from llgym.backends.base import HEURISTIC  # noqa: E402
from llgym.cards.catalogue import catalogue, playable_cards  # noqa: E402
from llgym.decks.breeding import built_around  # noqa: E402
from llgym.decks.field import split_field  # noqa: E402
from llgym.engine.menu import features  # noqa: E402
from llgym.engine.policies.opinion import ONE  # noqa: E402
from llgym.game.constructed import constructed_decks  # noqa: E402
from llgym.train.common.row_sums import _SumRows  # noqa: E402
from llgym.train.config import GameConfig, LeagueConfig, RunConfig  # noqa: E402
from llgym.train.league import decks, games  # noqa: E402
from llgym.train.league.gradient import Loss  # noqa: E402
from llgym.train.menu_network import Inputs  # noqa: E402
from llgym.train.network import MenuNetwork  # noqa: E402
from llgym.train.trainer import ALGORITHMS, train  # noqa: E402

TINY = "--algo league --num-envs 8 --evaluation-games 4 --pool-every 500 --pool-size 2"


def played(count=24, opponent=None, gae_lambda=0.8, keep_fraction=1.0):
    rollout = games.RolloutSettings(
        network_policy(read_weights("champion")), gae_lambda, keep_fraction, None
    )
    pairs = constructed_decks(2 * count).reshape(count, 2, -1)
    return games.play(rollout, games.Share(pairs, opponent, 0))


def torch_inputs(situations, options):
    def numbers(records, parts):
        return (np.hstack([records[name] for name in parts]) / units(parts)).astype(np.float32)

    tokens, tags = situations["tokens"].astype(int), np.zeros((len(situations), features.Tag.SIZE))
    np.put_along_axis(tags, tokens[:, features.CARD_TOKENS :], 1, axis=1)
    arrays = (
        numbers(situations, features.SITUATION_FIELDS),
        tags.astype(np.float32),
        tokens[:, : features.CARD_TOKENS],
        situations["listed"].astype(int),
        numbers(options, features.OPTION_FIELDS),
        np.stack([options[name] for name in ("kind", "card", "displaced")], 1, dtype=int),
        np.repeat(np.arange(len(situations)), situations["options"]),
    )
    return Inputs(*map(torch.from_numpy, arrays))


def test_torch_and_the_learner_give_what_the_engine_played_with():
    weights, result = read_weights("champion"), played()
    part = result.samples
    logits, values = MenuNetwork(weights).score(torch_inputs(*part[:2]))
    # Rounding down shifts all of a decision's logits alike, which changes no choice.
    errors, counts = (
        logits.detach().numpy() - part.options["logit"] / ONE,
        part.situations["options"],
    )
    shifts = np.add.reduceat(errors, counts.cumsum() - counts) / counts
    assert np.abs(errors - np.repeat(shifts, counts)).mean() < 0.02 * logits.std()
    assert np.abs(values.detach().numpy() - part.situations["value"] / ONE).mean() < 0.04
    loss = Loss(part, result.ids, LeagueConfig())
    assert loss.gradient(weights, np.arange(len(counts)), 0)[1]["approx_kl"] < 1e-3


def test_the_learners_gradient_is_the_one_that_torch_derives():
    rng, result, bonus = np.random.default_rng(0), played(4, keep_fraction=0.4), 0.05
    weights = {
        name: weight + rng.normal(0, 0.02, weight.shape).astype(np.float32)
        for name, weight in read_weights("champion").items()
    }
    samples, model = result.samples, MenuNetwork(weights)
    logits, values = model.score(torch_inputs(*samples[:2]))
    policies = [
        part.log_softmax(0) for part in logits.split(samples.situations["options"].tolist())
    ]
    taken = torch.stack([p[n] for p, n in zip(policies, samples.situations["chosen"], strict=True)])
    entropies = torch.stack([-(policy.exp() @ policy) for policy in policies])
    before, advantages, targets, shares = map(torch.from_numpy, samples[2:])
    ratios = (taken - before).exp()
    gains = torch.minimum(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages)
    errors = torch.nn.functional.binary_cross_entropy_with_logits(values, targets, reduction="none")
    expected = (errors / 2 - gains - bonus * entropies) @ shares / shares.sum()
    expected.backward()

    loss = Loss(samples, result.ids, LeagueConfig())
    gradients, figures = loss.gradient(weights, np.arange(len(targets)), bonus)
    assert 0.05 < (gains != ratios * advantages).float().mean() < 0.5
    assert figures["loss"] == pytest.approx(expected.item(), abs=1e-5)
    for name, weight in model.named_parameters():
        largest = weight.grad.abs().max().item()
        assert largest > 0 and abs(gradients[name] - weight.grad.numpy()).max() < 1e-3 * largest


def test_summed_rows_have_the_gradient_that_differences_give():
    table = torch.randn(5, 3, dtype=torch.float64, requires_grad=True)
    rows, sums = np.array([4, 0, 4, 2, 0]), np.array([0, 0, 2, 2, 2])
    assert torch.autograd.gradcheck(lambda table: _SumRows.apply(table, rows, sums, 4), table)


def test_actions_are_drawn_with_the_chances_that_are_recorded():
    samples = played().samples
    counts = samples.situations["options"]
    odds = np.exp(samples.options["logit"] / ONE)
    chances = odds / np.repeat(np.add.reduceat(odds, counts.cumsum() - counts), counts)
    expected = (chances**2).sum() / len(counts)
    assert np.exp(samples.log_chances).mean() == pytest.approx(expected, abs=0.02)


def test_each_decision_is_judged_by_its_own_players_result():
    result = played(gae_lambda=1)
    situations = result.samples.situations
    game = np.unique(situations["game"], return_inverse=True)[1]
    wins = result.wins[game, situations["player"]]
    assert result.samples.targets == pytest.approx(wins, abs=1e-4) and 0.3 < wins.mean() < 0.7
    assert not played(opponent=HEURISTIC).samples.situations["player"].any()


def test_a_share_of_the_decisions_stands_for_them_all():
    whole, some = played().samples, played(keep_fraction=0.4).samples
    assert 0.25 < len(some.weights) / len(whole.weights) < 0.45
    assert some.weights.sum() == pytest.approx(len(whole.weights), rel=0.15)


def test_a_full_journal_gives_only_whole_games(monkeypatch):
    whole = played().samples
    monkeypatch.setattr(games, "DECISIONS_A_GAME", 30)
    cut = played().samples
    assert 0 < len(cut.targets) < len(whole.targets)
    assert cut.targets.tolist() == whole.targets[: len(cut.targets)].tolist()


def test_winning_decks_stay_and_no_held_out_list_is_drawn():
    rng = np.random.default_rng(0)
    population = decks.Population(rng, None)
    before, places = population.decks.copy(), np.tile(np.arange(decks.POPULATION), 12)
    population.record(places, places % 2, rng)
    stayed = (population.decks == before).all(axis=1)
    assert stayed[1::2].mean() > 0.7 and stayed[::2].mean() < 0.3
    drawn = set(map(tuple, population.draw(4000, rng)[0]))
    training, held_out = (
        {tuple(deck.card_ids()) for lists in part.values() for deck in lists}
        for part in split_field()
    )
    assert training <= drawn and not held_out & drawn


def test_it_learns_from_scratch():
    settings = {**ALGORITHMS["league"].defaults, "steps": 150_000, "evaluation_games": 200}
    settings |= {"num_envs": 64, "evaluate_against": "random", "minibatch_size": 512}
    configs = (kind.of(settings) for kind in (RunConfig, GameConfig, LeagueConfig))
    assert train("league", *configs)[1].score > 0.9


def test_the_command_resumes_and_writes_a_compiled_agent(tmp_path):
    command = ["train", *TINY.split(), "--folder", str(tmp_path), "--start-from", "champion"]
    assert cli.main([*command, "--steps", "1500", "--opponent", "pool", "self", "heuristic"]) == 0
    first = Checkpoint.load(tmp_path / "last.npz")
    assert cli.main([*command, "--steps", "3000", "--resume", "--opponent", "pool"]) == 0
    last = Checkpoint.load(tmp_path / "last.npz")
    assert last.progress["iterations"] > first.progress["iterations"] > 1
    assert len(list(tmp_path.glob("pool/*.npz"))) == 2
    assert 0 < abs(last.weights["trunk"] - read_weights("champion")["trunk"]).max() < 0.2
    assert llgym.agent(tmp_path / "last.npz").compiled is not None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--opponent search", "the agent search cannot"),
        ("--decks random", 'use "constructed"'),
        ("--start-from champion-1", "not of the champion's kind"),
    ],
)
def test_what_cannot_play_in_the_league_is_named(tmp_path, capsys, options, message):
    assert cli.main(["train", *f"{TINY} {options} --folder {tmp_path}".split()]) == 1
    assert message in capsys.readouterr().err


def test_decks_that_are_built_around_cards_are_legal_and_play_nearly_every_card():
    models = np.array([deck.card_ids() for deck in llgym.field(split="train")])
    built = built_around(models, 2000, np.random.default_rng(0))
    for ids in built[:200]:
        llgym.Deck(Counter(catalogue().by_id[card].number for card in ids))
    assert len(np.unique(built)) > 0.9 * len(playable_cards())
