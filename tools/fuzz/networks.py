"""Targets that take a network: its weights, and the file that holds them."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import llgym
from llgym.agents import Agent
from llgym.agents.champion.weights import CHAMPION
from llgym.agents.checkpoints import Checkpoint, CheckpointError
from llgym.agents.networks import Architecture
from llgym.agents.registry import AgentOptions, agent_of
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from tools.fuzz.cases import Target
from tools.fuzz.mutations import Documents, Texts, overwritten, spoilt, times
from tools.fuzz.playing import whole_games

_VALUES = [np.nan, np.inf, -np.inf, 1e300, 1e38, 1e10, 1e9, -1e9, 101, 100, -100, 1e-40, 0]
_TYPES = ["f2", "f8", ">f4", "i1", "i8", "u8", "?", "c8", "longdouble"]


def _small(kind: str, obs_mode: str) -> Checkpoint:
    network, rng = Architecture(kind, 1, obs_mode), np.random.default_rng(0)
    weights = {name: rng.random(shape, np.float32) for name, shape in network.shapes().items()}
    return Checkpoint(weights, (LAYOUTS[obs_mode].size,), ACTION_COUNT, {"network": vars(network)})


def _damaged_array(array: np.ndarray, rng: Random) -> np.ndarray:
    kind = rng.randrange(5)
    with np.errstate(all="ignore"):
        if kind == 0 and array.size:
            data = overwritten(array.tobytes(), rng)
            return np.frombuffer(data, array.dtype).reshape(array.shape)
        if kind == 1:
            return array.real.astype(rng.choice(_TYPES))
        if kind == 2:
            return rng.choice([array.T[None], array.ravel()[:0], array.ravel()[1:], array.sum()])
        changed = np.array(array.real, rng.choice(["f4", "f8"]))
        changed.reshape(-1)[:: rng.choice([1, 7, 9999])] = rng.choice(_VALUES)
        return changed


class Weights(Target):
    refusal = CheckpointError

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        small = [_small("mlp", "compressed"), _small("cards", "standard")]
        self._sound = [*small, Checkpoint.load(CHAMPION)]
        self._configs = [Documents([checkpoint.config]) for checkpoint in self._sound]
        self._games = [game for game in whole_games() if not game.done]

    def damaged(self, rng: Random) -> Any:
        (index,) = rng.choices(range(3), [96, 1, 3])  # the larger take far longer
        sound = self._sound[index]
        if rng.random() < 0.2:
            return replace(sound, config=self._configs[index].damaged(rng))
        weights = dict(sound.weights)
        for _ in times(rng):
            name = rng.choice(list(weights))
            weights[name] = np.asarray(_damaged_array(weights[name], rng))
        return replace(sound, weights=weights)

    def take(self, checkpoint: Any, rng: Random) -> Agent:
        return agent_of(checkpoint, "damaged.npz", AgentOptions(0, None, False, None))

    def use(self, agent: Agent, rng: Random) -> None:
        game = rng.choice(self._games)
        chances = agent.probabilities(game)
        assert chances and abs(sum(chances.values()) - 1) < 1e-6, "its policy is no distribution"
        if agent.win_chance(game) is not None:
            assert 0 <= agent.win_chance(game) <= 1  # type: ignore[operator]
            llgym.GameBatch([game]).play_out(agent)


class Checkpoints(Weights):
    """Damage to the archive, or within it, where its own checksums are then right."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._sound[0].save(self.file)
        self._archive = self.file.read_bytes()
        with zipfile.ZipFile(self.file) as archive:
            self._members = {name: archive.read(name) for name in archive.namelist()}
        self._header = Documents([json.loads(np.load(self.file)["header"].tobytes())])
        self._few = {name: self._members[name] for name in ("header.npy", "weights/first_bias.npy")}
        self._heads = {
            name: Texts([data[10:128].decode().rstrip()]) for name, data in self._members.items()
        }

    def damaged(self, rng: Random) -> bytes:
        kind = rng.random()
        if kind < 0.15:
            return spoilt(self._archive, rng)
        if kind < 0.35:  # the directory, which is at the end
            return self._archive[:-600] + overwritten(self._archive[-600:], rng)
        members = dict(self._members if rng.random() < 0.2 else self._few)  # each takes a while
        name = rng.choice(list(members))
        if kind < 0.6:
            header = json.dumps(self._header.damaged(rng)).encode()
            np.save(file := io.BytesIO(), np.frombuffer(header, np.uint8))
            members["header.npy"] = file.getvalue()
        elif kind < 0.9:
            head = self._heads[name].damaged(rng).encode(errors="replace")[:65535]
            members[name] = b"\x93NUMPY\1\0" + len(head).to_bytes(2, "little") + head
            members[name] += self._members[name][128:]
        else:
            members[rng.choice([name, name, "extra", "weights/x"])] = spoilt(members[name], rng)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        return file.getvalue()

    def take(self, data: bytes, rng: Random) -> Agent:
        return super().take(Checkpoint.load(self.written(data)), rng)
