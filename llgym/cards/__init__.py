"""Card facts, decks and the ability language."""
