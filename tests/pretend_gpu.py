"""A GPU's engine with no GPU: the processor runs each thread in turn, on arrays that keep CuPy's rules.

Such an array never turns into NumPy's by itself, and never mixes with one. Where CuPy is installed, each function that
is used must also exist there.
"""

import ctypes
import re
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np

from evorobo.physics import GpuEngine
from evorobo.simd.arguments import bind
from evorobo.simd.gpu import Gpu
from evorobo.simd.targets import WARP, Processor

CUPY = import_module("cupy") if find_spec("cupy") else np
ATTRIBUTES = {"shape", "ndim", "size", "dtype", "itemsize", "flags", "T", "real", "imag"}
METHODS = {"astype", "reshape", "copy", "clip", "sum", "mean", "min", "max", "any", "all", "conj"}


def there(value):
    if isinstance(value, tuple | list):
        return type(value)(map(there, value))
    return OnDevice(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def inner(value, may_be_numpy=False):
    if isinstance(value, tuple | list):
        return type(value)(inner(each, may_be_numpy) for each in value)
    assert may_be_numpy or not isinstance(value, np.ndarray), "NumPy's arrays do not mix with a GPU's"
    return value.held if isinstance(value, OnDevice) else value


class OnDevice(np.lib.mixins.NDArrayOperatorsMixin):
    def __init__(self, held):
        self.held = held

    @property
    def __cuda_array_interface__(self):
        return self.held.__array_interface__

    def get(self):
        return self.held.copy()

    def __array__(self, *_, **__):
        raise TypeError("a GPU's array comes to the host only by get")

    def __array_ufunc__(self, ufunc, method, *arguments, **options):
        assert method == "__call__"
        assert hasattr(CUPY, ufunc.__name__)
        return there(ufunc(*inner(arguments), **{key: inner(value) for key, value in options.items()}))

    def __array_function__(self, function, _, arguments, options):
        assert hasattr(CUPY, function.__name__)
        arguments = inner(arguments, may_be_numpy=function is np.asarray)
        return there(function(*arguments, **{key: inner(value) for key, value in options.items()}))

    def __getattr__(self, name):
        if name in METHODS:
            return lambda *arguments, **options: there(getattr(self.held, name)(*inner(arguments), **options))
        if name in ATTRIBUTES:
            return there(getattr(self.held, name))
        raise AttributeError(name)

    def __getitem__(self, index):
        return there(self.held[inner(index, may_be_numpy=True)])

    def __setitem__(self, index, value):
        self.held[inner(index, may_be_numpy=True)] = inner(value)

    def __len__(self):
        return len(self.held)

    def __iter__(self):
        return map(there, self.held)

    def __bool__(self):
        return bool(self.held)


def _making(name):
    return lambda *arguments, **options: there(getattr(np, name)(*inner(arguments, name == "asarray"), **options))


ARRAYS = SimpleNamespace(
    **{n: _making(n) for n in ("asarray", "ascontiguousarray", "empty", "zeros", "full", "arange")}
)


def assert_on_device(arrays):
    for each in arrays:
        assert_on_device(each) if isinstance(each, tuple) else inner(each)


class PretendGpu(Gpu):
    """It launches as a GPU does. The entry gets its thread's numbers as arguments, and is called for each thread."""

    arrays, device, multiprocessors, space = ARRAYS, "a pretence", 1, 0
    _machine_names, _emitted = Processor._machine_names, Processor._emitted

    def use_own_stream(self):
        pass

    def run(self, kernel, episodes, *arguments):
        assert_on_device(bind(arguments).arrays)
        super().run(kernel, episodes, *arguments)

    def _entry(self, words):
        text = re.sub(r".*llvm\.nvvm.*\n|ptx_kernel|\"[\w-]+\"=\"[\w-]+\"", "", super()._entry(words))
        return text.replace("i32 %episodes)", "i32 %episodes, i32 %place, i32 %group, i32 %groups)")

    def _load(self, code):
        loaded = Processor._load(self, code)

        def launch(groups, threads, arguments):
            kind = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * (len(arguments) - 1), *[ctypes.c_int32] * 4)
            entry, words = kind(loaded.engine.get_function_address("entry")), list(map(int, arguments))
            for group, place in np.ndindex(*groups, *threads):
                entry(*words, place, group, *groups)

        return launch


class PretendEngine(GpuEngine):
    target = PretendGpu(WARP, 1, folds_all=True)
