"""The rows as each draw saw them: the data, with that draw's imputed values in the gaps."""

from typing import Any, NamedTuple

import numpy as np


class Rows(NamedTuple):
    """Rows whose gaps differ from draw to draw. A part that a row was left out of stays NaN."""

    data: np.ndarray  # (n, d)
    places: np.ndarray | None = None  # (n, d): each cell's place among the fills, or −1
    fills: Any = None  # (chain, draw, imputed cell), or (draw, imputed cell) after `at`

    @classmethod
    def of(cls, data: np.ndarray, imputed: np.ndarray, fills: np.ndarray) -> "Rows":
        """Put ``fills`` in the cells marked as ``imputed``, row after row."""
        places = np.where(imputed, imputed.cumsum().reshape(imputed.shape) - 1, -1)
        return cls(data, places, fills)

    def at(self, chosen: np.ndarray) -> "Rows":
        """Some draws of each chain, end to end."""
        return self if self.fills is None else self._replace(fills=np.vstack(self.fills[:, chosen]))

    def only(self, index: Any) -> "Rows":
        """Some rows or columns."""
        return Rows(self.data[index], None if self.places is None else self.places[index], self.fills)

    def vary(self) -> np.ndarray:
        """Which rows differ between draws."""
        return np.zeros(len(self.data), bool) if self.places is None else self.places.max(axis=1) >= 0

    def take(self, draws: Any, rows: np.ndarray) -> np.ndarray:
        """Each of ``rows`` as it was in the draw beside it."""
        values = self.data.take(rows, axis=0)
        if self.places is not None:
            places = self.places.take(rows, axis=0)
            cells = np.nonzero(places >= 0)
            values[cells] = self.fills[np.broadcast_to(draws, len(rows))[cells[0]], places[cells]]
        return values
