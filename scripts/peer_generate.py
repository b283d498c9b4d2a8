"""Time greedy generation with transformers on the CPU, in each dtype.

internal/bench/generation writes a request to standard input and reads the
report from standard output, both as JSON.
"""

import json
import sys
import time
from typing import Any

import torch
import transformers

DTYPES = ("float32", "bfloat16", "float16")


class Clock:
    """A streamer that notes when it is given the prompt, and then each token."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def put(self, _tokens: object) -> None:
        self.times.append(time.perf_counter())

    def end(self) -> None:
        pass


def generate(model: Any, prompt: list[int], steps: int) -> tuple[float, list[int]]:
    """Return the seconds that `steps` tokens take after the first, and all the new tokens."""
    clock = Clock()
    ids = torch.tensor([prompt])
    with torch.inference_mode():
        output = model.generate(
            ids, attention_mask=torch.ones_like(ids), do_sample=False, max_new_tokens=1 + steps, streamer=clock
        )
    return clock.times[1 + steps] - clock.times[1], output[0, len(prompt) :].tolist()


def measure(request: dict[str, Any], dtype: str) -> dict[str, Any]:
    """Return the best of the request's rounds."""
    model = transformers.AutoModelForCausalLM.from_pretrained(request["model"], dtype=getattr(torch, dtype))
    model.generation_config.eos_token_id = None  # every round takes the same number of steps
    seconds, tokens = min(generate(model, request["prompt"], request["steps"]) for _ in range(request["rounds"]))
    return {"dtype": dtype, "seconds": seconds, "tokens": tokens}


def main() -> None:
    """Answer one request."""
    request = json.load(sys.stdin)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(request["threads"])
    generations = [measure(request, dtype) for dtype in DTYPES]
    json.dump({"version": transformers.__version__, "generations": generations}, sys.stdout)


if __name__ == "__main__":
    main()
