"""Every field of every mode holds what the reference encoder says that it should."""

import functools

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.core.codes import EnergyJob
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import PlayStep, Prompt, Step
from llgym.game.records.one_record import tables
from tests.engine import reference_encoder
from tests.support.example_cards import COST_2, COST_4, COST_9, COST_13, SCORE_1, SCORE_2, SCORE_3
from tests.support.play import Table
from tests.support.sampled_games import sampled_games

MODES = ("standard", "compressed", "attention", "imax", "complete")
GRANTS = "PL!S-bp2-008"  # its ability gives it another
# An opponent's row tells nothing of their hand's prices, or of what they know that you know.
ALWAYS_ZERO = {"cards.spare", *(f"opponent_cards.{name}" for name in ("price", "exposed", "spare"))}
ALWAYS_ZERO |= {"opponent_seen.mark", "opponent_recent.mark"}


def rare_states():
    """A game in which both players have what random play seldom reaches, in different amounts."""
    gained = {"wild": 2, "blades": -9, "cost": 1, "score": 2, "kept_score": 3, "stays_waiting": 1}
    side = {
        "stage": [
            {"card": COST_4, "gained": gained, "under": [COST_2, COST_9], "energy_under": 1},
            {"card": COST_13, "waiting": True, "moved": True, "gained": {"no_live_start": 1}},
            {"card": COST_9, "baton_touch": True, "gained": {"shielded": 2, "no_live_success": 1}},
        ],
        "hand": [COST_13, SCORE_3],
        "deck": [COST_2, SCORE_1],
        "known_deck": [1],
        "exposed_deck": [0],
        "exposed": [SCORE_3],
        "live_zone": [SCORE_2],
        "success": [SCORE_1, SCORE_3],
        "yell": [COST_4, SCORE_2],
        "yell_colour": "blue",
        "energy": 10,
        "active_energy": 3,
        "frozen_energy": 4,
        "frozen_active_energy": 1,
        "effects": {"total_score": 2, "yell_size": -1, "set_limit": -1, "cannot_live": 1},
        "card_effects": [
            {"cards": [COST_13], "discount": 3},
            {"cards": [SCORE_2], "any": -1},
            {"cards": [SCORE_1], "score": 2},
        ],
    }
    return Table(them=side | {"stage": side["stage"][::-1], "energy": 9}, **side).game


def rarer_states():
    """The same for what only the `complete` mode has."""
    member = {"card": COST_4, "from_waiting_room": True, "moved_by": ["Aqours"]}
    member |= {"base_blades": 5, "base_cost": 3, "base_hearts": COST_9, "base_colour": "red"}
    member |= {"baton_from": [COST_2, COST_9], "baton_cost": 11, "readied_by": [COST_9]}
    gained = {"of": GRANTS, "index": 2}
    side = {
        "stage": [member, GRANTS],
        "hand": [COST_13, SCORE_3],
        "deck": [COST_2, SCORE_1, COST_13],
        "deck_groups": [{"places": [0], "also": [COST_13]}, {"places": [1, 2]}],
        "waiting_room": [COST_2, COST_9, SCORE_1],
        "live_zone": [SCORE_2],
        "entered": [COST_2],
        "left_live_zone": [SCORE_1],
        "used": {GRANTS: [1, 3]},
        "surplus": {"red": 1, "total": 2},
        **dict.fromkeys(["refreshed", "energy_returned"], True),
        "energy_readied_by": ["Liella!"],
        "members_readied_by": ["Aqours"],
        "effects": {"no_readying": 1, "no_success_on_tie": 2, "yell_from_bottom": 3},
        "yell_gift": {"colour": "green", "highest_cost": 4},
        "card_effects": [
            {"cards": [SCORE_2], "no_live_success": 1},
            {"cards": [SCORE_3], "base_score": 0, "pink": 2},
            {"cards": [COST_4], "ability": gained, "recoloured": {"old": ["red"], "new": "blue"}},
        ],
        "delayed": [{"card": GRANTS, "ability": gained}],
    }
    return Table(turn=300, them=side | {"stage": side["stage"][::-1]}, **side).game


def rare_games():
    """Those two, a finished game, and decisions that the test has put in rare states."""
    moving, resolving, playing = (rarer_states() for _ in range(3))
    g = moving.state
    g.prompt, g.energy_job, g.energy_area = Prompt.ENERGY, EnergyJob.PUT_UNDER, 1
    g.step, g.keepers, g.placers = Step.KEEP, 3, 2
    g.players[0].loose_energy = 1
    g = resolving.state
    g.ability, ability = next(
        (number, ability)
        for number, ability in enumerate(tables().abilities)
        if ability.named_registers & ~ability.set_registers
    )
    g.pc, g.prompt, g.holder, g.noted_colour = ability.code, Prompt.CARDS, -1, 2
    g.registers[1:12] = [3] * 11
    g.choice.picked, g.choice.ordered, g.choice.order[0] = 2, 1, 1
    g.triggers[0].subject, g.subjects[0] = -1, 0b110
    g = playing.state
    g.prompt, g.play.step, g.play.batons = Prompt.BATON, PlayStep.PAY, 0b101
    finished = Table(success=[SCORE_1] * 3).game
    return [rare_states(), rarer_states(), moving, resolving, playing, finished]


@functools.cache
def references():
    games = [*sampled_games(4), *rare_games()]
    return [(game, at, reference_encoder.encode(game, at)) for game in games for at in (0, 1)]


def expected_values(block, field, rows):
    values = np.zeros((block.rows, field.size), int)
    for at, row in enumerate(rows):
        values[at] = row.get(field.name, 0)
    return values


@pytest.mark.parametrize("mode", MODES)
def test_every_field_is_as_the_reference_encoder_has_it(mode):
    blocks = LAYOUTS[mode].blocks
    observed = np.stack([game.observe(viewer, mode, "uint8") for game, viewer, _ in references()])
    views, wrong, never_set = llgym.observation_views(observed, mode), [], set()
    for block in blocks:
        for field in block.fields:
            name = f"{block.name}.{field.name}"
            wanted = np.stack(
                [expected_values(block, field, r[2][block.name]) for r in references()]
            )
            found = views[block.name][field.name].reshape(wanted.shape)
            for case, row, _ in np.argwhere(found != wanted)[:1]:
                game, viewer, _ = references()[case]
                wrong.append(
                    f"{name}, row {row}, is {found[case, row]} and should be {wanted[case, row]}, "
                    f"for player {viewer} of {game!r}: {game.prompt}"
                )
            if not wanted.any():
                never_set.add(name)
    assert not wrong, "\n".join(wrong)
    assert never_set <= ALWAYS_ZERO, "no sampled game tests these fields"
    assert not observed[:, sum(block.rows * block.width for block in blocks) :].any()


@pytest.mark.parametrize("mode", MODES)
def test_a_float_is_the_count_over_the_fields_unit(mode):
    game = rare_states()
    counts, floats = (
        llgym.observation_views(game.observe(0, mode, dtype), mode)
        for dtype in ("uint8", "float32")
    )
    for block in LAYOUTS[mode].blocks:
        for name, _, unit, _ in block.fields:
            assert (floats[block.name][name] == counts[block.name][name] / unit).all(), name


@pytest.mark.parametrize("obs_mode", LAYOUTS)
def test_a_step_overwrites_all_that_a_caller_wrote_in_its_buffers(obs_mode):
    options = {"obs_mode": obs_mode, "obs_dtype": "uint8", "copy": False, "deck": "random"}
    clean, spoilt = (gym.make_vec("LoveLiveVec-v0", 8, **options) for _ in range(2))
    (expected, _), (obs, _) = clean.reset(seed=0), spoilt.reset(seed=0)
    for _ in range(40):
        obs[:] = 255
        for envs in (clean, spoilt):
            envs.step(envs.sample_actions())
        assert (obs == expected).all()
