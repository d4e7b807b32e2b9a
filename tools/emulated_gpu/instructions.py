"""What each PTX instruction does, as steps of warps.c. Anything not listed here is refused."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Step(NamedTuple):
    """`d` is written and `a` to `e` are read. Each names a register or a constant."""

    op: str
    d: str = "%scratch"
    a: str = "0"
    b: str = "0"
    c: str = "0"
    e: str = "0"
    bits: int = 64
    sign: int = 0
    mode: int = 0
    size: int = 0
    target: int | str = 0  # an address's offset, or a label


Decoder = Callable[..., list[Step]]
_DECODERS: list[tuple[re.Pattern[str], Decoder]] = []

INTEGER = r"([bus](?:8|16|32|64)|pred)"
FLOAT = r"(f32|f64)"
ANY = r"([busf](?:8|16|32|64)|pred)"
SPACES = {None: 0, "global": 1, "const": 1, "shared": 2, "local": 3}
WINDOWS = {"global": 0, "const": 0, "shared": 1 << 60, "local": 2 << 60}
# A bit for each outcome: less, equal, greater, unordered.
COMPARISONS = {"lt": 1, "eq": 2, "le": 3, "gt": 4, "ne": 5, "ge": 6, "num": 7, "nan": 8}
COMPARISONS |= {f"{name}u": outcomes | 8 for name, outcomes in COMPARISONS.items()}
COMPARISONS |= {"lo": 1, "ls": 3, "hi": 4, "hs": 6}


def decoder_of(opcode: str) -> Callable[..., list[Step]] | None:
    """A function from the instruction's operands to its steps."""
    for pattern, decode in _DECODERS:
        if match := pattern.fullmatch(opcode):
            return lambda *operands: decode(*match.groups(), *operands)
    return None


def _decodes(pattern: str) -> Callable[[Decoder], Decoder]:
    """The decoder is given the pattern's groups, then the operands."""

    def register(decode: Decoder) -> Decoder:
        _DECODERS.append((re.compile(pattern), decode))
        return decode

    return register


def _bits(kind: str) -> int:
    return 1 if kind == "pred" else int(kind[1:])


def _step(op: str, kind: str, *operands: str, **fields: int) -> Step:
    return Step(op.upper(), *operands, bits=_bits(kind), sign=kind[0] == "s", **fields)


def _items(operand: str) -> list[str]:
    return operand.strip("{}").replace(",", " ").split()


def _address(operand: str) -> tuple[str, int]:
    base, _, offset = operand.strip("[]").partition("+")
    return base, int(offset or 0)


@_decodes(
    r"(add|sub|div|rem|abs|neg|min|max|and|or|xor|not|shl|shr|popc|clz|brev|bfe|bfi|prmt)\."
    + INTEGER
)
@_decodes(rf"(selp)\.{ANY}")
def _plain(op, kind, *operands):
    return [_step(op, kind, *operands)]


# ptxas may fuse float operations that name no rounding, and then results differ from the CPU's.
@_decodes(rf"(add|sub|mul|div|fma|sqrt)\.rn\.{FLOAT}")
@_decodes(rf"(abs|neg|min|max)\.{FLOAT}")
def _float(op, kind, *operands):
    return [_step(f"f_{op}", kind, *operands)]


@_decodes(rf"(?:mul|mad)\.(lo|wide|hi)\.{INTEGER}")
def _multiply(part, kind, *operands):
    return [_step("mul_hi" if part == "hi" else "mul_lo", kind, *operands)]


@_decodes(r"shf\.([lr])\.(wrap|clamp)\.b32")
def _funnel_shift(direction, limit, *operands):
    return [_step(f"shf_{direction}", "b32", *operands, mode=limit == "clamp")]


@_decodes(r"bfind(\.shiftamt)?\.(u32|u64)")
def _find_bit(as_shift, kind, *operands):
    return [_step("bfind", kind, *operands, mode=bool(as_shift))]


@_decodes(r"dp(?:4a|2a\.(lo|hi))\.([us])32\.([us])32")
def _dot(half, left, right, *operands):
    kind = left + ("16" if half else "8")
    return [_step("dot", kind, *operands, mode=right == "s", size=2 * (half == "hi"))]


@_decodes(rf"setp\.({'|'.join(COMPARISONS)})\.{ANY}")
def _compare(comparison, kind, *operands):
    op = "f_setp" if kind[0] == "f" else "setp"
    return [_step(op, kind, *operands, mode=COMPARISONS[comparison])]


@_decodes(rf"mov\.{ANY}")
def _move(kind, target, source):
    parts = _items(target if "{" in target else source)
    width = _bits(kind) // len(parts)
    places = [(part, str(index * width), str(width)) for index, part in enumerate(parts)]
    if "{" in target:
        return [Step("BFE", part, source, *place) for part, *place in places]
    if "{" in source:
        return [Step("BFI", target, part, target, *place) for part, *place in places]
    return [Step("MOV", target, source)]


@_decodes(rf"cvt\.{INTEGER}\.{INTEGER}")
def _resize(to, origin, target, source):
    if _bits(to) <= _bits(origin):
        return [_step("mov", to, target, source)]
    return [_step("mov", origin, target, source)]


@_decodes(rf"cvt\.rn\.{FLOAT}\.{INTEGER}")
@_decodes(rf"cvt(?:\.rn)?\.{FLOAT}\.{FLOAT}")
def _to_float(to, origin, *operands):
    op = "f_resize" if origin[0] == "f" else "f_from_int"
    return [_step(op, origin, *operands, size=_bits(to))]


@_decodes(rf"cvt\.r([znmp])i\.{INTEGER}\.{FLOAT}")
def _to_integer(rounding, to, origin, *operands):
    step = _step("f_to_int", origin, *operands, size=_bits(to), mode="znmp".index(rounding))
    return [step._replace(sign=to[0] == "s")]


@_decodes(r"cvta(\.to)?\.(global|const|shared|local)\.u64")
def _convert_address(from_generic, space, target, source):
    return [Step("SUB" if from_generic else "ADD", target, source, str(WINDOWS[space]))]


@_decodes(rf"(ld|st)\.param(?:\.v[24])?\.{ANY}")
def _parameter(op, kind, *operands):
    """Each offset of a parameter is a register of its own."""
    values, place = operands if op == "ld" else operands[::-1]
    name, offset = _address(place)
    pairs = [
        (value, f"%{name}+{offset + index * _bits(kind) // 8}")
        for index, value in enumerate(_items(values))
    ]
    return [_step("mov", kind, *(pair if op == "ld" else pair[::-1])) for pair in pairs]


@_decodes(rf"(ld|st)(?:\.volatile)?(?:\.(global|const|shared|local))?(?:\.nc)?(?:\.v[24])?\.{ANY}")
def _access(op, space, kind, *operands):
    """The first item of a vector is checked for the alignment and the extent of them all."""
    values, place = operands if op == "ld" else operands[::-1]
    (base, offset), items, width = _address(place), _items(values), _bits(kind) // 8
    steps = []
    if len(items) > 1:
        steps, base = [Step("MOV", "%address", base)], "%address"
    for index, item in enumerate(items):
        registers = (item, base) if op == "ld" else ("%scratch", base, item)
        fields = {"size": width if index else width * len(items), "target": offset + index * width}
        steps.append(_step(op, kind, *registers, mode=SPACES[space], **fields))
    return steps


@_decodes(
    r"(atom|red)(?:\.relaxed)?(?:\.(?:cta|gpu|sys))?(?:\.(global|shared))?"
    rf"\.(add|min|max|and|or|xor|exch|cas)\.{INTEGER}"
)
def _atomic(form, space, op, kind, *operands):
    target, place, *values = operands if form == "atom" else ("%scratch", *operands)
    base, offset = _address(place)
    fields = {"mode": SPACES[space], "size": _bits(kind) // 8, "target": offset}
    return [_step(f"atom_{op}", kind, target, base, *values, **fields)]


@_decodes(r"bra(?:\.uni)?")
def _branch(label):
    return [Step("BRA", target=label)]


@_decodes(r"ret(?:\.uni)?")
def _return():
    return [Step("BRA", target="$end")]


@_decodes(r"(bar|barrier)(?:\.cta)?\.sync(?:\.aligned)?")
def _barrier(_name, _number):
    return [Step("BAR")]


@_decodes(r"trap")
def _trap():
    return [Step("TRAP")]
