"""Self-play inside the engine, and its learner, for networks of the champion's kind."""
