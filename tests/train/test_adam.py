import pytest
import torch

from llgym.train.adam import CpuAdam
from llgym.train.descent import descend
from llgym.train.torch_state import load_optimizer, optimizer_arrays


@pytest.mark.parametrize("max_norm", [0.1, 1e6])
def test_it_takes_torchs_steps_and_goes_on_from_torchs_state(max_norm):
    def weights():
        torch.manual_seed(0)
        return [
            torch.randn(shape, requires_grad=True) for shape in ((6, 5), (5,), (), (2, 3, 4), 1)
        ]

    def step(optimizer, rows):
        table, bias, gain, cube, _unused = optimizer.param_groups[0]["params"]
        loss = ((table[rows] + bias) * gain).square().sum() + cube.sin().sum()
        return descend(optimizer, {"loss": loss}, max_norm)

    theirs, ours = torch.optim.Adam(weights(), eps=1e-5), CpuAdam(weights())
    # A row must move on after its last gradient, whichever optimiser saw that.
    for rows in ([0, 1], [1], [2], [3], [1]):
        if rows == [2]:
            step(theirs, [4])
            load_optimizer(ours, optimizer_arrays(theirs))
            for own, other in zip(
                *(o.param_groups[0]["params"] for o in (ours, theirs)), strict=True
            ):
                own.data.copy_(other)
        torch.testing.assert_close(step(ours, rows), step(theirs, rows))
        pair = (each.param_groups[0]["params"] for each in (ours, theirs))
        torch.testing.assert_close(*pair, rtol=0, atol=1e-6)
    torch.testing.assert_close(optimizer_arrays(ours), optimizer_arrays(theirs))


def test_a_step_needs_no_clip():
    ours, theirs = (torch.ones(3, requires_grad=True) for _ in range(2))
    for weight, optimizer in (
        (ours, CpuAdam([ours])),
        (theirs, torch.optim.Adam([theirs], eps=1e-5)),
    ):
        (weight * torch.tensor([100.0, -1e-5, 0])).sum().backward()
        optimizer.step()
    torch.testing.assert_close(ours, theirs)
