"""The targets, by name."""

from tools.fuzz import cards, decks, games, networks, stored
from tools.fuzz.cases import Target

TARGETS: dict[str, type[Target]] = {
    "snapshots": games.Snapshots,
    "records": games.Records,
    "pickles": games.Pickles,
    "positions": stored.Positions,
    "scenarios": stored.Scenarios,
    "replays": stored.Replays,
    "site-files": stored.SiteFiles,
    "weights": networks.Weights,
    "checkpoints": networks.Checkpoints,
    "deck-text": decks.Text,
    "deck-log": decks.DeckLog,
    "deck-json": decks.Json,
    "deck-yaml": decks.Yaml,
    "collections": decks.Collections,
    "scripts": cards.Scripts,
    "card-files": cards.CardFiles,
}
