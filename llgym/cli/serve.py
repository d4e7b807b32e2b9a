"""`llgym serve`: a local site to play, review games and build decks."""

import argparse
import contextlib
import socket
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from llgym import Game, agent
from llgym.agents.registry import agent_names
from llgym.cli.players import player_named
from llgym.text.scripts import script_text
from llgym.text.words import Words
from llgym.utils.checks import whole_number
from llgym.utils.printable import printable

_EXAMPLES = """\
examples:
  llgym serve
  llgym serve --agent runs/mine/last.npz               play your own checkpoint
  llgym serve --card-texts texts.csv --pictures scans  your own texts and pictures
  llgym serve --host 0.0.0.0                           for a phone on the same network"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "serve",
        help="play, review and build decks in a browser",
        description="Start a local site, in English and Japanese. Ctrl-C stops it.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("--port", type=int, default=8642, help="0 takes a free one (default: %(default)s)")
    add("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    add("--allow-host", metavar="NAME", action="append", default=[], help="answer to this name too")
    add("--folder", type=_path, help="keeps your games and decks (default: your data folder)")
    add("--agent", action="append", default=[], help="also offer a checkpoint, or FILE.py:NAME")
    add("--card-texts", metavar="FILE", type=_path, help="card texts by number, as JSON or CSV")
    add("--pictures", metavar="FOLDER", type=_path, help="pictures named after card numbers")
    unpractised = "do not let the opponent and the adviser practise their decks"
    add("--no-practise", dest="practise", action="store_false", help=unpractised)
    return parser


def run(args: argparse.Namespace) -> None:
    import platformdirs
    import uvicorn

    from llgym.web.app import site
    from llgym.web.cards import Cards
    from llgym.web.shelf import claimed

    folder = args.folder or platformdirs.user_data_path("llgym", appauthor=False)
    cards = Cards(args.card_texts, args.pictures)
    app = site(folder, _players(args.agent), cards, [args.host, *args.allow_host], args.practise)
    family = socket.AF_INET6 if ":" in args.host else socket.AF_INET
    address = args.host, whole_number("--port", args.port, 0, 65535)
    with claimed(folder), socket.create_server(address, family=family) as listener:
        print(args.words.say("serve", "loading"), flush=True)
        agent("champion").act(Game())
        script_text("on enter: draw 1", Words("ja"))  # which words every card, once
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(args.host, args.host)
        host = f"[{host}]" if ":" in host else host
        print(args.words.say("serve", "folder", folder=printable(str(folder))))
        url = f"http://{host}:{listener.getsockname()[1]}/"
        print(args.words.say("serve", "open", url=url), flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _players(texts: list[str]) -> Mapping[str, Callable[[], Any]]:
    """By the last part of each path, or by the whole of it where that is not enough."""
    short = [Path(text).name for text in texts]
    taken = short + agent_names()
    players = {
        name if taken.count(name) == 1 else text: partial(player_named, text)
        for name, text in zip(short, texts, strict=True)
    }
    for make in players.values():
        agent(make())  # a bad file fails now, not in a game
    return players
