"""Run SGLang on a SmolLM2 for the length of a block. The interpreter is that of install_on_cpu.sh."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

from huggingface_hub import snapshot_download

from local_server import free_port, running


def model_folder(size: str) -> str:
    name = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    return str(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"], ignore_patterns=["*/*"]))


def serve(size: str, *flags: str) -> AbstractContextManager[str]:
    """The block gets the server's URL."""
    port = free_port()
    command = [str(Path(__file__).with_name("serve_sglang.sh")), sys.executable, model_folder(size), port, free_port()]
    return running([*command, *flags], port)
