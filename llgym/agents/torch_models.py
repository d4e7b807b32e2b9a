"""Agents of the torch modules and SB3 models that read menus. Importing this loads no torch."""

import inspect
import sys
from typing import Any

import numpy as np

from llgym.agents.base import Agent, by_action, draw, name_of
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.menus import actions_from_menus
from llgym.agents.records import record_of
from llgym.backends import Backend
from llgym.engine.menu.layout import MENU, ROWS
from llgym.engine.menu.pages import TURN_PAGE
from llgym.engine.state.record import ACTION_COUNT
from llgym.game.game import Game


def _is_a(given: Any, module: str, name: str) -> bool:
    return isinstance(given, getattr(sys.modules.get(module), name, ()))


def _sb3_policy(given: Any) -> Any:
    policy = getattr(given, "policy", given)
    return policy if _is_a(policy, "stable_baselines3.common.policies", "BasePolicy") else None


def is_torch_model(given: Any) -> bool:
    """A module that takes a mask too, or that has `act`, chooses its own actions."""
    if hasattr(given, "act"):
        return False
    if not _is_a(given, "torch.nn", "Module"):
        return not callable(given) and _sb3_policy(given) is not None
    try:
        inspect.signature(getattr(given, "_orig_mod", given).forward).bind("obs", "mask")
    except TypeError:
        return True
    except ValueError:  # compiled code may have no signature
        return False
    return _sb3_policy(given) is given


def torch_agent(model: Any, seed: int, backend: str | None, greedy: bool) -> Agent:
    # Not inherited, since the engine would not run a subclass's own layers.
    if "engine_weights" in vars(type(model)):
        return IntegerAgent(model.engine_weights(), seed, backend, greedy)
    return (SB3Agent if _sb3_policy(model) else ModuleAgent)(model, seed, backend, greedy)


class ModuleAgent(Agent):
    """Samples from the logits of a module's distinct rows, or with `greedy` takes the likeliest."""

    _runs_users_code = True

    def __init__(self, model: Any, seed: int, backend: str | None, greedy: bool) -> None:
        super().__init__(seed, backend)
        self.__wrapped__, self.greedy = model, greedy

    def probabilities(self, game: Game) -> dict[int, float]:
        return by_action(self._evaluate(record_of(game))[0][0], game)

    def win_chance(self, game: Game) -> float | None:
        """Its value, read as running from -1 for a loss to 1 for a win."""
        (chance,) = self._evaluate(record_of(game))[1]
        return None if np.isnan(chance) else float(chance)

    def _evaluate(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        observer = self._observer(records)
        values: list[np.ndarray] = []  # by page; only the first has every game
        # One more column holds the chance of reaching the page, where TURN_PAGE indexes.
        policies = np.zeros((len(records), ACTION_COUNT + 1))
        policies[:, TURN_PAGE] = 1

        def read_page(menus: np.ndarray, masks: np.ndarray, games: np.ndarray) -> np.ndarray:
            policy, value = self._outputs(menus, masks, with_values=not values)
            values.append(value)
            reached, policies[games, TURN_PAGE] = policies[games, TURN_PAGE], 0
            places = games[:, None], observer.action_ids[: len(games)]
            np.add.at(policies, places, reached[:, None] * policy)
            return np.full(len(games), ROWS - 1)

        actions_from_menus(observer, len(records), read_page)
        return policies[:, :ACTION_COUNT], (1 + values[0].clip(-1, 1)) / 2

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        keys = keys.copy()

        def choose(menus: np.ndarray, masks: np.ndarray, games: np.ndarray) -> np.ndarray:
            policy, _ = self._outputs(menus, masks)
            rows = policy.argmax(axis=1) if self.greedy else draw(policy, keys[games])
            keys[games] = keys[games] % 2**47 << 16  # the next page draws from other bits
            return rows

        return actions_from_menus(self._observer(records), len(records), choose)

    def _observer(self, records: np.ndarray) -> Backend:
        return self._loaded(records, "float32", obs_mode="menu")

    def _outputs(
        self, menus: np.ndarray, masks: np.ndarray, with_values: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """The chance of each row, and each value or NaN."""
        import torch

        module = _sb3_policy(self.__wrapped__) or self.__wrapped__
        device, was_training = next(module.parameters(), torch.empty(0)).device, module.training
        try:
            with torch.no_grad():
                seen = torch.from_numpy(menus).to(device), torch.from_numpy(masks).to(device).bool()
                logits, values = self._forward(module.eval(), *seen, with_values)
                policy = logits.cpu().double().softmax(dim=1).numpy()
        finally:
            module.train(was_training)
        if np.isnan(policy).any():
            raise ValueError(f"the agent {name_of(self)} gave logits that are not finite")
        if values is None:
            return policy, np.full(len(menus), np.nan)
        return policy, values.detach().cpu().double().numpy()

    def _forward(self, module: Any, menus: Any, masks: Any, with_values: bool) -> tuple[Any, Any]:
        logits, values = checked_outputs(module(menus), len(menus))
        return logits.masked_fill(~masks, -np.inf), values


class SB3Agent(ModuleAgent):
    """Plays as the model's `predict` does, but draws from the agent's seed."""

    def __init__(self, model: Any, seed: int, backend: str | None, greedy: bool) -> None:
        super().__init__(model, seed, backend, greedy)
        policy = _sb3_policy(model)
        if policy.observation_space.shape != (MENU.size,):
            raise ValueError(
                "an SB3 model is an agent only if it was trained with menu=True and no "
                "mask_in_obs; wrap any other in a callable (obs, mask) -> actions"
            )
        if hasattr(policy, "lstm_actor"):
            raise ValueError(
                "a recurrent model needs its memory kept: wrap it in a callable that has "
                'obs_mode = "menu", and takes env_ids and episode_starts'
            )

    def _forward(self, module: Any, menus: Any, masks: Any, with_values: bool) -> tuple[Any, Any]:
        if not hasattr(module, "get_distribution"):  # DQN and its kin have only a best action
            best = module(menus, deterministic=True)
            return menus.new_full(masks.shape, -np.inf).scatter_(1, best[:, None], 0), None
        maskable = "action_masks" in inspect.signature(module.get_distribution).parameters
        logits = module.get_distribution(menus, *[masks] * maskable).distribution.logits
        return logits, module.predict_values(menus)[:, 0] if with_values else None


def checked_outputs(outputs: Any, count: int) -> tuple[Any, Any]:
    """The logits and the values that a module gave for `count` menus."""
    parts = outputs if isinstance(outputs, tuple | list) else [outputs]
    shapes = [tuple(getattr(part, "shape", ())) for part in parts]
    if shapes not in ([(count, ROWS), (count,)], [(count, ROWS), (count, 1)]):
        raise ValueError(
            f"a module must map menus to logits of shape {(count, ROWS)} and values of shape "
            f"{(count,)}, not to {' and '.join(map(str, shapes))}"
        )
    return parts[0], parts[1].reshape(count)
