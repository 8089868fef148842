"""Keeps the frames that are in memory few, however many and however long the episodes."""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from evorobo.brains import Floats
from evorobo.errors import InputError

PIECE_BYTES = 8 * 2**20  # Episodes are run in pieces of about this size, or else a block at a time.
MAX_BYTES = 192 * 2**20  # Of larger pieces in all threads together, and of the frames that a caller gets in memory.

_held: dict[int, int] = {}  # Bytes, by thread.
_freed = threading.Condition()


def episodes_per_piece(size: int, block: int, whole_blocks: bool = False) -> int:
    """Each takes `size` bytes. Lanes are left idle only if a block of them would not fit."""
    count = max(1, PIECE_BYTES // (size * block)) * block
    return count if whole_blocks else max(1, min(count, MAX_BYTES // size))


@contextmanager
def room_for(size: int) -> Iterator[None]:
    """Threads take turns with large pieces. One that has its turn never waits again, as it would wait for itself."""
    thread = threading.get_ident()
    if size <= PIECE_BYTES or thread in _held:
        yield
        return
    try:
        with _freed:
            _freed.wait_for(lambda: not _held or sum(_held.values()) + size <= MAX_BYTES)
            _held[thread] = size
        yield
    finally:
        with _freed:
            _held.pop(thread, None)
            _freed.notify_all()


def joined(pieces: Iterable[Floats], shape: tuple[int, int, int]) -> Floats:
    """As one array. A large one is mapped from a temporary file, which goes when the array does."""
    size = 4 * int(np.prod(shape))
    if size <= MAX_BYTES:
        frames, done = np.empty(shape, np.float32), 0
        for piece in pieces:
            if len(piece) == len(frames):
                return piece
            frames[done : done + len(piece)] = piece
            done += len(piece)
        return frames
    try:
        with tempfile.TemporaryFile() as file:
            file.writelines(piece.data for piece in pieces)
            file.flush()
            return np.asarray(np.memmap(file, np.float32, "r+", shape=shape))
    except OSError as error:
        raise InputError(
            f"cannot keep {size / 1e9:.1f} GB of frames in a temporary file: {error.strerror}; "
            "run fewer episodes at a time, or set TMPDIR to a folder with room"
        ) from None
