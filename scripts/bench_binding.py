"""Time batches beside llguidance, and watch memory over many grammars. make bench-python runs this.

    bench_binding.py MASKBENCH_FOLDER TOKENIZER_JSON

A batch has 256 sequences, each a valid instance under a schema of its own that both libraries pass. A step fills
all rows with one call, and then accepts each row's token. A sequence that ends is replaced by the next, as in a
server, so each schema is as cold as in MaskBench. Compiling is not on the clock.
"""

import itertools
import os
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter_ns as now
from typing import Any, NamedTuple

import llguidance
import llguidance.numpy
import numpy as np
import tokenizers

import flangeway
import maskbench
from peer_masks import resident_bytes

END, QUOTE = 128009, 1  # in Llama 3's vocabulary
ROWS, STEPS, SEQUENCES = 256, 1000, 1500
GRAMMARS = 100_000


class Sequence(NamedTuple):
    schema: str
    tokens: list[int]


class Engine(NamedTuple):
    start: Callable[[str], Any]
    fill: Callable[[list[Any], Any], object]
    accept: Callable[[Any, int], bool]


def ours(file: Path, threads: int) -> Engine:
    vocabulary = flangeway.Vocabulary.from_tokenizer_json(file, [END])  # anew, so that no run warms the next
    return Engine(
        lambda schema: flangeway.Constraint(vocabulary, json_schema=schema).start(),
        lambda matchers, masks: flangeway.fill_batch(matchers, masks, threads=threads),
        flangeway.Matcher.accept,
    )


def theirs(tokenizer: Any, threads: int) -> Engine:
    executor = llguidance.LLExecutor(threads)
    return Engine(
        lambda schema: llguidance.LLMatcher(tokenizer, '{"grammars": [{"json_schema": ' + schema + "}]}", log_level=0),
        lambda matchers, masks: llguidance.numpy.fill_next_token_bitmask_par(
            executor, [(matcher, row) for row, matcher in enumerate(matchers)], masks
        ),
        llguidance.LLMatcher.consume_token,
    )


def passes(engine: Engine, sequence: Sequence, mask: Any) -> bool:
    try:
        matcher = engine.start(sequence.schema)
        for token in sequence.tokens:
            engine.fill([matcher], mask)
            if not engine.accept(matcher, token):
                return False
    except ValueError:
        return False
    return True


def time_batches(engine: Engine, sequences: list[Sequence], words: int) -> list[int]:
    waiting = itertools.cycle(sequences)
    masks = np.zeros((ROWS, words), np.int32)
    matchers: list[Any] = [None] * ROWS
    texts: list[Iterator[int]] = [iter(()) for _ in range(ROWS)]
    times = []
    for _ in range(STEPS):
        tokens = []
        for row in range(ROWS):
            while (token := next(texts[row], None)) is None:
                sequence = next(waiting)
                matchers[row], texts[row] = engine.start(sequence.schema), iter(sequence.tokens)
            tokens.append(token)
        begin = now()
        engine.fill(matchers, masks)
        accepted = all(map(engine.accept, matchers, tokens))
        times.append(now() - begin)
        if not accepted or not all(masks[row, token >> 5] >> (token & 31) & 1 for row, token in enumerate(tokens)):
            raise SystemExit("a valid token was not allowed")
    return times


def bench_batches(sequences: list[Sequence], vocabulary: flangeway.Vocabulary, file: Path) -> None:
    slices = llguidance.LLTokenizer.json_slices()
    tokenizer = llguidance.LLTokenizer(file.read_text(encoding="utf-8"), eos_token=END, slices=slices)
    mask = np.zeros((1, vocabulary.mask_words), np.int32)
    tried = ours(file, 1), theirs(tokenizer, 1)
    sequences = list(itertools.islice((s for s in sequences if all(passes(e, s, mask) for e in tried)), SEQUENCES))
    print(f"\n## A batch of {ROWS}\n\nTimes in µs, over {STEPS} steps.\n")
    print("| Threads | Step mean | llguidance | Times as fast | p99 | llguidance |\n|" + " ---: |" * 6)
    for threads in sorted({1, os.cpu_count() or 1}):
        engines = ours(file, threads), theirs(tokenizer, threads)
        runs = [np.array(time_batches(engine, sequences, vocabulary.mask_words)) / 1e3 for engine in engines]
        (our_mean, their_mean), tails = map(np.mean, runs), [np.percentile(run, 99) for run in runs]
        figures = f"{our_mean:.0f} | {their_mean:.0f} | {their_mean / our_mean:.1f} | {tails[0]:.0f} | {tails[1]:.0f}"
        print(f"| {threads} | {figures} |")


def bench_memory(sequences: list[Sequence], vocabulary: flangeway.Vocabulary) -> None:
    """Each grammar is new: it has a pattern and a bound of its own beside a schema of MaskBench."""
    mask, samples = np.zeros(vocabulary.mask_words, np.int32), []
    compiled = 0
    for i, sequence in enumerate(itertools.cycle(sequences)):
        own = {
            "anyOf": [{"$ref": "case.json"}, {"pattern": f"^{i}-[a-z]+$", "maximum": i, "type": ["string", "number"]}]
        }
        try:
            matcher = flangeway.Constraint(
                vocabulary, json_schema=own, documents={"case.json": sequence.schema}
            ).start()
        except flangeway.GrammarError:
            continue
        for twin, tokens in (matcher.clone(), [QUOTE]), (matcher, sequence.tokens[:20]):
            for token in tokens:
                twin.accept(token)
                twin.fill(mask)
        if (compiled := compiled + 1) % 100 == 0:
            samples.append(resident_bytes() >> 20)
        if compiled == GRAMMARS:
            break
    tenths = np.array_split(samples, 10)
    print(f"\n## Memory over {GRAMMARS:,} grammars\n\nResident MB in each tenth of the run.\n")
    print("| Median | " + " | ".join(f"{statistics.median(tenth):.0f}" for tenth in tenths) + " |\n|" + " ---: |" * 11)
    print("| Peak | " + " | ".join(str(max(tenth)) for tenth in tenths) + " |")


def main() -> None:
    folder, file = sys.argv[1], Path(sys.argv[2])
    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    sequences = [
        Sequence(case.schema, tokenizer.encode(case.valid[0], add_special_tokens=False).ids)
        for case in maskbench.shuffled(folder)
        if case.valid
    ]
    vocabulary = flangeway.Vocabulary.from_tokenizer_json(file, [END])
    bench_batches(sequences, vocabulary, file)
    bench_memory(sequences, vocabulary)


if __name__ == "__main__":
    main()
