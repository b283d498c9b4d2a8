"""Writes a SmolLM2 checkpoint as a GGUF file for llama.cpp.

usage: write_gguf.py FOLDER FILE F16|Q8_0
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf  # type: ignore[import-not-found]
import numpy as np


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_tensors(path: Path) -> Iterator[tuple[str, Any]]:
    """Yields a safetensors file's tensors as float32. NumPy has no bfloat16, which is a float32's upper half."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{path}: {name} is {entry['dtype']}, expected BF16")
        begin, end = entry["data_offsets"]
        halves = data[start + begin : start + end].view("<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def interleave(weight: Any, heads: int) -> Any:
    """Reorders a projection's rows: transformers rotates a head's two halves, and llama.cpp neighbouring rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_config(writer: Any, config: Any) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: Any, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(folder / "tokenizer_config.json")["chat_template"])


def add_weights(writer: Any, folder: Path, config: Any, matrices: str) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in read_tensors(folder / "model.safetensors"):
        if "q_proj" in name:
            weight = interleave(weight, config["num_attention_heads"])
        elif "k_proj" in name:
            weight = interleave(weight, config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType[matrices if weight.ndim == 2 else "F32"]
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weight, kind), raw_dtype=kind)


def main(folder: Path, target: Path, matrices: str) -> None:
    config = read_json(folder / "config.json")
    partial = target.with_suffix(".partial")  # so that an interrupted run leaves no model behind
    writer = gguf.GGUFWriter(partial, "llama")
    add_config(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config, matrices)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(target)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
