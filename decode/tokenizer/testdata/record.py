"""Writes the tiny tokenizers beside this file, and records transformers' ids.

Run from the module's root, with transformers and jinja2 installed:

    python decode/tokenizer/testdata/record.py
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import transformers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

HERE = Path(__file__).parent
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"

Json = dict[str, Any]

TEXTS = [
    "",
    "the moon",
    " the moon ",
    "\n\nin the  end\r\n\t",
    "naïve 月 🌙 e\u0301 \ufffd \U000f0000\U000f0001",
    'if a < b and c > d: x[0] = "<b>" | 1234567',
    "end",
    ">",
    "<think>the moon</think>\n\nin the sun",
]

CONVERSATIONS = [[("user", text)] for text in TEXTS] + [
    [("system", "be brief"), ("user", "the moon?")],
    [("user", "hi"), ("assistant", TEXTS[-1]), ("user", "\nthen?")],
    [("user", "sum"), ("tool", " 42 "), ("critic", "no")],
]

# Roles select control tokens, as in Phi-3, and reasoning is cut from old turns.
METASPACE_TEMPLATE = """\
{% for m in messages %}
  {% set text = m.content %}
  {% if m.role == 'assistant' and '</think>' in text %}
    {% set text = text.split('</think>')[-1].lstrip() %}
  {% endif %}
{{ '<|' + m.role + '|>' }}
{{ text }}<|end|>
{% endfor %}
<|assistant|>
"""

# Turns follow each other with nothing between, and text is edited.
PREPEND_TEMPLATE = """\
{{ bos_token }}{% for m in messages %}{{ m.content | trim | replace('/skip', '') }}\
{% if m.role == 'assistant' %}{{ eos_token }}{% endif %}{% endfor %} [GO] so"""


def sentencepiece(strip: bool, stages: Json) -> Json:
    """Returns a tokenizer.json with byte fallback and a few merges."""
    merges = ["▁ t", "h e", "▁t he", "i n", "▁ in", "o n", "▁ m", "▁ s", "▁ ▁"]
    pieces = ["<unk>", "<s>", "</s>"] + [f"<0x{b:02X}>" for b in range(256)]
    pieces += [*"▁abcdefghijklmnopqrstuvwxyz月"] + [m.replace(" ", "") for m in merges]
    ordinary = ["<think>", "</think>"]
    controls = ["<|user|>", "<|assistant|>", "<|end|>", "[GO]"]
    added = [*enumerate(pieces[:3]), *enumerate(controls + ordinary, len(pieces))]
    single = [
        {"SpecialToken": {"id": "<s>", "type_id": 0}},
        {"Sequence": {"id": "A", "type_id": 0}},
    ]
    return {
        "version": "1.0",
        "added_tokens": [
            {
                "id": number,
                "content": content,
                "special": content not in ordinary,
                "normalized": False,
                "single_word": False,
                "lstrip": strip and content == "<|end|>",
                "rstrip": strip and content == "<|user|>",
            }
            for number, content in added
        ],
        **stages,
        "post_processor": {
            "type": "TemplateProcessing",
            "single": single,
            "pair": [*single, {"Sequence": {"id": "B", "type_id": 1}}],
            "special_tokens": {"<s>": {"id": "<s>", "ids": [1], "tokens": ["<s>"]}},
        },
        "decoder": {
            "type": "Sequence",
            "decoders": [
                {"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
                {"type": "ByteFallback"},
            ],
        },
        "model": {
            "type": "BPE",
            "unk_token": "<unk>",
            "byte_fallback": True,
            "vocab": {piece: number for number, piece in enumerate(pieces)},
            "merges": merges,
        },
    }


def write_json(path: Path, value: Json) -> None:
    """Writes an object with one line for each key."""
    lines = [f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in value.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def tiny(name: str, definition: Json, template: str) -> Any:
    folder = HERE / name
    folder.mkdir(exist_ok=True)
    write_json(folder / "tokenizer.json", definition)
    config = {"bos_token": "<s>", "eos_token": "</s>", "chat_template": template}
    write_json(folder / "tokenizer_config.json", config)
    return from_file(folder / "tokenizer.json", config)


def from_file(path: Path, config: Json) -> Any:
    load: Any = PreTrainedTokenizerFast
    return load(tokenizer_file=str(path), **config)


def llama3() -> Any:
    command = ["go", "list", "-m", "-f", "{{.Dir}}", "github.com/daulet/tokenizers"]
    module = Path(subprocess.check_output(command, text=True).strip())
    config = {
        "bos_token": "<|begin_of_text|>",
        "eos_token": "<|eot_id|>",
        "chat_template": (HERE / "llama3.jinja").read_text(encoding="utf-8"),
    }
    return from_file(module / "test/data/Meta-Llama-3-8B-Instruct.json", config)


def cases(name: str, tokenizer: Any) -> list[Json]:
    found: list[Json] = []
    for text in [*TEXTS, f"a {tokenizer.eos_token} b"]:
        ids = tokenizer(text, split_special_tokens=True)["input_ids"]
        found.append({"model": name, "text": text, "ids": ids})
    for turns in CONVERSATIONS:
        messages = [{"role": role, "content": text} for role, text in turns]
        ids = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
        found.append({"model": name, "messages": messages, "ids": ids})
    return found


def listed(content: str, **flags: bool) -> Json:
    return {"content": content, "special": True, "normalized": False, **flags}


LLAMA = {"tokenizer_class": "LlamaTokenizer"}

# What tokenizer_config.json may say beside the tokenizer.json of "prepend", by model_type.
AMENDMENTS: list[tuple[str, Json]] = [
    ("llama", {**LLAMA, "legacy": False}),
    ("llama", {**LLAMA, "legacy": True}),
    ("llama", {"tokenizer_class": "LlamaTokenizerFast"}),
    ("llama", {**LLAMA, "legacy": True, "add_prefix_space": False}),
    ("llama", {"tokenizer_class": "PreTrainedTokenizerFast", "legacy": False}),
    ("llama", {"legacy": False}),
    ("mistral", {**LLAMA, "legacy": False}),
    ("qwen3", {**LLAMA, "legacy": False}),
    ("llama", {"added_tokens_decoder": {"303": listed("<|b|>"), "302": listed("<|a|>")}}),
    ("llama", {"added_tokens_decoder": {"900": listed("<|a|>", rstrip=True)}}),
    ("llama", {"added_tokens_decoder": {"302": listed("<|a|>", special=False)}}),
    ("llama", {"added_tokens_decoder": {"300": listed("<think>"), "288": listed("he")}}),
    ("llama", {"added_tokens_decoder": {"299": listed("[GO]", lstrip=True, rstrip=True)}}),
    ("llama", {"additional_special_tokens": ["<|b|>", "<|a|>"]}),
    ("llama", {"extra_special_tokens": ["<|a|>"], "pad_token": "he"}),
]

AMENDED_TEMPLATE = "<s>{{ messages[0].content }}</s>in <|a|> on<|b|><think> he [GO] so"


def amended(model_type: str, amendment: Json) -> Json:
    """Returns the files to put beside tokenizer.json, and the ids of some messages."""
    config = {"chat_template": AMENDED_TEMPLATE, **amendment}
    files = {"config.json": {"model_type": model_type}, "tokenizer_config.json": config}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE / "prepend/tokenizer.json", folder)
        for name, content in files.items():
            write_json(Path(folder, name), content)
        tokenizer: Any = AutoTokenizer.from_pretrained(folder)
    ids = {
        text: tokenizer.apply_chat_template([{"role": "user", "content": text}], return_dict=False)
        for text in ["moon", " moon"]
    }
    return {"files": files, "ids": ids}


def record_amendments() -> None:
    lines = [json.dumps(amended(*case)) + "\n" for case in AMENDMENTS]
    (HERE / "amended.jsonl").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    # SentencePiece's two ways: a space before the first run only, or before each.
    metaspace = {
        "pre_tokenizer": {
            "type": "Metaspace",
            "replacement": "▁",
            "prepend_scheme": "first",
            "split": False,
        }
    }
    prepend = {
        "normalizer": {
            "type": "Sequence",
            "normalizers": [
                {"type": "Prepend", "prepend": "▁"},
                {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
            ],
        }
    }
    tokenizers = {
        # In transformers 5, AutoTokenizer swaps the file's pre-tokenizer for GPT-2's.
        "smollm2": PreTrainedTokenizerFast.from_pretrained(SMOL),
        "llama3": llama3(),
        "metaspace": tiny("metaspace", sentencepiece(True, metaspace), METASPACE_TEMPLATE),
        "prepend": tiny("prepend", sentencepiece(False, prepend), PREPEND_TEMPLATE),
    }
    with (HERE / "ids.jsonl").open("w", encoding="utf-8") as out:
        for name, tokenizer in tokenizers.items():
            for case in cases(name, tokenizer):
                out.write(json.dumps(case) + "\n")
    record_amendments()
    print("recorded with transformers", transformers.__version__)


if __name__ == "__main__":
    main()
