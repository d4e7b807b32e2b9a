"""What the card compiler and the engine share: records, primitives and named codes."""
