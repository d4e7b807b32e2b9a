"""The benchmark: one frozen protocol, and a best response to any agent."""
