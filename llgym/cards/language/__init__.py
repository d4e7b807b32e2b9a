"""The ability language: text, parsed to a tree of phrases, then compiled to bytecode.

Importing a module of phrases adds them to the grammar.
"""

from llgym.cards.language.phrases import (  # noqa: F401
    abilities,
    amounts,
    card_effects,
    conditions,
    control,
    energy_effects,
    events,
    selectors,
    stage_effects,
    targets,
    value_effects,
)
