"""What a method says about itself. Comparisons, audits, configs and plots read nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from sklearn.base import clone

from itemfair.data.interactions import Interactions
from itemfair.methods.arguments import Setting
from itemfair.methods.saving import Saveable


class Described(Saveable):
    """The optional parts of a method, which `Recommender` explains."""

    title: ClassVar[str]
    look: ClassVar[tuple[str, str] | None]
    grid: ClassVar[Mapping[str, Setting]] = {}
    learns_values: ClassVar[bool] = False
    needs: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.title, cls.look = vars(cls).get("title", cls.__name__), vars(cls).get("look")

    @classmethod
    def too_large(cls, users: int, items: int) -> str | None:
        """Give the reason to leave the method out of a comparison on data of this size, if any."""
        return None

    @classmethod
    def for_comparison(cls, config: Mapping[str, Any]) -> Self:
        """Return the estimator whose grid the comparison and audits sweep, given their config."""
        return cls()

    @classmethod
    def arguments(cls, setting: Mapping[str, Any]) -> dict[str, Any]:
        """Rename the keys of a setting from their names in `grid` to those in the constructor."""
        return {cls.grid[name].argument or name: value for name, value in setting.items()}

    def sweep(self, data: Interactions, settings: Sequence[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield a fitted copy for each set of arguments. Override this to share work among them."""
        return (clone(self).set_params(**each).fit(data) for each in settings)
