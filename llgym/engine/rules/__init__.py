"""The comprehensive rules: set-up, turns, lives and zones."""
