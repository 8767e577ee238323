"""A field of a frozen dataclass that is worked out on first use, for values that are costly and seldom read."""

from typing import Any


class Deferred:
    """As a field's default, it lets the constructor take a function for the value. Left out, the value is None."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        value = None if instance is None else vars(instance).get(self._name)
        if callable(value):
            value = vars(instance)[self._name] = value()
        return value

    def __set__(self, instance: Any, value: Any) -> None:
        vars(instance)[self._name] = None if value is self else value


def deferred() -> Any:
    return Deferred()
