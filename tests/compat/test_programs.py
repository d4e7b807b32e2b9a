"""A program written against an earlier release keeps working."""

import pkgutil
import re

import pytest

from llgym.cli import main
from tests.compat.record import SECOND, STORED, parameters, read, trained_with

BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# A new replay is written in the newest format. `test_files.py` checks that the first one opens.
# Runs train on menus unless told otherwise, as the changelog says.
# The manual never named `network_code`.
UNSET = {"network": "cards", "live_reward": 0.25}
INTENDED = re.compile(
    r"llgym:Replay: the default of version was 1,"
    r"|llgym.backends:Backend.network_code:"
    r"|llgym:practise: the default of minutes was 1.0,"
    rf"|llgym.train.config:GameConfig: the default of ({'|'.join(UNSET)}) was .*, and is None"
)
MODULES = sorted({path.partition(":")[0] for path in read("names", SECOND)})
LIBRARIES = {"llgym.openspiel": "pyspiel"}


def broken_calls(then, now):
    """What keeps a call that fitted the parameters `then` from fitting the parameters `now`."""
    places = {name: (place, kind, default) for place, (name, kind, default) in enumerate(now)}
    for place, (name, kind, default) in enumerate(then):
        if kind.startswith("VAR_"):
            if kind not in [new_kind for _, new_kind, _ in now]:
                yield f"*{name} is gone"
        elif name not in places:
            yield f"{name} is gone"
        else:
            new_place, new_kind, new_default = places[name]
            if kind in BY_POSITION and (new_place != place or new_kind not in BY_POSITION):
                yield f"{name} has moved"
            if default not in (None, new_default):
                yield f"the default of {name} was {default}, and is {new_default}"
    required = [name for name, _, default in then if default is None]
    for name, kind, default in now:
        if default is None and not kind.startswith("VAR_") and name not in required:
            yield f"{name} is newly required"


@pytest.mark.parametrize(
    ("now", "count"),
    [
        (lambda a, b=1, c=2: 0, 0),
        (lambda a=0, b=1, *, c=2: 0, 0),
        (lambda a: 0, 1),
        (lambda a, b=2: 0, 1),
        (lambda a, c=2, b=1: 0, 1),
        (lambda a, *, b=1: 0, 1),
        (lambda a, b=1, *, c: 0, 1),
    ],
)
def test_the_comparison_of_signatures_finds_what_breaks_a_call(now, count):
    assert len(list(broken_calls(parameters(lambda a, b=1: 0), parameters(now)))) == count


@pytest.mark.parametrize("module", MODULES)
def test_released_names_take_their_released_arguments(module):
    pytest.importorskip(LIBRARIES.get(module, "llgym"))
    broken = []
    for path, then in [*read("names").items(), *read("names", SECOND).items()]:
        if path.startswith(f"{module}:"):
            try:
                found = pkgutil.resolve_name(path)
            except (ImportError, AttributeError) as error:
                broken.append(f"{path}: {error}")
                continue
            if then is not None:
                broken += [f"{path}: {why}" for why in broken_calls(then, parameters(found))]
    broken = [why for why in broken if not INTENDED.match(why)]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("command", read("flags", SECOND))
def test_commands_keep_their_flags(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    flags = {flag for folder in (STORED, SECOND) for flag in read("flags", folder).get(command, ())}
    assert flags <= set(re.findall(r"-[-\w]+", capsys.readouterr().out))


@pytest.mark.parametrize("line", read("train_lines"))
def test_train_flags_mean_what_they_did(line):
    then, now = dict(read("train_lines")[line]), trained_with(line)
    assert now["algorithm"] == then.pop("algorithm")
    now["GameConfig"] |= {k: v for k, v in UNSET.items() if now["GameConfig"][k] is None}
    assert {kind: {name: now[kind][name] for name in then[kind]} for kind in then} == then
