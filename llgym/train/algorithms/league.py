"""Self-play against a mixture of past selves, for a network of the champion's kind."""

from llgym.agents.champion.agent import TEMPERATURE, network_policy
from llgym.agents.champion.weights import read_weights
from llgym.backends import backend_class
from llgym.train.algorithms import Job
from llgym.train.config import LeagueConfig
from llgym.train.league.fixtures import LeagueFixtures
from llgym.train.league.games import wins_in
from llgym.train.league.learning import learn
from llgym.train.menu_network import MenuNetwork, first_weights
from llgym.train.run import Progress
from llgym.train.torch_state import weight_arrays


def train(job: Job[LeagueConfig]) -> tuple[MenuNetwork, Progress]:
    games = job.games
    if not backend_class(games.backend).on_host:
        raise ValueError("league plays its games on the CPU; --device puts its updates on a GPU")
    start = job.start_from
    model = MenuNetwork(first_weights(job.run.seed) if start is None else read_weights(start))
    fixtures = LeagueFixtures(model.to(games.device), job.run, games)

    def win_rate(model: MenuNetwork) -> float:
        learner = network_policy(weight_arrays(model), TEMPERATURE)
        return float(wins_in(fixtures.evaluation, learner, games.backend)[:, 0].mean())

    metadata = job.stored_settings("league")
    return model, learn(
        model,
        fixtures,
        job.run,
        job.config,
        backend=games.backend,
        cluster=job.cluster,
        evaluate=win_rate,
        metadata=metadata,
    )
