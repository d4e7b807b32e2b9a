"""A game as plain values, with no rules and no words: the table, what happened and what is asked.

`llgym.game` reads these from the engine, `llgym.text` puts them in words, and replays store them.
Cards are named by their numbers.
"""
