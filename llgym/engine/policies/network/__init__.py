"""The small integer network that plays inside the engine, and the features that it reads."""
