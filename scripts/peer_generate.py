"""Time greedy generation with transformers on the CPU.

    peer_generate.py MODEL THREADS

internal/bench/generation writes requests to standard input and reads the
answers from standard output, a line of JSON each.

A request with `allowed` is constrained: each token is sent back as it is chosen,
and the reply lists those that may follow, or none at the end. So the grammar is
exactly that of the other side, and as the wait is not timed, no engine is faster.
"""

import copy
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


class Constraint:
    """A logits processor and a stopping criterion that are told which tokens are allowed."""

    def __init__(self, allowed: list[int]) -> None:
        self.allowed = torch.tensor(allowed)
        self.waited = 0.0

    def mask(self, _ids: Any, scores: Any) -> Any:
        masked = torch.full_like(scores, -torch.inf)
        masked[0, self.allowed] = scores[0, self.allowed]
        return masked

    def is_done(self, ids: Any, _scores: Any, **_options: Any) -> Any:
        start = time.perf_counter()
        send({"tokens": [ids[0, -1].item()]})
        self.allowed = torch.tensor(json.loads(sys.stdin.readline()) or [])
        self.waited += time.perf_counter() - start
        return torch.tensor([len(self.allowed) == 0])


def send(message: dict[str, Any]) -> None:
    """Write a line to the other side."""
    print(json.dumps(message), flush=True)


@functools.cache
def load(name: str, dtype: str) -> Any:
    """Return a model that never stops early."""
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, dtype))
    model.generation_config.eos_token_id = None
    return model


@functools.cache
def read_prefix(name: str, dtype: str, prefix: tuple[int, ...]) -> Any:
    """Return the key-value cache after the prefix."""
    return load(name, dtype)(torch.tensor([prefix]), use_cache=True, logits_to_keep=1).past_key_values


def generate(name: str, request: dict[str, Any], allowed: list[int] | None) -> dict[str, Any]:
    """Return the new tokens, the seconds for all of them, and the speed of those after the first."""
    dtype, prompt = request["dtype"], request["prompt"]
    model, clock, ids = load(name, dtype), Clock(), torch.tensor([prompt])
    cache = copy.deepcopy(read_prefix(name, dtype, tuple(prompt[: request["cached"]])))
    constraint = Constraint(allowed or [])
    start = time.perf_counter()
    output = model.generate(
        ids,
        attention_mask=torch.ones_like(ids),
        cache=cache,
        do_sample=False,
        max_new_tokens=request["limit"],
        streamer=clock,
        logits_processor=[constraint.mask] if allowed else [],
        stopping_criteria=[constraint.is_done] if allowed else [],
    )
    seconds, tokens = time.perf_counter() - start - constraint.waited, output[0, len(prompt) :].tolist()
    return {
        "name": f"transformers {transformers.__version__} {dtype}",
        "tokens": tokens,
        "seconds": seconds,
        "speed": (len(tokens) - 1) / (clock.times[-1] - clock.times[1]) if len(tokens) > 1 else 0,
    }


def main() -> None:
    """Answer requests until there are no more."""
    name, threads = sys.argv[1:]
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(int(threads))
    with torch.inference_mode():
        for line in sys.stdin:
            message = json.loads(line)
            send(generate(name, message["request"], message.get("allowed")))


if __name__ == "__main__":
    main()
