"""Shows a run's progress: a bar on a terminal, and TensorBoard logs in its folder."""

from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

__all__: list[str] = []

_SHOWN_ON_BAR = ("rollout/return", "eval/score", "time/steps_per_second")


class Reporter:
    def __init__(self, folder: Path | None, steps: int, spent: float) -> None:
        self._writer = None
        if folder is not None:
            from torch.utils.tensorboard import SummaryWriter

            # Purging hides what a killed run logged after its last checkpoint.
            self._writer = SummaryWriter(str(folder), purge_step=steps + 1, flush_secs=10)
        self._shown: dict[str, str] = {}
        self._bar = tqdm(
            total=1.0,
            initial=spent,
            disable=None,  # Quiet unless stderr is a terminal.
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
        )

    def report(self, steps: int, spent: float, metrics: Mapping[str, float]) -> None:
        if self._writer is not None:
            for name, value in metrics.items():
                self._writer.add_scalar(name, value, steps)
        self._shown["steps"] = f"{steps:,}"
        for name in _SHOWN_ON_BAR:
            if name in metrics:
                self._shown[name.split("/")[1]] = tqdm.format_num(metrics[name])
        self._bar.set_postfix(self._shown, refresh=False)
        self._bar.update(spent - self._bar.n)

    def close(self) -> None:
        self._bar.close()
        if self._writer is not None:
            self._writer.close()
