"""Sums of a table's rows, as an embedding bag takes them, with a quick gradient on a CPU."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

__all__: list[str] = []


def may_skip(tensor: torch.Tensor) -> bool:
    """Whether to leave out work by looking at values. An accelerator would have to wait for it."""
    return tensor.is_cpu and not torch.compiler.is_compiling()


def sum_rows(table: torch.Tensor, rows: torch.Tensor, sums: torch.Tensor, size: int) -> Any:
    """`size` sums. Row `rows[i]` of the table is added to sum `sums[i]`, and `sums` ascends."""
    if may_skip(table):
        return _SumRows.apply(table, rows.numpy(), sums.numpy(), size)
    return table.new_zeros(size, table.shape[1]).index_add_(0, sums, table.index_select(0, rows))


class _SumRows(torch.autograd.Function):
    """The gradient is the same operation with rows and sums swapped.

    That is several times faster than the one that torch derives.
    """

    @staticmethod
    def forward(ctx: Any, table: torch.Tensor, rows: Any, sums: Any, size: int) -> torch.Tensor:
        ctx.pairs, ctx.size = (rows, sums), len(table)
        return _summed(table, rows, sums, size)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        rows, sums = ctx.pairs
        order = np.argsort(rows.astype(np.min_scalar_type(ctx.size)), kind="stable")
        return _summed(gradients[0], sums[order], rows, ctx.size), None, None, None


def _summed(table: torch.Tensor, rows: np.ndarray, sums: np.ndarray, size: int) -> torch.Tensor:
    ends = np.append(0, np.bincount(sums, minlength=size).cumsum())
    picked, offsets = torch.from_numpy(rows), torch.from_numpy(ends)
    return functional.embedding_bag(
        picked, table.detach().contiguous(), offsets, mode="sum", include_last_offset=True
    )
