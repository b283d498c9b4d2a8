"""Record the logits of a real model, which decode/torch is tested against. `make record` runs this for each."""

import json
import sys
from typing import Any

import torch
import transformers

# Each model and its revision, by the name of its recording.
MODELS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
    "distilgpt2": ("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa"),
}

# A whole row is about 50,000 numbers. Keep the best ones, which decide the output,
# and an even sample of the rest, which reaches every part of the output layer.
BEST = 32
STRIDE = 499


def prompts(tokenizer: Any) -> dict[str, list[int]]:
    """Return token ids by the name of their case."""
    question = [{"role": "user", "content": "How far away is the Moon?"}]
    texts = {
        "one token": "The",
        "sentence": "The capital of France is",
        "chat": tokenizer.chat_template
        and tokenizer.apply_chat_template(question, add_generation_prompt=True, tokenize=False),
        "json and unicode": '{"name": "Žofia 🌍", "orbit_km": 420.5, "tags": ["',
        "long": "".join(f"{n} squared is {n * n}. " for n in range(1, 70)) + "70 squared is",
    }
    return {name: tokenizer.encode(text) for name, text in texts.items() if text}


def record(model: Any, name: str, tokens: list[int]) -> dict[str, Any]:
    """Return one case: the scores of some tokens that could come next, the best first."""
    with torch.inference_mode():
        row = model(torch.tensor([tokens])).logits[0, -1]
    ids = row.topk(BEST).indices.tolist() + list(range(0, len(row), STRIDE)) + [len(row) - 1]
    return {"name": name, "tokens": tokens, "ids": ids, "logits": [round(row[i].item(), 5) for i in ids]}


def main() -> None:
    """Print a line that says how the logits were made, then a line for each case."""
    repository, revision = MODELS[sys.argv[1]]
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository, revision=revision)
    model = transformers.AutoModelForCausalLM.from_pretrained(repository, revision=revision, dtype=torch.float32)
    origin = {
        "model": f"{repository}@{revision}",
        "dtype": "float32",
        "transformers": transformers.__version__,
        "torch": torch.__version__,
    }
    for line in [origin, *(record(model, name, tokens) for name, tokens in prompts(tokenizer).items())]:
        print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
