"""The emulator itself, on PTX written for the purpose. Expected values are from the PTX manual."""

import numpy as np
import pytest

from tools.emulated_gpu.machine import Kernel, KernelFault
from tools.emulated_gpu.ptx import PtxError

MODULE = """
.const .align 4 .b8 table[8] = {1, 0, 0, 0, 255, 255, 255, 255};
.extern .shared .align 8 .b8 tile[];
.visible .entry test(.param .u64 test_param_0)
{
    .local .align 16 .b8 __local_depot0[32];
    .reg .pred %%p<4>;
    .reg .b32 %%r<8>;
    .reg .b64 %%rd<8>;
    ld.param.u64 %%rd0, [test_param_0];
    mov.u32 %%r0, %%tid.x;
    mul.wide.u32 %%rd1, %%r0, 8;
    add.s64 %%rd1, %%rd0, %%rd1;
    %s
    st.u32 [%%rd1], %%r1;
    ret;
}
"""
OWN_INSTRUCTIONS = 6


def run(body, threads=1):
    kernel, out = Kernel(MODULE % body, "test"), np.zeros((max(threads, 4), 2), np.int32)
    kernel.launch(1, threads, 512, [out.ctypes.data], [(out.ctypes.data, out.nbytes)])
    return out[:threads, 0].tolist(), kernel


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("mul.hi.s32 %r1, -3, 0x7fffffff;", -2),
        ("mul.hi.u32 %r1, -1, 16;", 15),
        ("mul.hi.u64 %rd2, -1, 5; cvt.u32.u64 %r1, %rd2;", 4),
        ("mad.lo.s32 %r1, -3, 5, 1;", -14),
        ("div.s32 %r1, -7, 2;", -3),
        ("rem.s32 %r1, -7, 2;", -1),
        ("rem.u32 %r1, -7, 10;", 9),
        ("shr.s32 %r1, -8, 40;", -1),
        ("shr.u32 %r1, -8, 32;", 0),
        ("shl.b32 %r1, 1, 64;", 0),
        ("shf.l.wrap.b32 %r1, 0x80000000, 1, 33;", 3),
        ("shf.r.clamp.b32 %r1, 0, 9, 40;", 9),
        ("clz.b32 %r1, 255;", 24),
        ("clz.b64 %r1, 0;", 64),
        ("bfind.u32 %r1, 80;", 6),
        ("brev.b32 %r1, 0x30000000;", 12),
        ("bfe.s32 %r1, 0xE0, 4, 4;", -2),
        ("bfe.u32 %r1, -1, 28, 8;", 15),
        ("bfi.b32 %r1, 5, 255, 4, 3;", 0xDF),
        ("prmt.b32 %r1, 0x8001, 0x02, 0x2904;", 0xFF0102),
        ("dp4a.u32.s32 %r1, 0xFF000201, 0x01000AFF, 100;", 100 - 1 + 20 + 255),
        ("dp2a.lo.s32.s32 %r1, 0xFFFF0002, 0x7F7F0305, 0;", 7),
        ("dp2a.hi.s32.u32 %r1, 0xFFFF0002, 0xFF050000, 0;", -245),
        ("cvt.s32.s8 %r1, 0x180;", -128),
        ("cvt.rn.f32.s32 %r2, -7; mul.rn.f32 %r2, %r2, 0f3F000000; cvt.rzi.s32.f32 %r1, %r2;", -3),
        ("setp.lt.u32 %p1, -1, 1; selp.b32 %r1, 1, 2, %p1;", 2),
        ("mov.b32 %r2, {1, 2}; mov.b32 {%r3, %r1}, %r2;", 2),
        ("mov.u64 %rd2, table; ld.const.v2.s32 {%r2, %r1}, [%rd2];", -1),
        (
            "mov.u64 %rd2, __local_depot0; st.local.v4.u32 [%rd2+16], {1, 2, 3, 4};"
            "cvta.local.u64 %rd2, %rd2; ld.u32 %r1, [%rd2+24];",
            3,
        ),
        ("atom.cas.b32 %r2, [%rd0], 0, 7; red.global.max.s32 [%rd0], -1; ld.u32 %r1, [%rd0];", 7),
    ],
)
def test_an_instruction(body, result):
    assert run(body)[0] == [result]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("st.v2.u64 [%rd0+8], {0, 0};", r"misaligned: `st.v2.u64 \[%rd0\+8\].* in test"),
        ("ld.u16 %r1, [%rd0+1];", "misaligned"),
        ("ld.u8 %r1, [%rd0+32];", "outside memory"),
        ("st.global.u8 [%rd0+-1], 0;", "outside memory"),
        ("ld.shared.u32 %r1, [tile+512];", "outside memory"),
        ("ld.local.u32 %r1, [__local_depot0+32];", "outside memory"),
        ("setp.eq.s32 %p1, %r0, 0; @%p1 bra $past; bar.sync 0; $past:", "divergent barrier"),
        ("trap;", "trapped"),
    ],
)
def test_what_would_go_wrong_on_a_gpu_is_a_fault(body, message):
    with pytest.raises(KernelFault, match=message):
        run(body, threads=2)


@pytest.mark.parametrize(
    "body", ["tanh.approx.f32 %r1, %r0;", "add.f64 %rd2, %rd2, %rd2;", "mov.u32 %r1, %clock;"]
)
def test_what_it_does_not_know_is_refused_by_name(body):
    with pytest.raises(PtxError, match=r"unknown .*(tanh.approx.f32|add.f64|%clock)"):
        run(body)


def test_the_warps_of_a_block_meet_at_a_barrier():
    body = """shl.b32 %r2, %r0, 2; st.shared.u32 [%r2], %r0; bar.sync 0;
        sub.s32 %r2, 276, %r2; ld.shared.u32 %r1, [%r2];"""
    assert run(body, threads=70)[0] == list(range(69, -1, -1))


def test_an_indirect_branch_sends_each_lane_its_own_way():
    body = """$table: .branchtargets $one, $two;
        and.b32 %r2, %r0, 1; brx.idx %r2, $table;
        $one: mov.u32 %r1, 1; bra $done;
        $two: mov.u32 %r1, 2; $done:"""
    assert run(body, threads=3)[0] == [1, 2, 1]


def test_lanes_that_part_in_a_loop_meet_again_each_round():
    """The rare branch lies after the exit, as compilers place it."""
    body = """mov.u32 %r1, 0; bra $head;
        $head: setp.eq.s32 %p1, %r1, %r0; @%p1 bra $rare;
        $next: add.s32 %r1, %r1, 1; setp.lt.s32 %p2, %r1, 4; @%p2 bra $head;
        bra $done;
        $rare: add.s32 %r2, %r2, 1; bra $next;
        $done:"""
    results, kernel = run(body, threads=4)
    together, alone = OWN_INSTRUCTIONS + 3 + 4 * 5, 4 * 2
    assert results == [4] * 4
    assert kernel.counts_by_function() == {"test": (together + alone, 4 * together + alone)}
    assert kernel.longest_warp == together + alone
