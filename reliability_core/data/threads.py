"""The products here are small, so further BLAS threads would only spin."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """For a while only, as the program around us may want its threads."""
    return _controller().limit(limits=1, user_api="blas")
