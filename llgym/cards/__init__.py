"""Cards: their facts, the ability language and its compiler."""
