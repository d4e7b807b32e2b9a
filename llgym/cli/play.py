"""`llgym play`: a game against an agent, in the terminal."""

import argparse
import secrets
import time
from pathlib import Path

from llgym import Action, CardError, Deck, Game, Recorder, card
from llgym.agents import Agent, agent
from llgym.agents.base import legal_action
from llgym.agents.search import searches
from llgym.analysis.odds import live_chance
from llgym.cli.card import matching, search
from llgym.cli.players import AGENT_HELP, player_named
from llgym.cli.prompting import listed_number, read_command
from llgym.decks.choices import FRESH_DECKS
from llgym.engine.state.card_sets import slots_of
from llgym.engine.state.packed import action_index
from llgym.engine.state.record import Prompt, Step
from llgym.game.table import board_of
from llgym.game.telling import Narrator, closing_lines, table_lines
from llgym.printable import printable, quoted
from llgym.text.board import card_text
from llgym.text.narration import seat_names

YOU = 0
_FIRST_PLAYERS = {"random": None, "you": YOU, "opponent": 1 - YOU}
_COMMANDS = """\
  NUMBER    take that choice
  c NUMBER  show the card of that choice
  c NAME    show a card, by any part of its name or number
  h         get a hint
  b         show the board, with both waiting rooms
  q         save the replay and leave"""
_EXAMPLES = f"""\
in the game:
{_COMMANDS}

examples:
  llgym play
  llgym play --deck my_deck.txt --opponent-deck aqours_cup
  llgym play --opponent heuristic --hints search --seed 7 --replay practice.llreplay"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "play",
        help="play a game against an agent",
        description="Play one game in the terminal, and save its replay.",
        epilog=_EXAMPLES,
    )
    decks = 'a built-in name, a file, "random" or "constructed" (default: muse)'
    parser.add_argument("--deck", default="muse", help=f"your deck: {decks}")
    parser.add_argument("--opponent-deck", default="muse", metavar="DECK", help="likewise")
    parser.add_argument(
        "--opponent",
        default="champion",
        metavar="AGENT",
        help=f"{AGENT_HELP} (default: %(default)s)",
    )
    parser.add_argument("--hints", metavar="AGENT", help="who gives hints (default: the opponent)")
    parser.add_argument("--first", choices=_FIRST_PLAYERS, default="random", help="who goes first")
    parser.add_argument("--seed", type=int, help="repeats a deal (default: a fresh one)")
    parser.add_argument(
        "--replay", metavar="FILE", help="where to save (default: game-DATE-TIME.llreplay)"
    )
    return parser


def run(args: argparse.Namespace) -> None:
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    decks = [
        name if name in FRESH_DECKS else Deck.load(name) for name in (args.deck, args.opponent_deck)
    ]
    game = Game(decks[0], decks[1], seed, first_player=_FIRST_PLAYERS[args.first])
    opponent, adviser = (
        agent(player_named(text), seed, greedy=True)
        for text in (args.opponent, args.hints or args.opponent)
    )
    recorder = Recorder(
        game,
        names=("You", Path(args.opponent).name),
        decks=[getattr(deck, "name", "a random deck") for deck in decks],
    )
    path = args.replay or time.strftime("game-%Y%m%d-%H%M%S.llreplay")
    recorder.replay().save(path)  # a path that cannot be written fails now, not after the game
    print(f"{recorder.replay().title}, seed {seed}. Commands:\n{_COMMANDS}")
    try:
        _play(game, recorder, opponent, adviser)
    finally:
        recorder.replay().save(path)
        print(f"\nThe replay is saved as {printable(path)}; `llgym replay` opens it.")


def _play(game: Game, recorder: Recorder, opponent: Agent, adviser: Agent) -> None:
    narrator = Narrator(YOU)
    while True:
        if game.done or game.to_move == YOU:
            print("".join(f"\n{line.told(seat_names(YOU))}" for line in narrator.take()))
        if game.done:
            print("\n".join(["", *closing_lines(game, YOU)]))
            return
        action = _ask(game, adviser) if game.to_move == YOU else _choice(opponent, game)
        if action is None:
            return
        if game.to_move != YOU:
            recorder.annotate(opponent.probabilities(game))
        narrator.tell(game, action.id)
        game.step(action)


def _choice(player: Agent, game: Game) -> Action:
    """A user's agent may change the game that it is given, and may answer with an id."""
    return legal_action(player, game, player.act(game.copy()))


def _ask(game: Game, adviser: Agent) -> Action | None:
    """The player's choice, or None if they leave."""
    g, actions = game.state, game.legal_actions()
    begins_picking = g.step in (Step.SET_DOWN, Step.REDRAW) and not slots_of(g.choice.picked)
    if g.prompt == Prompt.MAIN or begins_picking:
        print("\n".join(["", *table_lines(game, YOU, brief=True), ""]))
    choices = [f"{n:4}. {action}{_odds(game, action)}" for n, action in enumerate(actions, 1)]
    question = "\n".join([*closing_lines(game, YOU), *choices])
    print(question)
    while True:
        word, rest = read_command("> ")
        if (index := listed_number(word, len(actions))) is not None and not rest:
            return actions[index]
        if word in ("q", "quit"):
            return None
        if word in ("h", "hint"):
            print(_hint(game, adviser, actions))
        elif word in ("b", "board"):
            print("\n".join([*table_lines(game, YOU), "", question]))
        elif word in ("c", "card"):
            print(_card_texts(game, actions, rest))
        else:
            unknown = f"{quoted(f'{word} {rest}'.strip())} is not a choice. " if word else ""
            print(f"{unknown}Type a number from 1 to {len(actions)}, or:\n{_COMMANDS}")


def _odds(game: Game, action: Action) -> str:
    """At a live set, the chance of the lives that would be down if this were the last pick."""
    g = game.state
    if g.step != Step.SET_DOWN:
        return ""
    picks = [action.id] if action.kind == "pick" else []
    slots = slots_of(g.choice.picked) | sum(1 << action_index(pick) for pick in picks)
    if not slots & g.players[YOU].lives:
        return ""
    return f"  [the live succeeds about {live_chance(game, picks):.0%} of the time]"


def _hint(game: Game, adviser: Agent, actions: list[Action]) -> str:
    chances = adviser.probabilities(game)
    if not chances:
        action = _choice(adviser, game)
        return f"Hint: {actions.index(action) + 1}. {action}"
    shares = {action: chances.get(action.id, 0) for action in actions}
    # A search may overrule the policy that guides it.
    searched = _choice(adviser, game) if searches(adviser) else None
    best = sorted(actions, key=lambda action: (action != searched, -shares[action]))[:3]
    return "\n".join(f"Hint: {actions.index(a) + 1}. {a} ({shares[a]:.0%})" for a in best)


def _card_texts(game: Game, actions: list[Action], query: str) -> str:
    """A name finds the cards in view, if it fits any, and otherwise all cards."""
    if (index := listed_number(query, len(actions))) is not None:
        number = actions[index].card
        return card_text(card(number)) if number else "That choice is not a card."
    sides = board_of(game.state, YOU).sides
    in_view = map(card, dict.fromkeys(number for side in sides for number in side.numbers()))
    try:
        found = (query and matching(in_view, query)) or search(query)
    except CardError as error:
        return printable(str(error))
    return "\n".join(map(card_text, found))
