"""The few array operations that NumPy and torch spell differently, so a network is written once."""

from typing import Any

import numpy as np


class Arrays:
    """NumPy's spelling. `xp` is the library, for all that the two spell alike."""

    xp: Any = np

    def take(self, array: Any, indices: Any, axis: int = 0) -> Any:
        return array.take(indices, axis)

    def sum_into(self, count: int, indices: Any, rows: Any) -> Any:
        """`count` rows, each the sum of the rows whose index names it."""
        width = rows.shape[1]
        places = (indices[:, None] * width + np.arange(width)).ravel()
        return np.bincount(places, rows.ravel(), count * width).reshape(count, width)

    def linear(self, inputs: Any, weight: Any, bias: Any) -> Any:
        return inputs @ weight.T + bias

    def relu(self, array: Any) -> Any:
        """It may overwrite its argument."""
        return np.maximum(array, 0, out=array)

    def join(self, *columns: Any) -> Any:
        """Side by side, in the dtype of the last."""
        return np.hstack(columns)

    def put(self, array: Any, places: Any, values: Any) -> Any:
        """Overwrite these places of the flattened array, and return it."""
        array.put(places, values)
        return array
