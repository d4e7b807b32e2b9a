"""Every ability still does what its recorded lines say. docs/contributing.md has the method."""

import pytest

import llgym
from tests.support.reference_files import needs_shared
from tools.outcomes import measure
from tools.outcomes.figures import disagreement
from tools.outcomes.lines import FOLDER, SETS, abilities_of, acts, read_lines, replay
from tools.outcomes.search import Search
from tools.outcomes.trial import Trial

SCRIPT = "on enter: if you have an Aqours member with cost 9 or more, draw 1"
EXAMPLE = next(c for c in llgym.playable_cards() if c.text == SCRIPT)
MISTAKES = [("draw 1", "draw 2"), ("Aqours ", ""), ("9 or more", "8 or more"), ("more", "less")]


@pytest.mark.parametrize("name", SETS)
def test_each_ability_does_what_is_recorded(name):
    stored, abilities = read_lines(name), abilities_of(name)
    assert stored.keys() <= set(map(str, abilities))
    for ability in abilities:
        lines = stored[str(ability)]
        assert acts(lines), f"{ability} has no outcome: run `python -m tools.outcomes.record`"
        found = replay(ability.card, ability.script, [line.trial for line in lines])
        assert list(map(str, found)) == list(map(str, lines)), (
            f"{ability} has changed: {ability.script}\n"
            f"If it is right now, run `python -m tools.outcomes.record '{ability.card.number}'`"
        )


def test_every_file_of_lines_belongs_to_a_set():
    assert {path.stem for path in FOLDER.iterdir()} <= set(SETS)


def test_a_trial_reads_as_it_is_written():
    position = (
        'left: this(waiting); their hand: 2×A(lily white, "on enter: draw 1, mill 1"); turn=1'
    )
    trial = Trial.parse(position, "activate this, answer no")
    assert [piece.copies for piece in trial.pieces] == [1, 2]
    assert trial.props()[0].abilities == ("on enter: draw 1, mill 1",)
    assert str(trial) == f"{position} | activate this, answer no"


def test_a_new_search_finds_trials_that_notice_mistakes():
    script = EXAMPLE.text
    trials = Search(EXAMPLE, script, "seed").run([], [], patience=20)
    right = replay(EXAMPLE, script, trials)
    assert {line.outcome for line in right} == {"d1 to hand", "nothing"}
    for mistake in MISTAKES:
        assert replay(EXAMPLE, script.replace(*mistake), trials) != right, mistake


def test_a_search_gives_up_on_an_ability_that_never_acts():
    script = "on enter: if the turn number is 0, draw 1"
    stored = [Trial.parse("hand: this", "enter this left")]
    trials = stored + Search(EXAMPLE, script, "seed").run(stored, [], patience=2)
    assert not acts(replay(EXAMPLE, script, trials))


def test_mutations_are_counted(capsys):
    measure.main(["--count", "12"])
    caught = int(capsys.readouterr().out.partition("The outcomes catch ")[2].split()[0])
    assert 8 <= caught <= 12


@needs_shared
def test_scripts_have_the_figures_of_the_official_text():
    problems = [disagreement(card, card.abilities) for card in llgym.playable_cards()]
    assert [problem for problem in problems if problem] == []
    for mistake in MISTAKES:
        assert disagreement(EXAMPLE, [EXAMPLE.text.replace(*mistake)]), mistake
