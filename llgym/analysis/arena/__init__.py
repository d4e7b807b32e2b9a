"""The arena: round robins between decks and agents."""
