"""Record the logits of a tiny model of each family, which decode/torch is tested against. `make record` runs this.

No weights are stored: decode/torch/family_test.go computes the same ones from their names.
"""

import json
import math
import pathlib
import tempfile
import zlib
from typing import Any

import torch
import transformers

VOCABULARY = 53
TOKENS = [(n * n // 3 + 7 * n) % VOCABULARY for n in range(150)]

# Shorter than every window, on both sides of each, and longer than one forward pass.
LENGTHS = [1, 5, 6, 21, 150]

SIZES = {
    "vocab_size": VOCABULARY,
    "num_hidden_layers": 2,
    "hidden_size": 36,
    "intermediate_size": 70,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
}
GPT2 = {"model_type": "gpt2", "vocab_size": VOCABULARY, "n_positions": 160, "n_layer": 2, "n_embd": 35, "n_head": 5}

# With a head of 22 and this context, some pairs are slowed, some blended and some left alone.
LLAMA3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 100}

# What each config.json holds. A field that is left out tests its default.
CONFIGS: dict[str, dict[str, Any]] = {
    "llama 3, old spelling": {
        **SIZES,
        "model_type": "llama",
        "head_dim": 22,
        "rope_theta": 500.0,
        "rope_scaling": {"rope_type": "llama3", **LLAMA3},
        "tie_word_embeddings": True,
    },
    "llama 3, new spelling": {
        **SIZES,
        "model_type": "llama",
        "head_dim": 22,
        "rope_parameters": {"rope_type": "llama3", "rope_theta": 700.0, **LLAMA3},
    },
    "llama with biases": {**SIZES, "model_type": "llama", "attention_bias": True, "mlp_bias": True},
    "mistral with a window": {**SIZES, "model_type": "mistral", "sliding_window": 5, "head_dim": 10},
    "mistral without a window": {**SIZES, "model_type": "mistral", "sliding_window": None, "rope_theta": 1e6},
    "qwen2 with an unused window": {
        **SIZES,
        "model_type": "qwen2",
        "sliding_window": 5,
        "use_sliding_window": False,
        "max_window_layers": 0,
        "tie_word_embeddings": True,
    },
    "qwen2 with a window in the last layer": {
        **SIZES,
        "model_type": "qwen2",
        "sliding_window": 20,
        "use_sliding_window": True,
        "max_window_layers": 1,
    },
    "qwen3": {**SIZES, "model_type": "qwen3", "tie_word_embeddings": True},
    "qwen3 with biases and a window in the first layer": {
        **SIZES,
        "model_type": "qwen3",
        "head_dim": 14,
        "rms_norm_eps": 0.01,
        "attention_bias": True,
        "sliding_window": 5,
        "use_sliding_window": True,
        "layer_types": ["sliding_attention", "full_attention"],
    },
    "gpt2": GPT2,
    "gpt2 scaled by layer": {
        **GPT2,
        "n_inner": 50,
        "activation_function": "gelu",
        "scale_attn_by_inverse_layer_idx": True,
        "reorder_and_upcast_attn": True,
        "tie_word_embeddings": False,
    },
    "gpt2 unscaled": {**GPT2, "activation_function": "relu", "scale_attn_weights": False, "layer_norm_epsilon": 0.01},
}


def weight(name: str, shape: list[int]) -> Any:
    """Return a weight whose values have at most eight bits, so that every dtype holds them exactly."""
    scales = len(shape) == 1 and name.endswith(".weight")
    state, values = zlib.crc32(name.encode()), []
    for _ in range(math.prod(shape)):
        state = (state * 1664525 + 1013904223) % 2**32
        step = (state >> 25) - 64
        values.append(1 + step / 128 if scales else step / 256)
    return torch.tensor(values).reshape(shape)


def record(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """Return one case: a config, the shapes of its weights, and the logits after some prefixes of the tokens."""
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "config.json").write_text(json.dumps(config))
        parsed = transformers.AutoConfig.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_config(parsed, dtype=torch.float32, attn_implementation="eager")
    shapes = {key: list(parameter.shape) for key, parameter in model.named_parameters()}
    with torch.no_grad():
        for key, parameter in model.named_parameters():
            parameter.copy_(weight(key, shapes[key]))
        rows = model.eval()(torch.tensor([TOKENS])).logits[0]
    logits = [[round(logit, 6) for logit in rows[length - 1].tolist()] for length in LENGTHS]
    return {"name": name, "config": config, "shapes": shapes, "logits": logits}


def main() -> None:
    """Print a line with what all cases share, then a line for each."""
    origin = {
        "transformers": transformers.__version__,
        "torch": torch.__version__,
        "tokens": TOKENS,
        "lengths": LENGTHS,
    }
    for line in [origin, *(record(name, config) for name, config in CONFIGS.items())]:
        print(json.dumps(line, separators=(",", ":")))


if __name__ == "__main__":
    main()
