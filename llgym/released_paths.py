"""Keeps the import paths of earlier releases working, for programs and for files that name them."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old module, and the modules that now hold its names.
MOVED = {
    "agents.odds": "analysis.odds",
    "agents.simple": "agents.builtin",
    "backends.compiled": "backends.cpu.compiled backends.cpu.units backends.jit.sources",
    "backends.cuda_build": "backends.cuda.build",
    "backends.cuda_kernels": "backends.cuda.kernels backends.cuda.device.playing "
    "backends.cuda.device.observing backends.cuda.device.primitives",
    "backends.cuda_launch": "backends.cuda.launch",
    "backends.cuda_ptx": "backends.cuda.ptx",
    "backends.cuda_streams": "backends.cuda.streams",
    "backends.lowered_primitives": "backends.jit.lowered_primitives",
    "backends.lowering": "backends.jit.lowering",
    "backends.reference": "backends.python",
    "backends.single_link": "backends.cpu.single_link",
    "backends.workers": "backends.cpu.workers",
    "cards.assembler": "cards.compiler.assembler",
    "cards.bytecode": "core.codes core.opcodes",
    "cards.deck": "decks.deck",
    "cards.deck_files": "decks.files",
    "cards.deck_lists": "decks.formats.text",
    "cards.deck_log": "decks.formats.deck_log decks.formats.json",
    "cards.deck_rules": "decks.legality core.codes",
    "cards.deck_yaml": "decks.formats.yaml",
    "cards.facts": "cards.card core.codes",
    "cards.features": "core.card_rows",
    "cards.language.abilities": "cards.language.phrases.abilities",
    "cards.language.amounts": "cards.language.phrases.amounts",
    "cards.language.card_effects": "cards.language.phrases.card_effects",
    "cards.language.checks": "cards.compiler.checks",
    "cards.language.codegen": "cards.compiler.codegen",
    "cards.language.conditions": "cards.language.phrases.conditions",
    "cards.language.control": "cards.language.phrases.control",
    "cards.language.descriptions": "cards.language.phrases.descriptions",
    "cards.language.energy_effects": "cards.language.phrases.energy_effects",
    "cards.language.events": "cards.language.phrases.events",
    "cards.language.resources": "cards.compiler.dependencies",
    "cards.language.selectors": "cards.language.phrases.selectors",
    "cards.language.stage_effects": "cards.language.phrases.stage_effects",
    "cards.language.targets": "cards.language.phrases.targets",
    "cards.language.value_effects": "cards.language.phrases.value_effects",
    "cards.printed": "cards.compiler.printed",
    "cards.tables": "core.card_tables",
    "engine.audit": "engine.rules.invariants",
    "engine.basics": "engine.state.lookups engine.state.card_sets engine.state.chance "
    "engine.state.limits core.primitives",
    "engine.commands": "engine.driver",
    "engine.constants": "engine.abilities.continuous",
    "engine.decisions": "engine.rules.decisions",
    "engine.determinize": "engine.policies.determinize",
    "engine.energy": "engine.rules.energy",
    "engine.flow": "engine.rules.advance",
    "engine.heuristic": "engine.policies.heuristic",
    "engine.interpreter": "engine.abilities.interpreter",
    "engine.layout": "engine.observation.layout",
    "engine.live": "engine.rules.live",
    "engine.main_phase": "engine.rules.main_phase",
    "engine.modifiers": "engine.state.modifiers",
    "engine.names": "engine.state.tags",
    "engine.observe": "engine.observation.cards",
    "engine.observe_board": "engine.observation.board",
    "engine.pending": "engine.abilities.trigger_order",
    "engine.primitives": "core.primitives",
    "engine.queries": "engine.abilities.queries",
    "engine.setup": "engine.rules.setup engine.rules.deck_building",
    "engine.stage": "engine.rules.stage",
    "engine.triggers": "engine.abilities.triggers",
    "engine.turn": "engine.rules.turn",
    "engine.values": "engine.state.stats",
    "engine.visibility": "engine.state.visibility",
    "engine.zones": "engine.rules.zones",
    "envs.actions": "game.actions game.prompts",
    "envs.aec": "envs.adapters.pettingzoo",
    "envs.deck_choices": "decks.choices",
    "envs.following": "game.following",
    "envs.game": "game.game",
    "envs.games": "envs.runner",
    "envs.one_record": "game.one_record",
    "envs.pool": "envs.adapters.pool",
    "envs.positions": "game.positions game.seeds game.seals",
    "envs.positions.in_progress": "game.positions.in_progress",
    "envs.positions.nodes": "game.positions.checking",
    "envs.positions.reader": "game.positions.reader game.positions",
    "envs.positions.references": "game.positions.references",
    "envs.positions.vocabulary": "game.positions.vocabulary",
    "envs.positions.writer": "game.positions.writer",
    "envs.single": "envs.adapters.gym",
    "envs.throughput": "analysis.throughput",
    "envs.vector": "envs.adapters.gym_vector",
    "envs.views": "game.views",
    "matches": "analysis.arena",
    "matches.playing": "analysis.arena.playing",
    "matches.results": "analysis.arena.results",
    "matches.round_robin": "analysis.arena.round_robin",
    "matches.tally": "analysis.arena.tally",
    "records": "core.records",
    "render.account": "text.narration game.telling game.events",
    "render.arena_picture": "analysis.arena.picture",
    "render.arena_text": "analysis.arena.text",
    "render.board": "game.table scene.table",
    "render.page": "replays.page",
    "render.recorder": "replays.recorder",
    "render.replay": "replays.format replays.frames",
    "render.text": "text.board game.telling",
}
RENAMED = {
    "Game": "GameState",
    "Games": "Runner",
    "Rule": "PlayerStat",
    "RULES": "PLAYER_STATS",
    "rule_value": "player_value",
}


def forward_to(*modules: str, names_like: str = "(?!__)") -> Callable[[str], Any]:
    """A module's `__getattr__`, which finds each name in the first of these modules to have it."""

    def find(name: str) -> Any:
        for module in modules if re.match(names_like, name) else ():
            names = vars(import_module(f"llgym.{module}"))
            for known_as in (name, RENAMED.get(name)):
                if known_as in names:
                    return names[known_as]
        raise AttributeError(f"module 'llgym.{modules[0]}' has no attribute {name!r}")

    return find


def forward_classes(module: str) -> Callable[[str], Any]:
    """The same for a module that became a package, where a lower-case name is a submodule's."""
    return forward_to(module, names_like="[A-Z]")


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        moved = name.startswith("llgym.") and name.removeprefix("llgym.") in MOVED
        return ModuleSpec(name, self, is_package=True) if moved else None

    def exec_module(self, module: ModuleType) -> None:
        homes = MOVED[module.__name__.removeprefix("llgym.")].split()
        vars(module)["__getattr__"] = forward_to(*homes)


sys.meta_path.append(_MovedModules())
