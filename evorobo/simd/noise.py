"""Random numbers that depend on a key and a counter alone, not on what was drawn before."""

import math

from evorobo.simd.algebra import sincos
from evorobo.simd.values import Bits, Lanes


def _mixed(bits: Bits) -> Bits:
    """Wellons's 32-bit hash, lowbias32."""
    bits = (bits ^ (bits >> 16)) * 0x7FEB352D
    bits = (bits ^ (bits >> 15)) * 0x846CA68B
    return bits ^ (bits >> 16)


def _log(fraction: Lanes) -> Lanes:
    """To four digits. Its sixteenth root is near enough to 1 for a short series."""
    root = fraction.sqrt().sqrt().sqrt().sqrt()
    z = (root - 1.0) / (root + 1.0)
    u = z * z
    return 32.0 * z * (1.0 + u * (1 / 3 + u * (1 / 5 + u * (1 / 7 + u * (1 / 9)))))


def _hashed(key: Bits, counter: Bits) -> Bits:
    return _mixed(_mixed(key ^ 0x5BD1E995) ^ _mixed(counter))


def uniform(key: Bits, counter: Bits) -> Lanes:
    return _hashed(key, counter).fraction()


def normal(key: Bits, counter: Bits) -> Lanes:
    """By Box and Muller's method."""
    first = _hashed(key, counter)
    return (-2.0 * _log(first.fraction())).sqrt() * sincos(math.tau * _mixed(first ^ key).fraction())[1]
