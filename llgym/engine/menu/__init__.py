"""A decision described: the situation, and what each legal action would change."""
