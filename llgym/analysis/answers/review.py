"""A recorded game, judged move by move."""

import math
import os
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from llgym.agents.base import backend_of
from llgym.agents.builtin import HeuristicAgent
from llgym.agents.champion.agent import MASTER_ROLLOUTS, IntegerAgent
from llgym.agents.search import SearchAgent
from llgym.analysis.answers.deals import ids_of
from llgym.analysis.answers.estimates import Difference
from llgym.analysis.answers.judging import Judge, Move, Verdict
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.result import Result, Row
from llgym.analysis.coach import changes
from llgym.analysis.workers import Progress
from llgym.decks.field import tournament
from llgym.game.game import Game
from llgym.replays.format import Replay
from llgym.replays.resuming import decisions_of
from llgym.text.coaching import changes_text
from llgym.text.words import Words
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message

if TYPE_CHECKING:
    from PIL import Image

# The least loss for each mark. A loss that is within the noise gets none.
MARKS = {"blunder": 0.15, "mistake": 0.07, "inaccuracy": 0.03}
ROLLOUTS = 400
SEARCH_FACTOR = 6  # a review has longer to think than a player has
MOST_ROLLOUTS = 1_000_000


@dataclass(frozen=True, repr=False)
class Review(Result):
    """`given_up` is each player's total loss, and `outcome` is player 0's last win chance."""

    kind = "review"
    replay: Replay
    moves: tuple[Move, ...]
    given_up: tuple[Difference, Difference]
    outcome: float

    @property
    def names(self) -> tuple[str, str]:
        return self.replay.names

    def worst(self, player: int, count: int = 5) -> list[Move]:
        """The player's marked moves, the costliest first."""
        marked = (move for move in self.moves if move.player == player and move.mark)
        return sorted(marked, key=lambda move: -move.loss)[:count]

    def start(self, player: int) -> float:
        """The player's win chance at the outset: the mean of what each side first made of it."""
        firsts = {move.player: move.win_chance for move in reversed(self.moves)}
        chances = [chance if who == player else 1 - chance for who, chance in firsts.items()]
        return sum(chances) / len(chances)

    def luck(self, player: int) -> Difference:
        """The change in the player's win chance that neither side's losses explain."""
        own, other = self.given_up[player], self.given_up[1 - player]
        change = (1 - self.outcome if player else self.outcome) - self.start(player)
        margin = math.hypot(own.margin, other.margin)
        return Difference.around(change + own.value - other.value, margin)

    def _picture(self, words: Words) -> "Image.Image":
        from llgym.analysis.answers.picture import win_chance_graph

        return win_chance_graph(self.summary(words), self.replay.names_in(words), self.moves, words)

    def _findings(self, words: Words) -> list[str]:
        title, result = self.replay.title_in(words), self.replay.result_in(words)
        summary = words.say("replay", "summary", title=title, result=result)
        findings = [summary, words.say("analysis", "reviewed", count=len(self.moves))]
        if left := sum(bool(f.decision) for f in self.replay.frames[self.moves[-1].frame + 1 :]):
            findings.append(words.say("analysis", "unreviewed", count=left))
        return findings

    def _figures(self) -> dict[str, Any]:
        return {"names": self.names, "moves": [asdict(move) for move in self.moves]}

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        players = [
            {
                "player": self.replay.names_in(words)[player],
                "start": self.start(player),
                "given_up": self.given_up[player],
                "luck": self.luck(player),
            }
            for player in range(2)
        ]
        # Each side's view at its first decision of a turn.
        openings = {(move.turn, move.player): move for move in reversed(self.moves)}
        turns = [
            {"turn": turn}
            | {key: openings[turn, side].win_chance for side, key in enumerate(("own", "theirs"))}
            for turn in sorted({turn for turn, _ in openings})
            if (turn, 0) in openings and (turn, 1) in openings
        ]
        worst = [*self.worst(0), *self.worst(1)]
        return {
            "players": players,
            "turns": turns,
            "worst": [self._row(move, words) for move in worst],
            "reasons": [
                {"frame": move.frame + 1, "changes": changes_text(move.changes, words)}
                for move in worst
            ],
            "moves": [self._row(move, words) for move in self.moves],
        }

    def _printed_tables(self, words: Words) -> dict[str, list[Row]]:
        return {name: rows for name, rows in self.tables(words).items() if name != "moves"}

    def _row(self, move: Move, words: Words) -> Row:
        decision = self.replay.frame_in(words, move.frame).decision
        assert decision is not None
        texts = {option.id: option.text for option in decision.options}
        return {
            "player": self.replay.names_in(words)[move.player],
            "frame": move.frame + 1,  # as `llgym replay` and `llgym play` count them
            "turn": move.turn,
            "win_chance": move.win_chance,
            "loss": Difference(move.loss, *move.interval),
            "mark": move.mark and words.say("mark", move.mark),
            "chosen": texts[move.chosen],
            "best": texts[move.best],
        }


def review(
    replay: Replay | str | os.PathLike[str],
    agent: Any = "master",
    seed: int = 0,
    *,
    rollouts: int | None = None,
    practise: bool = True,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Review:
    """Judge each decision of a replay by what its player could know.

    `rollouts` is the most imagined games for a decision. By default it follows the agent's own.
    """
    pilot = Pilot.of(agent, seed)
    if rollouts is None:
        rollouts = SEARCH_FACTOR * getattr(pilot.agent, "rollouts", 0) or ROLLOUTS
    rollouts = whole_number("rollouts", rollouts, 1, MOST_ROLLOUTS)
    practice = pilot.practice_for(rollouts / (SEARCH_FACTOR * MASTER_ROLLOUTS), practise)
    replay = replay if isinstance(replay, Replay) else Replay.load(replay)
    decisions = decisions_of(replay)
    if not decisions:
        raise ValueError(Message("no_decision"))
    pilot = _without_search(pilot)
    with pilot.workers(num_threads, progress) as workers:
        # Each player has a pilot of their own, since one that knew both lists would know too much.
        lists, field = [p.ids[:] for p in decisions[0][1].state.players], ids_of(tournament())
        practice *= all(map(all, lists))  # a typed position may have fewer than 60 cards
        pilots = [pilot.practised([own], field, practice, workers, 0.25) for own in lists]
        pilots = [pilot] * 2 if workers.stopped else pilots
        verdicts = list(
            workers.map(_verdict, [Judge(each, rollouts) for each in pilots], decisions)
        )
    _count_missed_picks_once(replay, [frame for frame, *_ in decisions], verdicts)
    judged = zip(decisions, verdicts, strict=False)  # fewer, after a stop
    moves = tuple(_move(replay, frame, game, verdict) for (frame, game, _), verdict in judged)

    def given_up(player: int) -> Difference:
        """Leads below 0 count too, or noise alone would add up to a loss."""
        leads = [v.lead for v, move in zip(verdicts, moves, strict=True) if move.player == player]
        margin = math.hypot(*(lead.margin for lead in leads))
        return Difference.around(sum(lead.value for lead in leads), margin)

    last = verdicts[-1].chosen_worth
    outcome = 1 - last if moves[-1].player else last
    if replay.ending == "played" and len(moves) == len(decisions):
        outcome = 0.5 if replay.winner is None else 1 - replay.winner
    totals = given_up(0), given_up(1)
    recipe = pilots[0].recipe(workers, replay=replay, rollouts=rollouts, practise=practise)
    return Review(pilot.name, pilot.seed, replay, moves, totals, outcome, recipe=recipe)


def _verdict(judges: list[Judge], decision: tuple[int, Game, int]) -> Verdict:
    return judges[decision[1].to_move].verdict(decision)


def _without_search(pilot: Pilot) -> Pilot:
    """The review is the search, so its imagined games are played by what guides the agent's."""
    player = pilot.agent
    if isinstance(player, IntegerAgent):
        player = IntegerAgent(player.weights, pilot.seed, backend_of(player), greedy=True)
    elif isinstance(player, SearchAgent):
        player = HeuristicAgent(pilot.seed, backend_of(player))
    return replace(pilot, agent=player)


def _count_missed_picks_once(replay: Replay, frames: list[int], verdicts: list[Verdict]) -> None:
    """Where several cards are picked, a better one is not lost while it can still be picked."""
    for index, (verdict, following) in enumerate(pairwise(list(verdicts))):
        this, then = (replay.frames[frame].decision for frame in frames[index : index + 2])
        assert this and then
        goes_on = then.question and then.question.picked and not then.question.ordered
        if goes_on and verdict.rival == following.rival != then.chosen:
            worth = verdict.chosen_worth + max(0, verdict.lead.value)
            verdicts[index] = Verdict(worth, this.chosen, Difference(0, 0, 0))


def _move(replay: Replay, frame: int, game: Game, verdict: Verdict) -> Move:
    decision, lead = replay.frames[frame].decision, verdict.lead
    assert decision is not None
    loss = max(0.0, lead.value)
    best = verdict.rival if loss else decision.chosen
    mark = next((mark for mark, least in MARKS.items() if lead.low > 0 and loss >= least), "")
    return Move(
        frame=frame,
        turn=replay.frames[frame].board.turn,
        player=decision.player,
        chosen=decision.chosen,
        best=best,
        chosen_text=decision.taken.text,
        best_text=next(option.text for option in decision.options if option.id == best),
        win_chance=min(1.0, verdict.chosen_worth + loss),
        loss=loss,
        interval=(max(0.0, lead.low), max(0.0, lead.high)),
        mark=mark,
        changes=changes(game, best, decision.chosen) if mark else {},
    )
