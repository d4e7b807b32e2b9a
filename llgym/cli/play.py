"""`llgym play`: a game against an agent, in the terminal."""

import argparse
import functools
import itertools
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from llgym import Action, CardError, Deck, Game, Recorder, card
from llgym.agents import Agent, agent
from llgym.agents.base import legal_action
from llgym.agents.search import searches
from llgym.analysis.card_search import matching, search
from llgym.analysis.coach import changes
from llgym.analysis.odds import chance_if_last_pick
from llgym.cli.outputs import written_path
from llgym.cli.players import AGENT_HELP, player_named
from llgym.cli.positions import FRAME_HELP, game_in
from llgym.cli.prompting import listed_number, read_command
from llgym.decks.choices import FRESH_DECKS
from llgym.engine.state.card_sets import slots_of
from llgym.engine.state.record import Prompt, Step
from llgym.game.actions import meaning_of
from llgym.game.narrator import Narrator
from llgym.game.table import board_of
from llgym.game.telling import closing_lines, price_text, table_lines
from llgym.game.turn_limit import with_turn_limit
from llgym.text.board import card_text
from llgym.text.coaching import changes_text
from llgym.text.errors import error_text
from llgym.text.narration import seat_names
from llgym.text.prompts import answer_text
from llgym.text.words import ENGLISH, Words
from llgym.utils.messages import Message, placed
from llgym.utils.printable import printable, quoted
from llgym.utils.saving import is_stream

_FIRST_PLAYERS = {"random": None, "you": 0, "opponent": 1}
_Move = tuple[int, int, dict[int, float] | None]  # the player, the action and its probabilities
_EXAMPLES = f"""\
in the game:
{ENGLISH.say("play", "controls")}

examples:
  llgym play
  llgym play --deck my_deck.txt --opponent-deck aqours_cup
  llgym play --opponent heuristic --hints search --seed 7 --replay practice.llreplay
  llgym play --from game.llreplay --frame 40"""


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
        "--replay",
        type=written_path,
        metavar="FILE",
        help="where to save (default: game-DATE-TIME.llreplay)",
    )
    start = "go on from a replay or a position's JSON, with its decks"
    parser.add_argument("--from", dest="start", metavar="FILE", help=start)
    parser.add_argument("--frame", type=int, metavar="N", help=FRAME_HELP)
    seat = "the player that you are there (default: the one to move)"
    parser.add_argument("--seat", type=int, choices=(0, 1), help=seat)
    return parser


class _CardsApart(Words):
    """Most members share their name with others, so each is given with its number and cost."""

    def name(self, number: str) -> str:
        cost, name = self.lookup(number).cost, super().name(number)
        return (
            name
            if cost is None
            else self.say("play", "member", name=name, number=number, cost=cost)
        )


class _Sitting:
    """A game that is recorded and told to the player in the seat `you`, who may take moves back."""

    def __init__(
        self, start: Game, you: int, opponent: str, decks: list[str], words: Words
    ) -> None:
        self._start, self.you, self.words = start, you, words
        names = (ENGLISH.say("seat", "you"), opponent)[:: -1 if you else 1]
        self._record = functools.partial(Recorder, names=names, decks=decks)
        self._play_through([])

    def step(self, action: int, probabilities: dict[int, float] | None = None) -> None:
        self._moves.append((self.game.to_move, action, probabilities))
        self.recorder.annotate(probabilities)
        self.narrator.tell(self.game, action)
        self.game.step(action)

    def undo(self) -> bool:
        """Go back to the player's last decision, if they have made one."""
        own = [index for index, (player, *_) in enumerate(self._moves) if player == self.you]
        if own:
            self._play_through(self._moves[: own[-1]])
        return bool(own)

    def _play_through(self, moves: list[_Move]) -> None:
        self.game, self._moves = self._start.copy(), list[_Move]()
        self.recorder = self._record(self.game)
        self.narrator = Narrator(self.you, _CardsApart(self.words.language))
        for _, action, probabilities in moves:
            self.step(action, probabilities)
        self.narrator.take()


def run(args: argparse.Namespace) -> None:
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    sitting, words = _sit_down(args, seed), args.words
    opponent, adviser = (
        agent(player_named(text), seed, greedy=True)
        for text in (args.opponent, args.hints or args.opponent)
    )
    path = args.replay or _unused_path()
    if path.is_dir() or not is_stream(path):
        # A path that cannot be written fails now, not after the game.
        sitting.recorder.replay().save(path)
    print(words.say("play", "opening", title=sitting.recorder.replay().title_in(words), seed=seed))
    print(words.say("play", "controls"))
    if args.start is not None and not _begins_a_phase(sitting.game):
        table = table_lines(sitting.game.state, sitting.you, brief=True, words=words, aids=True)
        print("\n".join(["", *table]))
    try:
        _play(sitting, opponent, adviser)
    finally:
        sitting.recorder.replay().save(path)
        print("\n" + words.say("play", "saved", path=printable(str(path))))


def _unused_path() -> Path:
    """Taken by making the file, since another game may start in the same second."""
    stem = time.strftime("game-%Y%m%d-%H%M%S")
    for nth in itertools.count(1):
        path = Path(f"{stem}.llreplay" if nth == 1 else f"{stem}-{nth}.llreplay")
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path


def _sit_down(args: argparse.Namespace, seed: int) -> _Sitting:
    opponent = Path(args.opponent).name
    if args.start is not None:
        game = game_in(args.start, args.frame)
        if game.done:
            raise ValueError(placed(args.start, Message("over_there")))
        you = game.to_move if args.seat is None else args.seat
        return _Sitting(with_turn_limit(game), you, opponent, ["", ""], args.words)
    if (args.frame, args.seat) != (None, None):
        raise ValueError(Message("needs_from"))
    decks = [
        name if name in FRESH_DECKS else Deck.load(name) for name in (args.deck, args.opponent_deck)
    ]
    game = Game(decks[0], decks[1], seed, first_player=_FIRST_PLAYERS[args.first])
    names = [getattr(deck, "name", ENGLISH.say("replay", "random_deck")) for deck in decks]
    return _Sitting(game, 0, opponent, names, args.words)


def _play(sitting: _Sitting, opponent: Agent, adviser: Agent) -> None:
    you, words = sitting.you, sitting.words
    names = seat_names(you, words)
    while True:
        game = sitting.game
        if not game.done and game.to_move != you:
            sitting.step(_choice(opponent, game).id, opponent.probabilities(game))
            continue
        print("".join(f"\n{line.told(names, words)}" for line in sitting.narrator.take()))
        if game.done:
            print("\n".join(["", *closing_lines(game.state, you, words)]))
            return
        answer = _ask(game, adviser, words)
        if isinstance(answer, Action):
            sitting.step(answer.id)
        elif answer == "quit":
            return
        else:
            print(words.say("play", "undone" if sitting.undo() else "nothing_to_undo"))


def _choice(player: Agent, game: Game) -> Action:
    """A user's agent may change the game that it is given, and may answer with an id."""
    return legal_action(player, game, player.act(game.copy()))


def _begins_a_phase(game: Game) -> bool:
    """The decisions before which the board is shown."""
    g = game.state
    begins_picking = g.step in (Step.SET_DOWN, Step.REDRAW) and not slots_of(g.choice.picked)
    return g.prompt == Prompt.MAIN or begins_picking


def _ask(game: Game, adviser: Agent, words: Words) -> Action | Literal["undo", "quit"]:
    you, actions = game.to_move, game.legal_actions()
    if _begins_a_phase(game):
        print(
            "\n".join(["", *table_lines(game.state, you, brief=True, words=words, aids=True), ""])
        )
    choices = [
        f"{n:4}. {_said(game, action, words)}{_notes(game, action, words)}"
        for n, action in enumerate(actions, 1)
    ]
    question = "\n".join([*closing_lines(game.state, you, words), *choices])
    print(question)
    while True:
        word, rest = read_command("> ")
        if (index := listed_number(word, len(actions))) is not None and not rest:
            return actions[index]
        if word in ("q", "quit"):
            return "quit"
        if word in ("u", "undo"):
            return "undo"
        if word in ("h", "hint"):
            print(_hint(game, adviser, actions, words))
        elif word in ("b", "board"):
            print("\n".join([*table_lines(game.state, you, words=words, aids=True), "", question]))
        elif word in ("c", "card"):
            print(_card_texts(game, actions, rest, words))
        else:
            typed = quoted(f"{word} {rest}".strip())
            unknown = words.say_if(word, "play", "not_a_choice", typed=typed)
            print(unknown + words.say("play", "type_a_number", count=len(actions)))
            print(words.say("play", "controls"))


def _said(game: Game, action: Action, words: Words) -> str:
    return answer_text(meaning_of(game.state, action.id), words)


def _notes(game: Game, action: Action, words: Words) -> str:
    """The card's cost, what a play takes, and the chance of a live."""
    cost = card(action.card).cost if action.card else None
    notes = [words.say_if(cost is not None, "card", "cost", count=cost)]
    if action.kind == "play":
        notes.append(price_text(game.state, action.id, words))
    listed = words.listed([*notes, _odds(game, action, words)], "semicolon")
    return words.say_if(listed, "play", "notes", notes=listed)


def _odds(game: Game, action: Action, words: Words) -> str:
    chance = chance_if_last_pick(game, action.id)
    return words.say_if(chance is not None, "play", "succeeds", chance=chance)


def _hint(game: Game, adviser: Agent, actions: list[Action], words: Words) -> str:
    def line(key: str, action: Action, share: float = 0) -> str:
        number, text = actions.index(action) + 1, _said(game, action, words)
        return words.say("play", key, number=number, action=text, share=share)

    def explained(action: Action, *lines: str) -> str:
        said = changes_text(changes(game, action.id), words)
        return "\n".join([*lines, words.say("play", "hint_changes", changes=said)])

    chances = adviser.probabilities(game)
    if not chances:
        choice = _choice(adviser, game)
        return explained(choice, line("hint", choice))
    shares = {action: chances.get(action.id, 0) for action in actions}
    # A search may overrule the policy that guides it.
    searched = _choice(adviser, game) if searches(adviser) else None
    best = sorted(actions, key=lambda action: (action != searched, -shares[action]))[:3]
    return explained(best[0], *(line("hint_with_share", each, shares[each]) for each in best))


def _card_texts(game: Game, actions: list[Action], query: str, words: Words) -> str:
    """A name finds the cards in view, if it fits any, and otherwise all cards."""
    if (index := listed_number(query, len(actions))) is not None:
        number = actions[index].card
        return card_text(card(number), words) if number else words.say("play", "not_a_card")
    in_view = map(card, sorted(board_of(game.state, game.to_move).numbers()))
    try:
        found = (query and matching(in_view, query)) or search(query)
    except CardError as error:
        return error_text(error, words.language)
    return "\n".join(card_text(entry, words) for entry in found)
