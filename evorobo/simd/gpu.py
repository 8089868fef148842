"""The GPU as a target: a robot in each thread. LLVM writes PTX, which CuPy hands to the driver."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from evorobo.errors import InputError
from evorobo.simd.arguments import bind
from evorobo.simd.llvm.text import parameters
from evorobo.simd.targets import WARP, Kernel, Target, scratch_size

THREADS_PER_GROUP = 64  # So few that each thread may have all 255 registers.
THREADS_PER_MULTIPROCESSOR = 512  # Each thread takes further episodes in turn, which bounds the scratch memory.
MAX_SCRATCH = 2**29  # Numbers.

ENTRY = """
attributes #0 = {{ alwaysinline nounwind "denormal-fp-math-f32"="preserve-sign" "unsafe-fp-math"="true" }}
attributes #1 = {{ nounwind "denormal-fp-math-f32"="preserve-sign" "unsafe-fp-math"="true" }}
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
define ptx_kernel void @entry({arguments}i32 %episodes) #1 {{
start:
%place = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
%group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
%groups = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
%before = mul i32 %group, {group_size}
%thread = add i32 %before, %place
%threads = mul i32 %groups, {group_size}
%lane = urem i32 %thread, {width}
br label %test
test:
%episode = phi i32 [%thread, %start], [%after, %next]
%goes_on = icmp slt i32 %episode, %episodes
br i1 %goes_on, label %next, label %done
next:
%block = udiv i32 %episode, {width}
call void @body({arguments}i32 %block, i32 %lane)
%after = add i32 %episode, %threads
br label %test
done:
ret void
}}
"""


@cache
def _cupy() -> ModuleType:
    try:
        import cupy
    except ImportError:
        raise InputError('the GPU engine needs CuPy; install it with: pip install ".[gpu]"') from None
    try:
        cupy.cuda.Device().synchronize()
    except RuntimeError as error:
        raise InputError(
            f"the GPU engine found no device ({error}); it needs an NVIDIA GPU from 2017 on, with NVIDIA's driver for "
            "CUDA 12 or later, as nvidia-smi shows it. Without one, use --engine lanes"
        ) from None
    library: ModuleType = cupy
    return library


@dataclass(frozen=True)
class Gpu(Target):
    space = 1

    @property
    def arrays(self) -> ModuleType:
        return _cupy()

    @property
    def device(self) -> str:
        cuda = self.arrays.cuda
        return str(cuda.runtime.getDeviceProperties(cuda.Device().id)["name"].decode())

    @property
    def multiprocessors(self) -> int:
        return int(self.arrays.cuda.Device().attributes["MultiProcessorCount"])

    def use_own_stream(self) -> None:
        self.arrays.cuda.Stream.ptds.use()

    def run(self, kernel: Kernel, episodes: int, *arguments: Any) -> None:
        """It returns at once. Whatever this thread then does with the arrays waits for the kernel."""
        bound, most = bind(arguments), self.multiprocessors * THREADS_PER_MULTIPROCESSOR
        threads = min(episodes, most, MAX_SCRATCH // (scratch_size(bound) + 1))
        groups = -(-threads // THREADS_PER_GROUP)
        words, _memory = self._words(bound, groups * THREADS_PER_GROUP // WARP)
        self._function(kernel, bound)((groups,), (THREADS_PER_GROUP,), (*map(np.int64, words), np.int32(episodes)))

    def _machine_names(self) -> tuple[str, str, str]:
        return "nvptx64-nvidia-cuda", "sm_70", "+ptx70"  # The driver compiles it for any later GPU.

    def _entry(self, words: int) -> str:
        return ENTRY.format(arguments=parameters(words), group_size=THREADS_PER_GROUP, width=self.width)

    def _emitted(self, machine: Any, module: Any) -> bytes:
        return str(machine.emit_assembly(module)).encode()

    def _load(self, code: bytes) -> Any:
        """CuPy loads PTX only from a file, and may read that again."""
        folder = tempfile.TemporaryDirectory()
        (path := Path(folder.name, "kernel.ptx")).write_bytes(code)
        function = self.arrays.RawModule(path=str(path)).get_function("entry")
        return lambda *launch, _kept=folder: function(*launch)


GPU = Gpu(WARP, 1, folds_all=True)
