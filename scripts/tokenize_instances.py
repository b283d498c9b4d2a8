"""Tokenise texts for internal/bench/masks.

    tokenize_instances.py TOKENIZER_JSON [--dumps]

Standard input is a JSON list of texts. Standard output gets a list of tokens
for each, in the format of internal/bench/masks/wire.go. With --dumps, each must be
JSON that is spelled as MaskBench's runner would.
"""

import json
import struct
import sys

import tokenizers


def main() -> None:
    """Write the tokens of each text."""
    tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1])
    tokenizer.encode_special_tokens = True  # their spellings are plain text here
    for text in json.load(sys.stdin.buffer):
        if "--dumps" in sys.argv and text != json.dumps(json.loads(text), ensure_ascii=False):
            sys.exit(f"not spelled as json.dumps would: {text}")
        tokens = tokenizer.encode(text, add_special_tokens=False).ids
        sys.stdout.buffer.write(struct.pack(f"<{1 + len(tokens)}q", len(tokens), *tokens))


if __name__ == "__main__":
    main()
