"""Time greedy generation with transformers on the CPU.

    peer_generate.py MODEL THREADS

internal/bench/generation writes requests to standard input and reads the
answers from standard output, a line of JSON each.
"""

import functools
import json
import sys
import time
from typing import Any

import torch
import transformers


class Clock:
    """A streamer that notes when it is given the prompt, and then each token."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def put(self, _tokens: object) -> None:
        self.times.append(time.perf_counter())

    def end(self) -> None:
        pass


@functools.cache
def load(name: str, dtype: str) -> Any:
    """Return a model that never stops early."""
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, dtype))
    model.generation_config.eos_token_id = None
    return model


def generate(name: str, dtype: str, prompt: list[int], steps: int) -> dict[str, Any]:
    """Return the new tokens, and the speed of the `steps` that follow the first."""
    model, clock, ids = load(name, dtype), Clock(), torch.tensor([prompt])
    with torch.inference_mode():
        output = model.generate(
            ids, attention_mask=torch.ones_like(ids), do_sample=False, max_new_tokens=1 + steps, streamer=clock
        )
    return {
        "name": f"transformers {transformers.__version__} {dtype}",
        "tokens": output[0, len(prompt) :].tolist(),
        "speed": steps / (clock.times[1 + steps] - clock.times[1]),
    }


def main() -> None:
    """Answer requests until there are no more."""
    name, threads = sys.argv[1:]
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(int(threads))
    for line in sys.stdin:
        print(json.dumps(generate(name, **json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
