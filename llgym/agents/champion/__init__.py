"""Networks of the champion's kind, which play inside the engine in whole numbers."""
