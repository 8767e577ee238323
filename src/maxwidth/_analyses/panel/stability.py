"""How often each column is chosen, when a panel is learned again on random halves of the rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from maxwidth._rules.panel import Panel


@dataclass(frozen=True, repr=False)
class ColumnChoices:
    """The fields of `PanelStability`, which describes them."""

    columns: dict[str, float]
    sizes: dict[int, float]
    repeats: int

    @classmethod
    def of_panels(cls, panels: Sequence[Panel]) -> Self:
        columns = Counter(str(name) for panel in panels for name in panel.features).most_common()
        sizes = sorted(Counter(len(panel.conditions) for panel in panels).items())
        return cls(
            {name: times / len(panels) for name, times in columns},
            {size: times / len(panels) for size, times in sizes},
            len(panels),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "repeats": self.repeats,
            "columns": self.columns,
            "sizes": {str(size): share for size, share in self.sizes.items()},
        }
