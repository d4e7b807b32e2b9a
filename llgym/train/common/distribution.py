"""A policy's distribution over the legal actions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch

from llgym.agents.torch_models import checked_outputs
from llgym.train.network import Network

__all__: list[str] = []

Forward = Callable[[torch.Tensor], torch.Tensor]

# Finite, because minus infinity would make the entropy 0 * inf.
_ILLEGAL_LOGIT = -1e9


class Decisions(NamedTuple):
    """A batch as a network reads it. A choice is a column of `filled`."""

    inputs: Any
    filled: torch.Tensor
    legal: torch.Tensor | None  # the action in each column, unless that is its own number

    def actions(self, columns: torch.Tensor) -> torch.Tensor:
        return columns if self.legal is None else pick(self.legal, columns)


def decisions_for(network: torch.nn.Module, observations: Any, masks: Any) -> Decisions:
    """It shares no memory with the env. Menus stay on their device, and the host does not wait."""
    device = next(network.parameters()).device
    if not isinstance(network, Network):
        return Decisions(observations.to(device, copy=True), masks.to(device) != 0, None)
    allowed = masks.bool().cpu()
    legal, filled = (torch.from_numpy(x).to(device) for x in legal_lists(allowed.numpy()))
    return Decisions(network.inputs(observations, allowed), filled, legal)


def judge(network: torch.nn.Module, seen: Decisions) -> tuple[torch.Tensor, torch.Tensor]:
    """The log-probability of each column, and the value to each mover."""
    if isinstance(network, Network):
        logits, values = network.outputs(seen.inputs, seen.legal)
    else:
        logits, values = checked_outputs(network(seen.inputs), len(seen.inputs))
    return masked_log_probs(logits, seen.filled), values.float()


def logits_of(
    forward: Forward, observations: torch.Tensor, masks: torch.Tensor | None
) -> torch.Tensor:
    """Observations are stored in the env's dtype and widened here; int64 ones are indices."""
    if type(forward) is Network:  # It takes bytes, and skips illegal actions.
        return forward(observations, masks)
    outputs = forward(observations if observations.dtype == torch.int64 else observations.float())
    return outputs[0] if isinstance(outputs, tuple) else outputs


def legal_lists(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each game's legal ids, padded, and which are real. A softmax over all ids is far slower."""
    games, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    counts = np.bincount(games, minlength=len(masks))
    filled = np.arange(counts.max(initial=1)) < counts[:, None]
    legal = np.zeros(filled.shape, np.int64)
    legal[filled] = actions
    return legal, filled


def masked_log_probs(logits: torch.Tensor, masks: torch.Tensor | None) -> torch.Tensor:
    logits = logits.float().clamp(min=_ILLEGAL_LOGIT / 2)
    if masks is not None:
        logits = torch.where(masks, logits, _ILLEGAL_LOGIT)
    return logits.log_softmax(dim=1)


def sample(log_probs: torch.Tensor, generator: torch.Generator) -> torch.Tensor:
    """One action a row, from one random number a row; `multinomial` draws one per action."""
    cumulative = _probabilities(log_probs).cumsum(dim=1)
    # In (0, 1], so that no action of probability 0 is reached at either end.
    share = 1 - torch.rand(len(log_probs), 1, generator=generator, device=log_probs.device)
    actions = torch.searchsorted(cumulative, share * cumulative[:, -1:])
    return actions[:, 0].clamp(max=log_probs.shape[1] - 1)


def pick(per_action: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
    return per_action.gather(1, actions[:, None])[:, 0]


def mean_entropy(log_probs: torch.Tensor) -> torch.Tensor:
    return -(_probabilities(log_probs) * log_probs).sum(dim=1).mean()


def _probabilities(log_probs: torch.Tensor) -> torch.Tensor:
    # On a CPU, `exp` is many times slower wherever it underflows, as it does for illegal actions.
    return log_probs.softmax(dim=1)
