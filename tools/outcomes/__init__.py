"""What each ability does in a few stored positions. docs/cards.md explains the method."""
