"""`llgym replay`: step through a recorded game, write it as a page, or check it."""

import argparse

from llgym import Replay
from llgym.analysis.card_search import matching
from llgym.cli.outputs import written_path
from llgym.cli.prompting import listed_number, read_command
from llgym.replays.frames import Decision, Frame
from llgym.text.board import card_text, moment, side_lines
from llgym.text.columns import padded
from llgym.text.words import ENGLISH, Words
from llgym.utils.printable import quoted

_EXAMPLES = f"""\
while stepping:
{ENGLISH.say("replay", "controls")}

examples:
  llgym replay game.llreplay                     step through it
  llgym replay game.llreplay --html game.html    one page for a browser
  llgym replay game.llreplay --account           the whole game in words
  llgym replay game.llreplay --check             does it still play out the same?"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "replay",
        help="watch a recorded game",
        description="Step through a replay, with both hands shown.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("file", metavar="FILE", help="from `llgym play` or `llgym.Recorder`")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--html", type=written_path, metavar="PAGE", help="write a self-contained page"
    )
    instead.add_argument("--account", action="store_true", help="print all that happened")
    instead.add_argument(
        "--check",
        action="store_true",
        help="re-simulate with today's rules and cards; exit with 1 if the game diverges",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    replay = Replay.load(args.file)
    words = Words(args.lang, replay.cards.__getitem__)
    if args.check:
        divergence = replay.divergence()
        print(
            words.say("replay", "diverges" if divergence else "as_recorded", divergence=divergence)
        )
        return int(bool(divergence))
    if args.html is not None:
        replay.save_html(args.html)
        return 0
    replay = replay.retold(words)
    words = Words(args.lang, replay.cards.__getitem__)
    if args.account:
        frames = [replay.frame_in(words, at) for at in range(len(replay.frames))]
        lines = [line for frame in frames for line in _account(frame, replay, words)]
        print("\n".join([replay.title_in(words), *lines, replay.result_in(words)]))
    else:
        _step_through(replay, words)
    return 0


def _step_through(replay: Replay, words: Words) -> None:
    controls = words.say("replay", "controls")
    print(words.say("replay", "opening", title=replay.title_in(words)), controls, sep="\n")
    frames, at, shown = replay.frames, 0, None
    while at < len(frames):
        if at != shown:
            print(_frame_text(replay, at, words))
        shown = at
        word, rest = read_command(f"{at + 1}/{len(frames)}> ")
        if word in ("q", "quit"):
            return
        if word in ("", "n"):
            at += 1
        elif word == "b":
            at = max(at - 1, 0)
        elif word == "t":
            turn = frames[at].board.turn
            later = (index for index, frame in enumerate(frames) if frame.board.turn > turn)
            at = next(later, len(frames) - 1)
        elif word == "c" and rest:
            found = matching(replay.cards.values(), rest)
            texts = "\n".join(card_text(entry, words) for entry in found)
            print(texts or words.say("replay", "no_card", query=quoted(rest)))
        elif (index := listed_number(word, len(frames))) is not None:
            at = index
        else:
            print(words.say("replay", "not_a_command", typed=quoted(word), count=len(frames)))
            print(controls)


def _frame_text(replay: Replay, at: int, words: Words) -> str:
    frame, names = replay.frame_in(words, at), replay.names_in(words)
    board = frame.board
    lines = ["", *_account(frame, replay, words), ""]
    first = names[board.first_player]
    lines.append(words.say("replay", "first_player", moment=moment(board, words), name=first))
    for player in (1, 0):
        side, name = board.sides[player], names[player]
        lines += ["", *side_lines(side, name, words, brief=True)]
    if frame.decision:
        lines += ["", *_decision_lines(frame.decision, names, words)]
    elif at == len(replay.frames) - 1:
        lines += ["", replay.result_in(words)]
    return "\n".join(lines)


def _account(frame: Frame, replay: Replay, words: Words) -> list[str]:
    if not frame.events:  # version 1, whose lines are English
        words = ENGLISH
    return [line.told(replay.names_in(words), words) for line in frame.account]


def _decision_lines(decision: Decision, names: tuple[str, str], words: Words) -> list[str]:
    lines = [words.say("replay", "asked", name=names[decision.player], prompt=decision.prompt)]
    for option in decision.options:
        mark = words.say_if(option.id == decision.chosen, "replay", "chosen")
        chance = "" if option.probability is None else f"{option.probability:6.1%} "
        lines.append(f"  {padded(mark, 7)}{chance}{option.text}")
    return lines
