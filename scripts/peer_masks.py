"""Replay schemas or grammars and their instances through a peer, for internal/bench/masks.

    peer_masks.py TOKENIZER_JSON ENGINE SECONDS

The job on standard input and the results on standard output are described in
internal/bench/masks/wire.go. Native code cannot be interrupted, so a schema that
takes more than SECONDS ends the process by a signal.
"""

import gc
import importlib
import mmap
import os
import signal
import statistics
import struct
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter_ns as now
from typing import BinaryIO

from mask_engines import ENGINES, TO_LARK, Compile, Start, Vocabulary

NOT_COMPILED = -1


def read_number() -> int:
    return int.from_bytes(sys.stdin.buffer.read(8), "little")


def read_text() -> bytes:
    return sys.stdin.buffer.read(read_number())


def read_list() -> Sequence[int]:
    count = read_number()
    return struct.unpack(f"<{count}q", sys.stdin.buffer.read(8 * count))


def write(results: BinaryIO, numbers: Sequence[int]) -> None:
    results.write(struct.pack(f"<{len(numbers)}q", *numbers))
    results.flush()


def resident_bytes() -> int:
    """Return the process's resident memory, or 0 where the system does not say."""
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * mmap.PAGESIZE if statm.exists() else 0


def clock_cost() -> int:
    """Return what the clock adds to each time that it measures."""
    return statistics.median_low(-now() + now() for _ in range(100_000))


def call_cost(call: Callable[[], object]) -> int:
    """Return the time of a call that does next to no work."""

    def batch() -> int:
        begin = now()
        for _ in range(1000):
            call()
        return (now() - begin) // 1000

    return statistics.median_low(batch() for _ in range(100))


def replay_instance(start: Start, tokens: Sequence[int], words: memoryview) -> list[int]:
    """Return the time to start, whether the instance is complete, and the list of step times."""
    begin = now()
    fill, accept, complete = start()
    started = now() - begin
    steps: list[int] = []
    try:
        for token in tokens:
            word, bit = token >> 5, 1 << (token & 31)
            begin = now()
            fill()
            allowed = words[word] & bit and accept(token)
            end = now()
            steps.append(end - begin)
            if not allowed:
                return [started, False, len(steps), *steps]
        return [started, complete(), len(steps), *steps]
    except (RuntimeError, ValueError):  # the peer met one of its own limits
        return [started, False, len(steps), *steps]


def replay_schema(compile_schema: Compile, schema: str, instances: list[Sequence[int]], words: memoryview) -> list[int]:
    """Return the schema's outcome."""
    begin = now()
    try:
        start = compile_schema(schema)
        start().fill()
    except (RuntimeError, ValueError):
        return [NOT_COMPILED]
    outcome = [now() - begin]
    for tokens in instances:
        outcome += replay_instance(start, tokens, words)
    return outcome


def main() -> None:
    """Prepare the engine, then write each outcome as soon as it is known."""
    tokenizer_json, name, seconds = sys.argv[1:]
    # What a peer prints must not get among the results.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    end = read_number()
    vocabulary = Vocabulary(Path(tokenizer_json), [read_text() for _ in range(read_number())], end)
    module_name, prepare = ENGINES[name]
    module = importlib.import_module(module_name)
    mask = importlib.import_module("numpy").zeros((len(vocabulary.pieces) + 31) // 32, "int32")

    before, begin = resident_bytes(), now()
    compile_schema, compile_lark = prepare(module, vocabulary, mask)
    matcher = compile_schema('{"type": "string"}')()
    matcher.fill()
    write(results, [now() - begin, resident_bytes() - before, clock_cost(), call_cost(matcher.complete)])

    gc.disable()  # Python's collector is no part of a peer
    for _ in range(read_number()):
        syntax, schema = read_text().decode(), read_text().decode()
        if syntax:
            schema = TO_LARK[syntax](schema)
        instances = [read_list() for _ in range(read_number())]
        signal.setitimer(signal.ITIMER_REAL, float(seconds))
        outcome = replay_schema(compile_lark if syntax else compile_schema, schema, instances, memoryview(mask))
        signal.setitimer(signal.ITIMER_REAL, 0)
        write(results, outcome)


if __name__ == "__main__":
    main()
