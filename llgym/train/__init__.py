"""Training. `llgym.train.advantages` needs no torch; the other modules need `llgym[train]`."""
