"""Reading a few rows of a huge `RandomState.random_sample`, without making the rest.

NumPy's legacy generator is the Mersenne Twister MT19937 (Matsumoto and Nishimura, 1998). Its state
is 624 words, which a "twist" replaces all at once. To pass over a draw takes only the twist, which
the compiler turns into vector instructions.
"""

from typing import Any

import numpy as np
from numba import njit

from itemfair.arrays import Array

_WORDS, _LAG = 624, 397


def sample_rows(random: np.random.RandomState, shape: tuple[int, int], rows: Array) -> Array:
    """Return the words of `random.random_sample(shape)[rows]`, and leave `random` as that would.

    The rows ascend. `as_floats` turns any of them into the numbers.
    """
    state: Any = random.get_state(legacy=False)
    own, width = state["state"], 2 * shape[1]  # a float takes two words
    words = np.empty((len(rows), width), np.uint32)
    own["pos"] = _copy_words(own["key"], own["pos"], rows * width, shape[0] * width, words)
    random.set_state(state)
    return words


def as_floats(words: Array) -> Array:
    return _floats(words.ravel()).reshape(len(words), words.shape[1] // 2)


@njit(cache=True)
def _copy_words(key: Array, used: int, starts: Array, total: int, words: Array) -> int:
    """Pass `total` words, and copy a row from each start. Return how much of the key is used."""
    first = -used  # the place of key[0] among those words
    for row, start in enumerate(starts):
        done = 0
        while done < words.shape[1]:
            while start + done - first >= _WORDS:
                _twist(key)
                first += _WORDS
            source, target = key[start + done - first :], words[row, done:]
            count = min(len(source), len(target))
            for at in range(count):
                target[at] = source[at]
            done += count
    while total - first > _WORDS:
        _twist(key)
        first += _WORDS
    return total - first


@njit(cache=True)
def _twist(key: Array) -> None:
    """Constant bounds and offsets let the compiler see that the loops may be vectorised."""
    for at in range(_WORDS - _LAG):
        key[at] = _next(key[at], key[at + 1], key[at + _LAG])
    for at in range(_LAG - 1):
        key[at + _WORDS - _LAG] = _next(
            key[at + _WORDS - _LAG], key[at + _WORDS - _LAG + 1], key[at]
        )
    key[_WORDS - 1] = _next(key[_WORDS - 1], key[0], key[_LAG - 1])


@njit(inline="always")
def _next(word: Any, following: Any, lagged: Any) -> Any:
    joined = np.uint32((word & 0x80000000) | (following & 0x7FFFFFFF))
    return np.uint32(lagged ^ (joined >> 1) ^ (np.uint32(-(following & 1)) & 0x9908B0DF))


@njit(cache=True)
def _floats(words: Array) -> Array:
    """Make 53 bits of each two words, as NumPy does."""
    floats = np.empty(len(words) // 2)
    for at in range(len(floats)):
        high, low = _tempered(words[2 * at]) >> 5, _tempered(words[2 * at + 1]) >> 6
        floats[at] = (np.int32(high) * 2.0**26 + np.int32(low)) / 2.0**53
    return floats


@njit(inline="always")
def _tempered(word: Any) -> Any:
    word = np.uint32(word ^ (word >> 11))
    word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
    word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
    return np.uint32(word ^ (word >> 18))
