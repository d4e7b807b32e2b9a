"""Players that run inside the engine."""
