"""Remember results by the arguments that they were computed from."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from typing import Any, Concatenate


class Cache:
    """Keeps the latest results. Ratings or results are the same argument only if they are one object."""

    def __init__(self, size: int = 60) -> None:
        self._size = size
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def call[**P, T](self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        key = (function, _hashable(arguments), _hashable(keywords))
        result = self._results.pop(key, None)
        if result is None:
            result = function(*arguments, **keywords)
        self._results[key] = result
        if len(self._results) > self._size:
            self._results.popitem(last=False)
        return result


def _hashable(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return tuple((name, _hashable(each)) for name, each in value.items())
    if type(value) in (list, tuple):
        return tuple(map(_hashable, value))
    return value


def cached_method[Owner, **P, T](method: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
    """As ``cached_property``, for a method with arguments: the results live and die with their object."""

    @wraps(method)
    def remembering(self: Owner, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        results = vars(self).setdefault("_results", {})
        key = (method, arguments, tuple(keywords.items()))
        if key not in results:
            results[key] = method(self, *arguments, **keywords)
        return results[key]

    return remembering
