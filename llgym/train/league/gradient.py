"""The gradient of PPO's clipped loss, for decisions that each have their own number of options."""

import numpy as np

from llgym.agents.champion.cards import card_features
from llgym.agents.champion.weights import LEARNT_IDS, Weights, card_codes
from llgym.core.card_tables import CARD_IDS
from llgym.engine.menu.features import NUMBERS
from llgym.engine.policies.network.layout import WIDTH
from llgym.train.config import LeagueConfig
from llgym.train.league import loops
from llgym.train.league.games import Samples

Figures = dict[str, float]


class Loss:
    """Over the samples of some games, whose decks hold only the cards of `ids`."""

    def __init__(self, samples: Samples, ids: np.ndarray, config: LeagueConfig) -> None:
        self._samples, self._ids, self._config = samples, ids, config
        known, features = card_features()
        self._described = features[np.searchsorted(known, ids)]
        self._row_of = np.full(CARD_IDS, len(ids), np.int16)  # a row of zeros, for no card
        self._row_of[ids] = np.arange(len(ids))
        self._situations, self._options = (
            records.view(np.int16).reshape(len(records), -1) for records in samples[:2]
        )
        self._counts = samples.situations["options"].copy()
        self._firsts = self._counts.cumsum() - self._counts

    def gradient(self, w: Weights, rows: np.ndarray, bonus: float) -> tuple[Weights, Figures]:
        """For these decisions, with this weight on the policy's entropy."""
        situations, counts, row_of = self._situations[rows], self._counts[rows], self._row_of
        cards = card_codes(w, self._described, self._ids)
        table = np.pad(cards @ w["card_out"], [(0, 1), (0, 0)])
        inputs = loops.read_situations(situations, table, row_of, w["tags"])
        numbers, codes = loops.read_options(self._options, self._firsts[rows], counts)
        codes[:, 1:] = row_of[codes[:, 1:]]
        trunk = inputs @ w["trunk"]
        trunk += w["trunk_bias"]
        np.maximum(trunk, 0, out=trunk)
        heads = trunk @ w["heads"]
        heads += w["head_bias"]
        hidden, judged = numbers @ w["option"], np.maximum(heads[:, 2 * WIDTH :], 0)
        log_chances = loops.score_options(hidden, heads, codes, counts, table, w["kinds"])
        values = judged @ w["value"] + w["value_bias"]

        d_logits, d_values, figures = self._slopes(rows, log_chances, values, bonus)
        d = {name: np.zeros_like(w[name]) for name in ("tags", "kinds", "card_own")}
        d_table, ones = np.zeros_like(table), np.ones_like(values)
        d_heads = loops.spread_options(hidden, heads, codes, counts, d_logits, d_table, d["kinds"])
        d_heads[:, 2 * WIDTH :] = np.outer(d_values, w["value"]) * (judged > 0)
        d_trunk = d_heads @ w["heads"].T
        d_trunk *= trunk > 0
        d_groups = d_trunk @ w["trunk"][NUMBERS:].T
        loops.spread_situations(situations, d_groups, d_table, row_of, d["tags"])
        d_cards = d_table[:-1] @ w["card_out"].T * (cards > 0)
        d["card_own"][self._ids[self._ids < LEARNT_IDS]] = d_cards[self._ids < LEARNT_IDS]
        d["card_in"], d["card_bias"] = self._described.T @ d_cards, d_cards.sum(axis=0)
        d["card_out"], d["option"] = cards.T @ d_table[:-1], numbers.T @ hidden
        d["trunk"], d["trunk_bias"] = inputs.T @ d_trunk, ones @ d_trunk
        d["heads"], d["head_bias"] = trunk.T @ d_heads, ones @ d_heads
        d["value"], d["value_bias"] = d_values @ judged, d_values.sum(keepdims=True)
        return d, figures

    def _slopes(
        self, rows: np.ndarray, log_chances: np.ndarray, values: np.ndarray, bonus: float
    ) -> tuple[np.ndarray, np.ndarray, Figures]:
        """The loss's slope by each option's logit, and by each logit of a win chance."""
        config, counts = self._config, self._counts[rows]
        played, advantages, targets, weights = (column[rows] for column in self._samples[2:])
        weights, firsts = weights / weights.sum(), counts.cumsum() - counts
        taken = firsts + self._samples.situations["chosen"][rows]
        # Far below this, a slope is so small that processors are slow to multiply it.
        chances = np.exp(log_chances) * (log_chances > -20)
        entropies = -np.add.reduceat(chances * log_chances, firsts)
        log_ratios = log_chances[taken] - played
        ratios = np.exp(log_ratios)
        clipped = ratios.clip(1 - config.clip_range, 1 + config.clip_range)
        gains = np.minimum(ratios * advantages, clipped * advantages)
        pulls = weights * gains * (gains == ratios * advantages)
        spread = np.repeat(bonus * weights, counts) * (log_chances + np.repeat(entropies, counts))
        d_logits = chances * (np.repeat(pulls, counts) + spread)
        d_logits[taken] -= pulls
        errors = (1 + np.tanh(values / 2)) / 2 - targets
        value_losses = np.logaddexp(0, values) - targets * values
        figures = {
            "loss": config.value_weight * value_losses - gains - bonus * entropies,
            "value_error": errors**2,
            "entropy": entropies,
            "approx_kl": ratios - 1 - log_ratios,
        }
        means = {name: float(figure @ weights) for name, figure in figures.items()}
        return d_logits, config.value_weight * weights * errors, means
