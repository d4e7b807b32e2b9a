"""`llgym replay`: step through a recorded game, write it as a page, or check it."""

import argparse

from llgym import Replay
from llgym.analysis.card_search import matching
from llgym.cli.prompting import listed_number, read_command
from llgym.printable import quoted
from llgym.replays.frames import Decision
from llgym.text.board import card_text, moment, side_lines
from llgym.text.words import Words

_COMMANDS = """\
  Enter   the next frame
  b       back one frame
  t       on to the next turn
  NUMBER  go to that frame
  c NAME  show a card, by any part of its name or number
  q       leave"""
_EXAMPLES = f"""\
while stepping:
{_COMMANDS}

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
    instead.add_argument("--html", metavar="PAGE", help="write a self-contained page")
    instead.add_argument("--account", action="store_true", help="print all that happened")
    instead.add_argument(
        "--check",
        action="store_true",
        help="re-simulate with today's rules and cards; exit with 1 if the game diverges",
    )
    return parser


def run(args: argparse.Namespace) -> int:
    replay = Replay.load(args.file)
    if args.check:
        divergence = replay.divergence()
        print(f"It diverges at {divergence}" if divergence else "It plays out as recorded.")
        return int(bool(divergence))
    if args.html is not None:
        replay.save_html(args.html)
    elif args.account:
        lines = [line.told(replay.names) for frame in replay.frames for line in frame.account]
        print("\n".join([replay.title, *lines, replay.result]))
    else:
        _step_through(replay)
    return 0


def _step_through(replay: Replay) -> None:
    print(f"{replay.title}. Commands:\n{_COMMANDS}")
    frames, at, shown = replay.frames, 0, None
    while at < len(frames):
        if at != shown:
            print(_frame_text(replay, at))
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
            print("\n".join(map(card_text, found)) or f"No card here matches {quoted(rest)}.")
        elif (index := listed_number(word, len(frames))) is not None:
            at = index
        else:
            print(f"{quoted(word)} is not a command. Frames are 1 to {len(frames)}.\n{_COMMANDS}")


def _frame_text(replay: Replay, at: int) -> str:
    frame = replay.frames[at]
    board, words = frame.board, Words(lookup=replay.cards.__getitem__)
    lines = ["", *(line.told(replay.names) for line in frame.account), ""]
    first = replay.names[board.first_player]
    lines.append(words.say("replay", "first_player", moment=moment(board, words), name=first))
    for player in (1, 0):
        side, name = board.sides[player], replay.names[player]
        lines += ["", *side_lines(side, name, words, brief=True)]
    if frame.decision:
        lines += ["", *_decision_lines(frame.decision, replay.names, words)]
    elif at == len(replay.frames) - 1:
        lines += ["", replay.result]
    return "\n".join(lines)


def _decision_lines(decision: Decision, names: tuple[str, str], words: Words) -> list[str]:
    lines = [words.say("replay", "asked", name=names[decision.player], prompt=decision.prompt)]
    for option in decision.options:
        mark = words.say_if(option.id == decision.chosen, "replay", "chosen")
        chance = "" if option.probability is None else f"{option.probability:6.1%} "
        lines.append(f"  {mark:7}{chance}{option.text}")
    return lines
