"""Unix seconds as a date."""

import numpy as np


def as_date(time: float) -> str:
    """Spell Unix seconds as a date in UTC, with the time of day unless it is midnight."""
    text = str(np.datetime64(round(time * 1e6), "us")).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(" 00:00:00")
