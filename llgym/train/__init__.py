"""Training. `llgym.train.advantages` needs no torch; the other modules need `llgym[train]`."""


def require_torch() -> None:
    try:
        import torch  # noqa: F401
    except ModuleNotFoundError as error:
        hint = "pip install '.[train]' in llgym's checkout"
        raise ImportError(f"training needs torch: {hint}") from error
