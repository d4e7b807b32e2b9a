"""Games as bytes: running a command on one, sealing it, and checking one that comes back."""
