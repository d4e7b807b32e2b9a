"""What each ability does in a few stored positions. docs/contributing.md explains the method."""
