"""A reply names one choice, in brackets or at its end, or else none."""

import pytest

from llgym.text.replies import choice_in

CHOICES = [
    ["end the main phase"],
    ["draw 1"],
    ["this gains 2 [blade]"],
    ["play Umi #3 left", "play Umi #3 left | pay 4"],
    ["pink"],
    ["red"],
    ["メインフェイズを終える"],
]


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        *((reply, 2) for reply in ("2", "[2]", " [ 2 ]\n", "I pick 2.", "**2**", r"\boxed{2}")),
        *((reply, 2) for reply in ("答えは２番。", "【2】にします", "[I pick 2]", "[2], so: [2]")),
        ("Not 1.\n[2], since it costs 3", 2),
        ("[End the  main phase] is safest", 1),
        ("I will draw 1", 2),
        ("2. draw 1", 2),
        ("[this gains 2 [blade]]", 3),
        ("so this gains 2 [blade].", 3),
        ("4. play Umi #3 left | pay 4", 4),
        ("[red]", 6),
        ("では、メインフェイズを終える。", 7),
    ],
)
def test_a_choice_is_found(reply, number):
    assert choice_in(reply, CHOICES) == number - 1


@pytest.mark.parametrize(
    "reply",
    [
        *("", "pass", "0", "8", "[99]", "-1", "1.2", "2 is best", "PL!-sd1-2", "I am bored"),
        *("[1] or [2]", "[1] [99]", "[1] [draw 1]", "1 or 2", "1, 2", "1か2", "pink or red"),
        *("1. draw 1", "I play Umi #3"),
        pytest.param("1" * 100_000, id="digits"),
    ],
)
def test_anything_else_is_no_choice(reply):
    assert choice_in(reply, CHOICES) is None
