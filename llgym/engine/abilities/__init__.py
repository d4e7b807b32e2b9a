"""How compiled scripts trigger, resolve and apply."""
