"""Determinization: dealing again what one player cannot see."""
