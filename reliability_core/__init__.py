"""Intercoder's computations: read coding sheets, measure agreement, build references and validate models."""

import lazy_loader

# The names are in __init__.pyi, where editors see them. Each loads on first use, so that the command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
