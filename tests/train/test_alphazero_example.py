"""The AlphaZero-style example runs, and its search is one that sees no hidden card."""

import numpy as np

from examples import alphazero


def test_a_round_of_each_kind_runs_and_the_search_ignores_where_hidden_cards_are(monkeypatch):
    for name, size in {"GAMES": 32, "STEPS": 2, "MINIBATCH": 32}.items():
        monkeypatch.setattr(alphazero, name, size)
    learner = alphazero.Learner(seed=0)
    for teacher in (learner.imitate, learner.search):
        learner.round(teacher, 1e-3)
    assert all(weight.isfinite().all() for weight in learner.network.parameters())
    assert 0 <= learner.win_rate(2) <= 1

    legal, answers = learner.games.action_masks(), []
    for games in (learner.games, learner.games.determinize(None, 0)):
        learner.games, learner.rng = games, np.random.default_rng(0)
        answers.append(learner.search())
    actions, policy, _ = answers[0]
    assert legal[np.arange(32), actions].all() and not policy[legal == 0].any()
    assert (answers[1][0] == actions).all()
