import gymnasium as gym
import numpy as np
import pytest

from llgym.agents.card_network.agent import NetworkAgent
from llgym.agents.networks import Architecture
from llgym.core.card_rows import Row
from llgym.engine.observation.layout import LAYOUTS

torch = pytest.importorskip("torch")
from llgym.train.common.distribution import legal_lists  # noqa: E402
from llgym.train.network import Network  # noqa: E402
from llgym.train.torch_state import weight_arrays  # noqa: E402

torch.set_num_threads(1)


@pytest.fixture(scope="module")
def games():
    """Games with random decks, at all sorts of decisions."""
    decks = {"deck": "random", "opponent_deck": "random"}
    envs = gym.make_vec("LoveLiveVec-v0", 256, opponent="self", num_threads=1, **decks)
    envs.reset(seed=0)
    for _ in range(150):
        envs.step(envs.sample_actions())
    return [game for index in range(256) if not (game := envs.game(index)).done]


def scrambled(architecture=None, obs_dtype="float32"):
    torch.manual_seed(0)
    network = Network(architecture, obs_dtype)
    for weight in network.parameters():
        weight.data += 0.03 * torch.randn_like(weight)
    return network


def observed(games, *form):
    return torch.from_numpy(np.stack([game.observe(game.to_move, *form) for game in games]))


@pytest.mark.parametrize("obs_dtype", ["float32", "uint8"])
@pytest.mark.parametrize("architecture", [Architecture(), Architecture("mlp", 32, "compressed")])
def test_numpy_on_one_game_equals_torch_on_a_batch(games, architecture, obs_dtype):
    network = scrambled(architecture, obs_dtype)
    logits = network(observed(games, architecture.obs_mode, obs_dtype)).detach()
    agent = NetworkAgent(architecture, weight_arrays(network))
    for game, row in zip(games, logits, strict=True):
        chances = agent.probabilities(game)
        np.testing.assert_allclose([*chances.values()], row[[*chances]].softmax(0), atol=1e-4)


def outputs_and_gradients(network, outputs):
    logits, values = (output.double() for output in outputs)
    mixture = torch.randn(logits.shape, generator=torch.Generator().manual_seed(0))
    loss = (logits * mixture).sum() + values.square().sum()
    return [logits, values, *(g.double() for g in torch.autograd.grad(loss, network.parameters()))]


@pytest.mark.parametrize("chosen", [slice(None), slice(0, 1), slice(1, 2)])
def test_skipping_illegal_actions_changes_no_output_or_gradient(games, chosen):
    network = scrambled(Architecture(width=40))
    observations = observed(games[chosen])
    masks = torch.from_numpy(np.stack([game.action_mask() for game in games[chosen]]))
    legal, filled = map(torch.from_numpy, legal_lists(masks.numpy()))
    actions = legal.where(filled, legal[:, :1])
    pairs = (
        outputs_and_gradients(network, network.outputs(network.inputs(observations, m), actions))
        for m in (masks, None)
    )
    for got, right in zip(*pairs, strict=True):
        torch.testing.assert_close(got, right, rtol=0, atol=1e-4 * right.abs().max().item())


def test_any_bytes_give_finite_logits_or_name_no_card():
    random, network = torch.Generator().manual_seed(0), scrambled(obs_dtype="uint8")
    size = (8, LAYOUTS["standard"].size)
    assert network(torch.randint(16, size, generator=random)).isfinite().all()
    with pytest.raises(IndexError):
        network(torch.randint(256, size, generator=random))


def test_the_rows_that_are_kept_score_nearly_every_legal_action(games):
    legal = np.stack([game.action_mask() for game in games]).astype(bool)
    assert legal[:, 64:].reshape(len(games), -1, 64).any(axis=(0, 2))[:5].all()
    assert (scrambled()(observed(games))[legal] != 0).float().mean() > 0.99


def test_a_cards_score_follows_it_to_another_slot(games):
    network, observations = scrambled(), observed(games)
    rotated = observations.clone()
    start = LAYOUTS["standard"].start("cards")
    cards = rotated[:, start : start + 60 * 24].view(-1, 60, 24)
    cards[...] = cards.roll(12, dims=1)
    # Only where the move keeps the copies of each card side by side.
    ids = cards[:, :, Row.CARD_ID : Row.CARD_ID + 2]
    whole = (ids[:, 0] != ids[:, -1]).any(dim=1)
    before, after = (
        network(batch).view(-1, 7, 64)[whole, 1:6, :60] for batch in (observations, rotated)
    )
    assert whole.sum() > 50
    torch.testing.assert_close(after, before.roll(12, dims=2), atol=1e-4, rtol=1e-4)


def test_what_does_not_fit_is_refused(games):
    with pytest.raises(ValueError, match="takes batches of 'standard' observations"):
        Network()(observed(games[:2], "compressed"))
    with pytest.raises(ValueError, match=r"masks must have the shape \(2, 448\)"):
        Network()(observed(games[:2]), torch.ones(2, 64))
    with pytest.raises(ValueError, match='reads obs_mode "standard"'):
        Architecture("cards", obs_mode="imax")
