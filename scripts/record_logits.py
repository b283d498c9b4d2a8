"""Record the logits that decode/torch is tested against. `make record` runs this."""

import json
from typing import Any

import torch
import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"

# A whole row is 49,152 numbers. Keep the best ones, which decide the output,
# and an even sample of the rest, which reaches every part of the output layer.
BEST = 32
STRIDE = 499


def prompts(tokenizer: Any) -> dict[str, list[int]]:
    """Return token ids by the name of their case."""
    question = [{"role": "user", "content": "How far away is the Moon?"}]
    texts = {
        "one token": "The",
        "sentence": "The capital of France is",
        "chat": tokenizer.apply_chat_template(question, add_generation_prompt=True, tokenize=False),
        "json and unicode": '{"name": "Žofia 🌍", "orbit_km": 420.5, "tags": ["',
        "long": "".join(f"{n} squared is {n * n}. " for n in range(1, 70)) + "70 squared is",
    }
    return {name: tokenizer.encode(text) for name, text in texts.items()}


def record(model: Any, name: str, tokens: list[int]) -> dict[str, Any]:
    """Return one case: the scores of some tokens that could come next, the best first."""
    with torch.inference_mode():
        row = model(torch.tensor([tokens])).logits[0, -1]
    ids = row.topk(BEST).indices.tolist() + list(range(0, len(row), STRIDE)) + [len(row) - 1]
    return {"name": name, "tokens": tokens, "ids": ids, "logits": [round(row[i].item(), 5) for i in ids]}


def main() -> None:
    """Print a line that says how the logits were made, then a line for each case."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, revision=REVISION, dtype=torch.float32)
    origin = {
        "model": f"{MODEL}@{REVISION}",
        "dtype": "float32",
        "transformers": transformers.__version__,
        "torch": torch.__version__,
    }
    for line in [origin, *(record(model, name, tokens) for name, tokens in prompts(tokenizer).items())]:
        print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
