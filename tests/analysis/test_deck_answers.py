"""Comparing builds, a deck's report, and the search for a better list."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

import llgym
from llgym import Deck, DeckError, GameBatch, card
from llgym.analysis.answers.deals import Dealer, lined_up
from llgym.analysis.answers.estimates import paired
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.report import effect, watch
from llgym.analysis.answers.swaps import starting_point
from llgym.scene.events import HeartsChecked

MUSE, FIELD = Deck.load("muse"), ["muse", "aqours"]
QUICK = {"field": FIELD, "agent": "heuristic"}
EASY_LIVE, CHEAP_MEMBER = "PL!-sd1-019", "PL!-sd1-010"
# The μ's starter has no red, green or blue heart.
HOPELESS_LIVE, DEAR_MEMBER = "PL!S-PR-022", "PL!N-PR-005"


def swapped(deck, old, new, copies=4, name="swapped"):
    return Deck(Counter(deck.cards) - Counter({old: copies}) + Counter({new: copies}), name)


POOR = swapped(MUSE, EASY_LIVE, HOPELESS_LIVE)


def dealer():
    return Dealer.of(Pilot.of("heuristic", 0), [Deck.load(name) for name in FIELD])


def test_two_lists_are_dealt_the_same_cards_but_for_those_that_differ():
    lists = np.array([lined_up(MUSE.card_ids(), deck.card_ids()) for deck in (MUSE, POOR)])
    positions = [game.position() for game in GameBatch(dealer().dealt(lists, range(8)))]
    assert [p["first_player"] for p in positions] == [0, 1] * 8
    assert len({tuple(p["players"][0]["deck"]) for p in positions[:8]}) == 8
    for deal, (one, other) in enumerate(zip(positions[:8], positions[8:], strict=True)):
        assert one["players"][1] == other["players"][1]
        for side, deck in zip(one["players"], (MUSE, Deck.load(FIELD[deal // 2 % 2])), strict=True):
            assert len(side["hand"]) == 6 and Counter(side["hand"] + side["deck"]) == deck.cards
        renamed = [HOPELESS_LIVE if n == EASY_LIVE else n for n in one["players"][0]["deck"]]
        assert other["players"][0]["deck"] == renamed


def test_a_clear_difference_stops_the_comparison_early():
    result = llgym.compare(POOR, MUSE, **QUICK)
    assert result.better is MUSE and result.difference.high < 0 and result.games < 5000
    assert result.difference.value == pytest.approx(
        np.subtract(*(r.value for r in result.win_rates))
    )
    assert "B muse is better than A swapped" in str(result).replace(MUSE.name, "muse")
    assert "Pilot: heuristic" in str(result)


def test_a_list_is_level_with_itself():
    result = llgym.compare(MUSE, MUSE, **QUICK)
    assert (result.better, result.difference.value) == (None, 0) and result.games < 5000
    assert "within the noise" in result.summary()[0]


def test_the_deals_are_fair_as_the_arenas_are():
    mine = llgym.deck_report(MUSE, "aqours", games=3000, agent="heuristic")
    arena = llgym.arena(FIELD, games=3000)
    assert mine.win_rate.value == pytest.approx(arena.overall(0).win_rate, abs=0.04)
    assert mine.going_first.value == pytest.approx(arena.openings[0, 1].win_rate, abs=0.055)


def test_an_interval_holds_the_truth_95_times_in_100():
    games = np.random.default_rng(0).choice([-1, 0, 1], (1000, 300), p=[0.1, 0.75, 0.15])
    held = [(lead := paired(row)).low < 0.05 < lead.high for row in games]
    assert 0.93 < np.mean(held) < 0.975


@pytest.mark.parametrize("agent", ["champion", "random"])
def test_the_threads_change_nothing_and_the_seed_does(agent):
    def figures(**options):
        games = 600 if agent == "champion" else 6
        found = llgym.compare(MUSE, "liella", FIELD, games=games // 2, agent=agent, **options)
        return found.to_dict()["tables"]

    assert figures(num_threads=1) == figures(num_threads=3)
    assert agent == "random" or figures(num_threads=1, seed=1) != figures(num_threads=1)


def test_progress_rises_to_the_end_and_can_stop_the_work():
    shares = []
    llgym.deck_report(MUSE, games=1200, progress=shares.append, **QUICK)
    assert shares == sorted(shares) and len(shares) == 3 and shares[-1] == 1
    assert llgym.deck_report(MUSE, progress=lambda share: True, **QUICK).games == 512
    assert llgym.improve(MUSE, progress=lambda share: True, **QUICK).searched == 512


def test_the_files_hold_the_figures_and_a_name_stays_text(tmp_path):
    result = llgym.compare(POOR, MUSE, Deck(MUSE.cards, "=1+1"), games=64, agent="heuristic")
    result.save_json(tmp_path / "a.json")
    result.save_csv(tmp_path / "a.csv")
    result.save_picture(tmp_path / "a.png")
    document = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert document == result.to_dict() and document["version"] == 1
    assert document["difference"]["low"] == result.difference.low
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        [row] = [row for row in csv.DictReader(file) if row["table"] == "matchups"]
    assert (row["opponent"], float(row["a_less_b"])) == ("'=1+1", result.difference.value)
    assert len(Image.open(tmp_path / "a.png").getcolors(1 << 20)) > 10


def test_the_report_finds_the_live_that_cannot_be_cleared():
    report = llgym.deck_report(POOR, games=3000, **QUICK)
    assert min(report.effects, key=lambda number: report.effects[number].value) == HOPELESS_LIVE
    assert report.effects[HOPELESS_LIVE].high < 0
    tables = report.tables()
    assert sum(row["copies"] for row in tables["curve"]) == 48
    wild = sum(card(number).yell.get("wild", 0) * n for number, n in POOR.cards.items())
    assert {row["icon"]: row["yell"] for row in tables["icons"]}["wild"] == wild
    assert {card(number).kind for number, _ in report.clears} == {"live"}
    assert sum(times for _, times in report.clears.values()) > report.games


def test_the_lives_that_are_counted_are_those_that_a_replay_tells_of():
    ids, deals = np.array(MUSE.card_ids(), np.int16), range(3)
    told, heuristic = [], llgym.agent("heuristic")
    for game in GameBatch(dealer().dealt(ids[None], deals)):
        recorder = llgym.Recorder(game)
        while not game.done:
            game.step(heuristic.act(game))
        told += [
            (frame.board.turn, sorted(card(n).id for n in event.cards), event.succeeded)
            for frame in recorder.replay().frames
            for event in frame.events
            if isinstance(event, HeartsChecked) and event.player == 0
        ]
    counted = [
        (turn, [own for slot, own in enumerate(ids.tolist()) if slots >> slot & 1], bool(cleared))
        for turn, slots, cleared in watch(dealer(), (ids, deals)).lives.tolist()
    ]
    assert sorted(counted) == sorted(told) and len(told) > 8


def test_a_card_gets_no_credit_for_long_games():
    random = np.random.default_rng(0)
    length = random.integers(10, 50, 20_000)
    copies = random.hypergeometric(4, 56, length)
    points = (random.random(len(length)) < length / 70).astype(float)
    assert points[copies > 1].mean() - points[copies <= 1].mean() > 0.1
    assert not effect(copies, points, length).clear
    points = (random.random(len(length)) < length / 70 + 0.05 * copies).astype(float)
    assert effect(copies, points, length).value == pytest.approx(0.05, abs=0.01)


def test_improve_takes_out_a_planted_card_and_its_gain_holds_up():
    result = llgym.improve(POOR, games=20_000, max_swaps=4, **QUICK)
    assert result.deck.cards.get(HOPELESS_LIVE, 0) <= 1 and result.interval[0] > 0
    listed = Counter(POOR.cards)
    for swap in result.changes:
        listed.update({swap.removed: -swap.copies, swap.added: swap.copies})
    assert +listed == result.deck.cards and sum(swap.copies for swap in result.changes) <= 4
    again = llgym.compare(result.deck, POOR, seed=1, games=1000, **QUICK).difference
    assert again.value == pytest.approx(result.gain, abs=0.07)
    assert "needs 1 red" in str(result) and json.dumps(result.to_dict())


def test_improve_keeps_to_the_locks_and_the_collection(tmp_path):
    (tmp_path / "binder.txt").write_text(f"1 x {EASY_LIVE}\n9 x {DEAR_MEMBER}\n", "utf-8")
    options = {"games": 6000, "collection": tmp_path / "binder.txt", **QUICK}
    free = llgym.improve(POOR, **options).deck.cards
    assert (free[EASY_LIVE], free[HOPELESS_LIVE]) == (1, 3)
    assert (
        llgym.improve(POOR, lock=card(HOPELESS_LIVE).name, **options).deck.cards[HOPELESS_LIVE] == 4
    )


def test_no_run_of_swaps_breaks_a_limit():
    choices, _ = starting_point(MUSE, llgym.field(), [CHEAP_MEMBER], None, max_swaps=9)
    random, counts, seen = np.random.default_rng(0), choices.start, set()
    for _ in range(200):
        worths = random.normal(size=len(counts)) + choices.points
        after = choices.swapped(counts, worths, random.integers(1, 5))
        counts = counts if after is None else after
        deck = choices.deck(counts, "")
        swaps = (Counter(deck.cards) - Counter(MUSE.cards)).total()
        assert deck.points <= 9 and swaps <= 9 and deck.cards[CHEAP_MEMBER] == 4
        seen |= {("points", deck.points), ("swaps", swaps)}
    assert {("points", 9), ("swaps", 9)} <= seen


def test_a_deck_over_the_point_limit_is_brought_within_it_or_refused():
    dear = max((c for c in llgym.playable_cards() if c.kind == "member"), key=lambda c: c.points)
    over = swapped(MUSE, CHEAP_MEMBER, dear.number)
    assert over.points > 9 >= llgym.improve(over, games=1, **QUICK).deck.points
    with pytest.raises(ValueError, match="not to the limit of 9"):
        llgym.improve(over, games=1, lock=[dear.number], **QUICK)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"minutes": 0}, ValueError, "minutes must be above 0"),
        ({"minutes": float("nan")}, ValueError, "minutes must be above 0"),
        ({"max_swaps": -1}, ValueError, "max_swaps must be from 0"),
        ({"field": []}, ValueError, "the field is empty"),
        ({"lock": ["chika"]}, llgym.CardError, 'none of the cards of the deck matches "chika"'),
        ({"collection": {"PL!-sd9-001": 1}}, DeckError, "unknown card number"),
        ({"collection": "no_binder.txt"}, DeckError, "no_binder.txt: No such file"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        llgym.improve(MUSE, **options)


@pytest.mark.parametrize(("games", "met"), [(20, 10), (48, 24), (49, 25)])
def test_an_answer_says_when_it_met_only_part_of_the_field(games, met):
    result = llgym.compare(MUSE, POOR, llgym.field()[:25], games=games, agent="heuristic")
    report = llgym.deck_report(MUSE, llgym.field()[:25], games=games, agent="heuristic")
    assert len(result.matchups) == len(report.matchups) == met
    for text in (str(result), json.dumps(result.to_dict())):
        assert ("Against the whole field" in text) == (met == 25)
    for answer in (result, report):
        assert (f"only {met} of the field's 25 decks" in str(answer)) == (met < 25)
