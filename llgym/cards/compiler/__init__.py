"""From parsed scripts and printed facts to the tables that the engine reads."""
