"""Fairness to items in recommenders: methods, and the means to judge and improve them."""

import lazy_loader

from itemfair.caches import make_room_for_caches

__version__ = "0.2.0"

make_room_for_caches()

# __init__.pyi lists the public names. Each is imported on first use, so that jobs start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
