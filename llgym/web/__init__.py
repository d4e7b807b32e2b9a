"""The local site of `llgym serve`. Its board is that of `llgym/viewer/page_parts/`."""
