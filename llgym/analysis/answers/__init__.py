"""Answers to a player's questions: which build, which card, which hand and which mistake."""
