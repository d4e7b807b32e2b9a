"""The record of a game, and the values that follow from it."""

from llgym.released_paths import forward_classes

__getattr__ = forward_classes("engine.state.record")
