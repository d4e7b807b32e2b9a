"""Turns what a script means into instructions."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from llgym.cards.compiler.dependencies import reads_values, resources
from llgym.cards.language.grammar import ScriptError
from llgym.cards.language.nodes import (
    THIS,
    Acting,
    Declare,
    Do,
    If,
    IsRead,
    Keep,
    Mirroring,
    Node,
    Playing,
    Recall,
    Steps,
    While,
    count,
    without,
    zone,
)
from llgym.core.codes import Zone
from llgym.core.opcodes import (
    EFFECT,
    FAMILY_BITS,
    QUERY_REGISTERS,
    REGISTERS,
    SUBJECT_REGISTER,
    Family,
    Op,
    Who,
)

JUMPS = (Op.JUMP, Op.JUMP_UNLESS)
MAX_ABILITY_SIZE = 2000  # instructions
# A step whose first action is on the card of an earlier step.
_REFERS_BACK = re.compile(r"(?:(?!,| and ).)*\b(?:it|that (?:card|member|live))\b")
Step = tuple[str, str]  # a part of a script, and the register of the card that it calls "it"


@dataclass
class Code:
    """Instructions as [op, who, register, purpose, arg, constant]; jumps count from the first."""

    instructions: list[list[int]] = field(default_factory=list)
    declared: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    declared_at: dict[str, int] = field(default_factory=dict)  # the place of the latest
    options: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by the place after an ASK
    # The part of the script that asks, by the place after each question; at 0, the first part.
    steps: dict[int, Step] = field(default_factory=dict)
    recalled: set[str] = field(default_factory=set)
    registers: dict[str, int] = field(default_factory=dict)  # stored positions go by these names
    set_registers: int = 0
    reads: int = 0
    writes: int = 0
    reads_values: bool = False


def generate(node: Node, query: bool, number: Callable[[Any], int]) -> Code:
    """Compile a body, or with `query` a guard or a constant ability.

    `number` gives the id of a table entry. Only values that are read back are stored.
    """
    needed: set[str] = set()
    while True:
        code = _Generator(query, number, needed).finish(node)
        if code.recalled <= needed:
            return code
        needed |= code.recalled


class _Generator:
    def __init__(self, query: bool, number: Callable[[Any], int], needed: set[str]) -> None:
        self.query, self.number, self.needed = query, number, needed
        self.code = Code()
        self.first, self.limit = (QUERY_REGISTERS, REGISTERS) if query else (2, QUERY_REGISTERS)
        self.registers = self.code.registers = {"subject": SUBJECT_REGISTER}
        self.temporaries = 0
        self.you = Who.YOU
        self.mirror: Node | None = None
        self.latest = {"it": "subject"}
        self.card_names = {"subject"}
        self.fresh = self.playing = False
        self.in_accumulator: set[str] = set()

    def finish(self, node: Node) -> Code:
        self.emit(node)
        self.add(Op.END)
        self.code.steps[0] = next(iter(self.code.declared["step"]), ""), ""
        return self.code

    def add(
        self, op: int, arg: int = 0, value: tuple[int, int] = (0, 0), who: int = 0, purpose: int = 0
    ) -> int:
        if len(self.code.instructions) == MAX_ABILITY_SIZE or abs(value[1]) >= 1 << 15:
            raise ScriptError("expected a simpler ability: this one is too large")
        self.code.instructions.append([op, who, value[0], purpose, arg, value[1]])
        if op not in (Op.STORE, Op.JUMP_UNLESS, Op.REFRESH):
            self.in_accumulator = set()
        return len(self.code.instructions) - 1

    def land(self, jump: int | None = None) -> int:
        here = len(self.code.instructions)
        if jump is not None:
            self.code.instructions[jump][4] = here
        self.fresh, self.in_accumulator = False, set()
        return here

    def check_room(self) -> None:
        used = self.first + len(self.registers) - 1 + self.temporaries
        if used > self.limit:
            raise ScriptError("expected a simpler ability: this one remembers too many things")

    def register(self, name: str) -> int:
        if name not in self.registers:
            self.registers[name] = self.first + len(self.registers) - 1
            self.check_room()
        return self.registers[name]

    def resolve(self, node: Node) -> Node:
        """Say what `it`, `that many`, `if you do` and `your opponent's` stand for here."""
        if isinstance(node, IsRead):
            return int(node.name in self.needed)
        if not isinstance(node, Recall):
            return node
        if node.name == "opponent's":
            if self.mirror is None:
                raise ScriptError("expected an amount to compare with `your opponent's`")
            return Acting(Who.OPPONENT, Mirroring(None, self.mirror))
        if node.name not in ("it", "did", "many"):
            return node
        if node.name not in self.latest:
            raise ScriptError("expected an earlier effect for `that many` or `if you do`")
        earlier = Recall(self.latest[node.name])
        return (
            count(earlier) if node.name == "many" and earlier.name in self.card_names else earlier
        )

    def recall(self, name: str) -> int:
        self.code.recalled.add(name)
        return self.register(name)

    def emit(self, node: Node) -> None:
        node = self.resolve(node)
        if isinstance(node, int):
            self.add(Op.LOAD, value=(0, node))
        elif isinstance(node, Recall):
            if node.name not in self.in_accumulator:
                self.add(Op.LOAD, value=(self.recall(node.name), 0))
        elif isinstance(node, Playing):
            self.playing = True
            self.emit(node.node)
            self.playing = False
        elif self.playing and node == zone(Zone.HAND):
            self.playing = False
            self.emit(without(node, THIS))
            self.playing = True
        elif isinstance(node, Do):
            self.instruction(node)
        elif isinstance(node, Keep):
            self.keep(node)
        elif isinstance(node, Steps):
            for step in node.nodes:
                self.emit(step)
        elif isinstance(node, If):
            self.branch(node)
        elif isinstance(node, While):
            start = self.land()
            self.emit(node.condition)
            leave = self.add(Op.JUMP_UNLESS)
            self.emit(node.body)
            self.add(Op.JUMP, start)
            self.land(leave)
        elif isinstance(node, Acting):
            outer, self.you = self.you, self.player(node.who)
            self.emit(node.node)
            self.you = outer
        elif isinstance(node, Mirroring):
            mirror, self.mirror = self.mirror, node.amount
            self.emit(node.node)
            self.mirror = mirror
        elif isinstance(node, Declare):
            self.code.declared[node.key].append(node.value)
            self.code.declared_at[node.key] = len(self.code.instructions)

    def player(self, who: int) -> int:
        if who == Who.YOU:
            return self.you
        if who == Who.OPPONENT and self.you == Who.NOTED:
            raise ScriptError("expected no opponent in what each player does")
        return who ^ self.you if who == Who.OPPONENT else who

    def branch(self, node: If) -> None:
        self.emit(node.condition)
        skip = self.add(Op.JUMP_UNLESS)
        before = dict(self.latest)
        self.emit(node.then)
        if node.otherwise is None:
            self.land(skip)
            return
        leave = self.add(Op.JUMP)
        self.land(skip)
        after, self.latest = self.latest, before
        self.emit(node.otherwise)
        self.latest = after
        self.land(leave)

    def keep(self, node: Keep) -> None:
        if node.only_if_read and node.name not in self.needed:
            return
        self.emit(node.node)
        if node.cards:
            self.card_names.add(node.name)
        if node.outcome:
            self.latest["did"] = node.name
            if node.name != "taken up":
                self.latest["many"] = node.name
            if node.cards:
                self.latest["it"] = node.name
        self.code.declared["kept"].append(node.name)
        if node.name in self.needed:
            register = self.register(node.name)
            self.add(Op.STORE, register)
            self.code.set_registers |= node.cards << register
        self.in_accumulator.add(node.name)

    def is_hidden_from(self, picker: int, cards: "Node | None") -> bool:
        """Whether these cards are found in another player's hand or deck."""
        if not isinstance(cards, Do):
            return False
        if cards.op == Op.ZONE:
            return cards.arg in (Zone.HAND, Zone.DECK) and self.player(cards.who) != picker
        also = cards.value if cards.op in (Op.EITHER, Op.CHOOSE_EITHER) else None
        return self.is_hidden_from(picker, cards.cards) or self.is_hidden_from(picker, also)

    def instruction(self, node: Do) -> None:
        picks = node.op in (Op.CHOOSE, Op.CHOOSE_EITHER)
        if picks and self.is_hidden_from(self.player(node.who), node):
            raise ScriptError("expected cards that the player who picks can see")
        value = self.resolve(node.value)
        constant = 0 if node.constant is None else self.number(node.constant)
        computed = not isinstance(value, int | Recall)
        if isinstance(value, int):
            operand = 0, value + constant
        elif isinstance(value, Recall):
            operand = self.recall(value.name), constant
        else:
            self.emit(value)
            self.temporaries += 1
            self.check_room()
            operand = self.limit - self.temporaries, constant
            self.add(Op.STORE, operand[0])
        if node.cards is not None:
            self.emit(node.cards)
        if reads_values(node):
            self.code.reads_values = True
            if not self.query and not self.fresh:
                self.add(Op.REFRESH)
                self.fresh = True
        arg = node.arg if isinstance(node.arg, int) else self.number(node.arg)
        who = self.player(node.who)
        place = self.add(node.op, arg, operand, who, node.purpose)
        self.temporaries -= computed
        reads, writes = resources(node, who)
        self.code.reads |= reads
        self.code.writes |= writes
        if node.op & EFFECT:
            self.fresh = False
        if node.op & FAMILY_BITS == Family.QUESTION or node.op in (Op.ENERGY, Op.SUBSTITUTE):
            text = self.code.declared["step"][-1]
            self.code.steps[place + 1] = text, self.latest["it"] if _REFERS_BACK.match(text) else ""
        if node.options:
            self.code.options[place + 1] = node.options
