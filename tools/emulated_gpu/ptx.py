"""Reads a module of PTX into the flat program that warps.c runs."""

import functools
import graphlib
import re
import string
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tools.emulated_gpu.control_flow import lay_out
from tools.emulated_gpu.instructions import Step, decoder_of

SOURCE = Path(__file__).with_name("warps.c")

_FUNCTION = re.compile(
    r"\.(entry|func)\s*(?:\([^)]*\))?\s*([\w$]+)\s*\(([^)]*)\)[^;{]*\{(.*?)\n\}", re.S
)
_VARIABLE = re.compile(
    r"(\.extern )?\.(global|const|shared|local) \.align (\d+) \.[busf](\d+)\s+([\w$]+)"
    r"(?:\[(\d*)\])?(?: = \{?([^;}]*)\}?)?;"
)
_CALL = re.compile(
    r"\{[^{}]*?\.param [^;]*;(?:[^{}]|\{%[^{}]*\})*?\bcall(?:\.uni)?\s[^;]*;.*?\n\s*\}", re.S
)
_REGISTER = re.compile(r"\.reg \.\w+\s+(%?[a-zA-Z_]+)")
_STATEMENT = re.compile(r"[\s{}]*(?:([\w$]+):|(?:@(!?)(%\w+)\s+)?([.\w:]+)\s*([^;]*);)")
_OPERAND = re.compile(r"\{[^}]*\}|[^,\s]+")
_NUMBER = re.compile(r"-?\d+U?|0[xfd][0-9a-f]+U?", re.I)


class PtxError(Exception):
    """The PTX holds something that the emulator does not know."""


def c_enum(name: str) -> list[str]:
    return re.findall(r"\w+", re.search(rf"enum {name} \{{(.*?)\}}", SOURCE.read_text(), re.S)[1])


class _Line(NamedTuple):
    step: Step
    text: str = ""  # only the first step of an instruction has it, and is counted
    guard: str | None = None
    unless: bool = False


class Program:
    def __init__(self, ptx: str) -> None:
        ptx = re.sub(r"//.*", "", ptx)
        specials = [f"%{name.lower()}" for name in c_enum("Special")]
        self._registers = {name: index for index, name in enumerate(specials)}
        self._specials = {name: name for name in specials} | {f"{n}.x": n for n in specials}
        self.constants: dict[int, int] = {}
        self.variables: list[np.ndarray] = []
        self.bytes_in = {"shared": 0, "local": 0}
        self._symbols: dict[str, int] = {}
        self._declared = {"%scratch", "%address", *_REGISTER.findall(ptx)}
        self._declare(ptx)

        self.origins: list[tuple[str, str]] = []  # the function and the instruction of each step
        self.kernels: dict[str, tuple[int, list[int]]] = {}  # the first step; the parameters
        starts, rows, callees = {}, [], {}
        ops = {name: code for code, name in enumerate(c_enum("Op"))}
        for kind, name, parameters, body in _FUNCTION.findall(ptx):
            starts[name] = len(rows)
            lines = _placed(_blocks(name, body), len(rows))
            callees[name] = {line.step.target for line in lines if line.step.op == "CALL"}
            register = functools.cache(functools.partial(self._register, name))
            for step, text, guard, unless in lines:
                head = ops[step.op], step.bits, step.sign, step.mode, step.size
                condition = register(guard) if guard else 0, unless
                rows.append([*head, *condition, *map(register, step[1:6]), step.target, bool(text)])
                self.origins.append((name, text))
            if kind == "entry":
                names = re.findall(r"\w+_param_\d+", parameters)
                self.kernels[name] = starts[name], [register(f"%{each}+0") for each in names]
        if missing := set().union(*callees.values()) - starts.keys():
            raise PtxError(f"a call of {min(missing)}, which this module does not define")
        graphlib.TopologicalSorter(callees).prepare()  # refuses recursion
        for row in rows:
            row[-2] = starts.get(row[-2], row[-2])
        self.steps = np.array(rows, np.int32)
        self.register_count = len(self._registers)

    def _declare(self, ptx: str) -> None:
        """Dynamic shared memory comes after every other variable."""
        declared = sorted(_VARIABLE.findall(ptx), key=lambda variable: variable[0])
        for extern, space, align, bits, name, count, values in declared:
            size = 0 if extern else int(count or 1) * int(bits) // 8
            if space in self.bytes_in:
                self._symbols[name] = self.bytes_in[space] + -self.bytes_in[space] % int(align)
                self.bytes_in[space] = self._symbols[name] + size
                continue
            memory = np.zeros(int(count or 1), f"u{int(bits) // 8}")
            given = [_number(value) % (1 << int(bits)) for value in _OPERAND.findall(values)]
            memory[: len(given)] = given
            self._symbols[name] = memory.ctypes.data
            self.variables.append(memory)

    def _register(self, function: str, name: str) -> int:
        if name in self._specials:
            return self._registers[self._specials[name]]
        if re.fullmatch(r"%(n?tid|n?ctaid)\.[yz]", name):
            name = str(int(name[1] == "n"))
        if re.fullmatch(r"%[\w$]+\+\d+", name):  # a parameter, which the caller shares
            key = name
        elif name.rstrip(string.digits) in self._declared:
            key = f"{function} {name}"
        elif name in self._symbols or _NUMBER.fullmatch(name):
            key = self._symbols[name] if name in self._symbols else _number(name) % (1 << 64)
            self.constants[self._registers.setdefault(key, len(self._registers))] = key
        else:
            raise PtxError(f"unknown operand {name} in {function}")
        return self._registers.setdefault(key, len(self._registers))


def _number(text: str) -> int:
    text = text.removesuffix("U")
    return int(text[2:], 16) if text[:2].lower() in ("0x", "0f", "0d") else int(text)


def _name_parameters(call: re.Match[str]) -> str:
    """A call's arguments and result take the names that they have in the function called."""
    callee = re.search(r"call(?:\.uni)?\s*(?:\(\w+\),)?\s*([\w$%]+)", call[0])[1]
    text = re.sub(r"\[param(\d+)", rf"[{callee}_param_\1", call[0])
    text = re.sub(r"call(?:\.uni)?\s[^;]*;", f"call {callee};", text)
    return text.replace("[retval0", f"[{callee}_result")


def _blocks(function: str, body: str) -> dict[str, list[_Line]]:
    """Runs of steps by label. Each ends in the branches that leave it."""
    body = _CALL.sub(_name_parameters, body).replace("[func_retval0", f"[{function}_result")
    tables = dict(re.findall(r"([\w$]+): \.branchtargets([^;]*);", body))
    blocks: dict[str, list[_Line]] = {"$start": []}
    lines = blocks["$start"]

    def begin(label: str) -> list[_Line]:
        if not (lines and lines[-1].step.op == "BRA" and not lines[-1].guard):
            lines.append(_Line(Step("BRA", target=label)))
        return blocks.setdefault(label, [])

    for label, unless, guard, opcode, rest in _STATEMENT.findall(body):
        if label and label not in tables:
            lines = begin(label)
        if label or opcode[0] == ".":
            continue
        text, operands = f"{opcode} {rest}", _OPERAND.findall(rest)
        if opcode.startswith("brx.idx") and not guard:
            for index, target in enumerate(_OPERAND.findall(tables[operands[1]])):
                equal = Step("SETP", a=operands[0], b=str(index), bits=32, mode=2)
                lines.append(_Line(equal, "" if index else text))
                lines.append(_Line(Step("BRA", target=target), guard="%scratch"))
            lines.append(_Line(Step("TRAP")))
            continue
        if opcode == "call":
            steps = [Step("CALL", target=rest)]
        elif decode := _decoder_of(opcode):
            steps = decode(*operands)
        else:
            raise PtxError(f"unknown instruction `{text}` in {function}: add it to instructions.py")
        for index, step in enumerate(steps):
            lines.append(_Line(step, "" if index else text, guard, bool(unless)))
        if steps[0].op == "BRA":
            lines = begin(f"${len(blocks)}")
    begin("$end").append(_Line(Step("RET")))
    return blocks


_decoder_of = functools.cache(decoder_of)


def _placed(blocks: dict[str, list[_Line]], start: int) -> list[_Line]:
    """The steps in running order, with the places of their branches' targets."""
    successors = {
        label: [line.step.target for line in lines if line.step.op == "BRA"]
        for label, lines in blocks.items()
    }
    order = [place for place in lay_out(successors, "$start") if place[0] != "$end"]
    placed, places = [], {}
    for label, loop_end in [*order, ("$end", False)]:
        places[label, loop_end] = start + len(placed)
        if loop_end:
            placed.append(_Line(Step("BRA", target=(label, False))))
            continue
        for line in blocks[label]:
            if line.step.op == "BRA":
                goes_back = (line.step.target, False) in places
                line = line._replace(step=line.step._replace(target=(line.step.target, goes_back)))
            placed.append(line)
    for index, line in enumerate(placed):
        if line.step.op == "BRA":
            label = line.step.target[0]
            target = places.get(line.step.target, places[label, False])
            placed[index] = line._replace(step=line.step._replace(target=target))
    return placed
