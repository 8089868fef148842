"""Compiles a kernel for a target, and runs it. A kernel is a Python function of the arguments in `arguments.py`."""

import ctypes
import math
import os
import struct
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

import numpy as np
from llvmlite import binding
from numpy.typing import NDArray

from evorobo.simd.arguments import Bound, Form, Room, address, bind, seen
from evorobo.simd.cache import cached
from evorobo.simd.llvm.text import Text, parameters
from evorobo.simd.llvm.writer import Writer
from evorobo.simd.program import trace
from evorobo.simd.simplify import simplified
from evorobo.simd.values import Index

Kernel = Callable[..., None]
WARP, CACHE_LINE = 32, 64

binding.initialize_all_targets()
binding.initialize_all_asmprinters()
# Numba's variables choose the processor, so that one setting serves both compilers.
CPU_NAME = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
CPU_FEATURES = os.environ.get(
    "NUMBA_CPU_FEATURES", "" if CPU_NAME == "generic" else binding.get_host_cpu_features().flatten()
)
WIDTH = 16 if "+avx512f" in CPU_FEATURES else 8

_compiling = threading.RLock()
_loaded: dict[tuple[Any, ...], Any] = {}


@dataclass(frozen=True)
class Target:
    """Episodes run in blocks of `width`, of which each call of the kernel's body runs `lanes`."""

    width: int
    lanes: int

    folds_all: bool = False  # Whether any number is cheaper in the code than in memory.

    space: ClassVar[int] = 0  # LLVM's address space for the arguments.

    @property
    def arrays(self) -> ModuleType:
        """The library whose arrays its kernels take."""
        return np

    def run(self, kernel: Kernel, episodes: int, *arguments: Any) -> None:
        raise NotImplementedError

    def use_own_stream(self) -> None:
        """This thread's kernels then run beside those of other threads, as on a processor they always do."""

    def in_lanes(self, values: NDArray[Any]) -> NDArray[Any]:
        """(episode, ...) as (block, ..., lane). The last episode fills the spare lanes."""
        count = -(-len(values) // self.width)
        result, whole, size = aligned(count, *values.shape[1:], self.width), count - 1, math.prod(values.shape[1:])
        lanes, rows = result.reshape(count, size, self.width).mT, values.reshape(len(values), size)
        lanes[whole] = rows[-1]
        if len(values) > 1:
            lanes[:whole] = rows[: whole * self.width].reshape(whole, self.width, size)
            lanes[whole, : len(values) - whole * self.width] = rows[whole * self.width :]
        return result

    def code(self, kernel: Kernel, bound: Bound) -> bytes:
        """Machine code for arguments of this form, from the disk if it has been compiled before."""
        words = len(bound.words) + sum(isinstance(word, Room) for word in bound.words)
        key = repr(self), self._machine_names(), kernel, Path(kernel.__code__.co_filename).read_bytes(), bound.form
        return cached(key, lambda: self._compiled(self.text(kernel, bound.form, words)))

    def text(self, kernel: Kernel, form: Form, words: int) -> str:
        program = simplified(trace(lambda: kernel(*seen(form, (Index("word", n) for n in range(words))))))
        Writer(text := Text(self.lanes, self.space), self.width, program).write(program)
        return text.function(words) + self._entry(words)

    def _compiled(self, text: str) -> bytes:
        context, machine = binding.create_context(), self._machine()
        module = binding.parse_assembly(text, context)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        passes = binding.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
        return self._emitted(machine, module)

    def _function(self, kernel: Kernel, bound: Bound) -> Any:
        if (function := _loaded.get(key := (self, kernel, bound.form))) is None:
            with _compiling:
                function = _loaded[key] = _loaded.get(key) or self._load(self.code(kernel, bound))
        return function

    def _words(self, bound: Bound, blocks: int) -> tuple[list[int], Any]:
        """With scratch memory for so many blocks, which the caller must hold on to."""
        size, step = scratch_size(bound) * blocks * self.width, 4 * blocks * self.width
        memory = self.arrays.empty(size + CACHE_LINE // 4, np.float32)
        place = -(-address(memory) // CACHE_LINE) * CACHE_LINE
        words: list[Any] = []
        for word in bound.words:
            if type(word) is Room:
                words += place, blocks
                place += word.numbers * step
            else:
                words.append(word)
        return words, memory

    def _machine_names(self) -> tuple[str, str, str]:
        """LLVM's triple, processor and features."""
        raise NotImplementedError

    def _machine(self) -> Any:
        triple, name, features = self._machine_names()
        target = binding.Target.from_triple(triple)
        return target.create_target_machine(name, features, opt=3, reloc="pic", codemodel="small", jit=not self.space)

    def _entry(self, words: int) -> str:
        """The function `@entry`, which calls `@body` for each block, and the attributes `#0`."""
        raise NotImplementedError

    def _emitted(self, machine: Any, module: Any) -> bytes:
        raise NotImplementedError

    def _load(self, code: bytes) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Processor(Target):
    def run(self, kernel: Kernel, episodes: int, *arguments: Any) -> None:
        """Other threads run meanwhile."""
        bound = bind(arguments)
        words, _memory = self._words(bound, 1)
        self._function(kernel, bound).entry(struct.pack(f"{len(words)}q", *words), episodes)

    def body_address(self, kernel: Kernel, *examples: Any) -> int:
        """For another kernel to call, with the words of such arguments."""
        return int(self._function(kernel, bind(examples)).engine.get_function_address("body"))

    def _machine_names(self) -> tuple[str, str, str]:
        return binding.get_process_triple(), CPU_NAME, CPU_FEATURES

    def _entry(self, words: int) -> str:
        loads = (
            f"%at{n} = getelementptr i64, ptr %words, i32 {n}\n%word{n} = load i64, ptr %at{n}" for n in range(words)
        )
        return ENTRY.format(loads="\n".join(loads), arguments=parameters(words), **vars(self))

    def _emitted(self, machine: Any, module: Any) -> bytes:
        return bytes(machine.emit_object(module))

    def _load(self, code: bytes) -> Any:
        empty = binding.parse_assembly("", binding.create_context())
        engine = binding.create_mcjit_compiler(empty, self._machine(), use_lmm=True)  # It keeps code and data near.
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        entry = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_int32)(engine.get_function_address("entry"))
        return _Loaded(engine, entry)


@dataclass
class _Loaded:
    engine: Any
    entry: Callable[[bytes, int], None]


ENTRY = """
attributes #0 = {{ noinline nounwind "prefer-vector-width"="512" "min-legal-vector-width"="512" }}
define void @entry(ptr %words, i32 %episodes) nounwind {{
start:
{loads}
br label %next
next:
%first = phi i32 [0, %start], [%after, %next]
%block = udiv i32 %first, {width}
%lane = urem i32 %first, {width}
call void @body({arguments}i32 %block, i32 %lane)
%after = add i32 %first, {lanes}
%goes_on = icmp slt i32 %after, %episodes
br i1 %goes_on, label %next, label %done
done:
ret void
}}
"""


def scratch_size(bound: Bound) -> int:
    """In numbers, for each lane."""
    return sum(word.numbers for word in bound.words if type(word) is Room)


def aligned(*shape: int) -> NDArray[np.float32]:
    """Zeros, placed so that no vector straddles two cache lines."""
    raw = np.zeros(math.prod(shape) + CACHE_LINE // 4, np.float32)
    skip = -address(raw) % CACHE_LINE // 4
    return raw[skip : skip + len(raw) - CACHE_LINE // 4].reshape(shape)


LANES = Processor(WIDTH, WIDTH)  # A robot in each lane of a vector register.
ALONE = Processor(1, 1)  # One at a time.
