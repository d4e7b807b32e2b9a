"""AlphaZero-style training in one file: a network learns from its own search, in self-play.

The search is that of Gumbel AlphaZero at its smallest: it samples a few actions from the policy,
and tries each in redealt worlds. As in AlphaGo, where they lead is judged partly by the network's
value and partly by quick play-outs. The network then learns the search's policy and value.
"""

import argparse
import time

import numpy as np
import torch

import llgym
from llgym.agents.networks import Architecture
from llgym.train.network import Network

DECK = "muse"
GAMES, STEPS, MINIBATCH = 512, 16, 256  # a round is STEPS decisions in each of GAMES games
CANDIDATES, WORLDS = 3, 6
VALUE_SHARE = 0.25  # the network's say in a judgement. Alone, a young value misleads the search.
TRUST = 3.0  # logits that an action gains for each unit of value, where a win is worth 1
OTHER_SEAT = 0.2  # the share of positions that are learned as the player who waits sees them


def result(games: llgym.GameBatch, players: np.ndarray) -> np.ndarray:
    """1 for a win, -1 for a loss, and 0 for a draw or a game in progress."""
    return np.where(games.winner == players, 1.0, -1.0) * (games.winner >= 0)


def played_out(worlds: llgym.GameBatch, players: np.ndarray) -> np.ndarray:
    """Each player's mean result in their share of the worlds, with the heuristic in both seats."""
    worlds.play_out("heuristic")
    count = len(worlds) // len(players)
    return result(worlds, players.repeat(count)).reshape(-1, count).mean(axis=1)


class Learner:
    obs_dtype = "uint8"  # what llgym gives `__call__`

    def __init__(self, seed: int) -> None:
        torch.manual_seed(seed)
        self.rng = np.random.default_rng(seed)
        self.network = Network(Architecture(width=96), self.obs_dtype)
        self.optimizer = torch.optim.Adam(self.network.parameters(), 2e-3, fused=True)
        self.heuristic = llgym.agent("heuristic")
        self.games = llgym.GameBatch(self.deal(GAMES))
        # Games begin together, so each is first played on for a while.
        for delay in range(100):
            actions = self.heuristic.act_batch(self.games.snapshot())
            self.play(np.where(np.arange(GAMES) % 100 > delay, actions, -1))

    def deal(self, count: int) -> list[llgym.Game]:
        return [llgym.Game(DECK, DECK, seed) for seed in self.rng.integers(2**62, size=count)]

    def play(self, actions: np.ndarray) -> None:
        """Step, and deal again where a game ends."""
        self.games.step(actions)
        ended = self.games.done
        self.games[ended] = self.deal(ended.sum())

    def think(self, obs: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        return self.network.outputs(self.network.inputs(torch.from_numpy(obs)))

    @torch.no_grad()
    def judge(self, games: llgym.GameBatch, players: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Logits, and each game's value, from what these players may know."""
        logits, values = self.think(games.observe(players, obs_dtype=self.obs_dtype))
        return logits.numpy(), np.where(games.done, result(games, players), values.numpy())

    def worlds(self, rows: np.ndarray, count: int) -> llgym.GameBatch:
        """`count` redeals of each of these games. Rows of the same game get the same ones."""
        seeds = self.rng.integers(2**62, size=(GAMES, count))[rows].ravel()
        return self.games[rows.repeat(count)].determinize(None, seeds)

    def search(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The action to play in each game, a better policy than the network's, and a value."""
        movers, legal = self.games.to_move, self.games.action_masks() == 1
        logits = np.where(legal, self.judge(self.games, movers)[0], -np.inf)
        # The best few after Gumbel noise are a sample from the policy, without replacement.
        noisy = logits.copy()
        noisy[legal] += self.rng.gumbel(size=legal.sum())
        best = torch.from_numpy(noisy).topk(CANDIDATES).indices.numpy()
        rows, places = np.nonzero(np.take_along_axis(legal, best, axis=1))
        actions = best[rows, places]

        worlds = self.worlds(rows, WORLDS)
        worlds.step(actions.repeat(WORLDS))
        values = self.judge(worlds[::WORLDS], movers[rows])[1]
        judged = VALUE_SHARE * values + (1 - VALUE_SHARE) * played_out(worlds, movers[rows])
        # An action that was not tried is taken to be as good as the policy's mean of those tried.
        weights = np.exp(logits[rows, actions] - logits.max(axis=1)[rows])
        mean = np.bincount(rows, weights * judged) / np.bincount(rows, weights)
        gains = np.zeros_like(logits)
        gains[rows, actions] = TRUST * (judged - mean[rows])
        played = np.take_along_axis(noisy + gains, best, axis=1).argmax(axis=1)
        policy = torch.from_numpy(logits + gains).softmax(dim=1).numpy()
        return best[np.arange(GAMES), played], policy, mean

    def imitate(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same three from the heuristic, with its play-outs for a value."""
        legal, movers = self.games.action_masks(), self.games.to_move
        policy = 0.15 * legal / legal.sum(axis=1, keepdims=True, dtype=np.float32)
        policy[np.arange(GAMES), self.heuristic.act_batch(self.games.snapshot())] += 0.85
        values = played_out(self.worlds(np.arange(GAMES), 2), movers)
        return torch.from_numpy(policy).multinomial(1)[:, 0].numpy(), policy, values

    def round(self, teacher, learning_rate: float) -> None:
        """Play by the teacher, then learn its policies and values."""
        lessons = []
        for _ in range(STEPS):
            actions, policy, values = teacher()
            waits = self.rng.random(GAMES) < OTHER_SEAT
            obs = self.games.observe(self.games.to_move ^ waits, obs_dtype=self.obs_dtype)
            values = np.where(waits, -values, values).astype(np.float32)
            lessons.append((obs, self.games.action_masks(), policy * ~waits[:, None], values))
            self.play(actions)
        obs, masks, policies, targets = map(np.concatenate, zip(*lessons, strict=True))

        self.optimizer.param_groups[0]["lr"] = learning_rate
        for rows in self.rng.permutation(len(obs)).reshape(-1, MINIBATCH):
            logits, values = self.think(obs[rows])
            log_probs = logits.masked_fill(torch.from_numpy(masks[rows] == 0), -1e9).log_softmax(1)
            policy_loss = -(torch.from_numpy(policies[rows]) * log_probs).sum(dim=1).mean()
            value_loss = (values - torch.from_numpy(targets[rows])).square().mean()
            self.optimizer.zero_grad()
            (policy_loss + 2 * value_loss).backward()
            self.optimizer.step()

    @torch.no_grad()
    def __call__(self, obs: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The network's favourite actions, with no search: a player for any part of llgym."""
        return np.where(masks, self.think(obs)[0].numpy(), -np.inf).argmax(axis=1)

    def win_rate(self, count: int) -> float:
        games = llgym.GameBatch([llgym.Game(DECK, DECK, seed) for seed in range(count)])
        return (games.play_out((self, "heuristic")) == 0).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-rounds", type=int, default=8, help="rounds of imitation")
    parser.add_argument("--rounds", type=int, default=24, help="rounds of search")
    parser.add_argument("--games", type=int, default=1000, help="games in each evaluation")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    learner = Learner(args.seed)

    def report(when: str) -> None:
        rate, seconds = learner.win_rate(args.games), time.process_time()
        print(f"{when}: wins {rate:.1%} against the heuristic, at {seconds:.0f} CPU s", flush=True)

    # A warm start from the heuristic saves the search from learning the basics.
    for _ in range(args.warm_rounds):
        learner.round(learner.imitate, 3e-3)
    report("Warm start")
    for done in range(1, args.rounds + 1):
        learner.round(learner.search, 1.5e-3 * (1 - (done - 1) / args.rounds))
        if done % 8 == 0 or done == args.rounds:
            report(f"Round {done}")


if __name__ == "__main__":
    main()
