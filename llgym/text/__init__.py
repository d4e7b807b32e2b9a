"""The values of `llgym.scene` in words. Each language is one table in `languages/`."""
