"""Self-play inside the engine, for networks of the champion's kind."""
