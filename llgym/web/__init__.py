"""The local site of `llgym serve`. Its board is that of `llgym/replays/page_parts/`."""
