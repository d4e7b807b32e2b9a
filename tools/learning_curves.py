"""Draws the evaluations of training runs against CPU time, from their TensorBoard logs."""

import argparse

import matplotlib.pyplot as plt
from matplotlib.ticker import PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def curve(folder: str) -> tuple[list[float], list[float]]:
    log = EventAccumulator(folder, size_guidance={"scalars": 0}).Reload()
    minutes = {event.step: event.value / 60 for event in log.Scalars("time/cpu_seconds")}
    scores = log.Scalars("eval/score")
    return [minutes[event.step] for event in scores], [event.value for event in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="the file to write")
    parser.add_argument("title")
    parser.add_argument("runs", nargs="+", metavar="LABEL=FOLDER")
    args = parser.parse_args()
    figure, axes = plt.subplots(figsize=(6, 3.2), layout="constrained")
    for run in args.runs:
        label, _, folder = run.partition("=")
        axes.plot(*curve(folder), marker=".", label=label)
    axes.set(title=args.title, xlabel="CPU minutes", ylabel="games won", xlim=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    figure.savefig(args.picture, dpi=100)


if __name__ == "__main__":
    main()
