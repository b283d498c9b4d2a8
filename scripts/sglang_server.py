"""Run SGLang on a SmolLM2 for the length of a block. The interpreter is that of install_sglang.sh."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import snapshot_download


def model_folder(size: str) -> str:
    name = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    return str(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"], ignore_patterns=["*/*"]))


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def is_up(url: str) -> bool:
    try:
        with urllib.request.urlopen(url + "/health"):
            return True
    except OSError:
        return False


@contextlib.contextmanager
def serve(size: str, *flags: str) -> Iterator[str]:
    """Yield the server's URL."""
    port = free_port()
    command = [str(Path(__file__).with_name("serve_sglang.sh")), sys.executable, model_folder(size), port, free_port()]
    with tempfile.NamedTemporaryFile("w+") as log:
        # The model runs in a process of its own, which has to end too.
        server = subprocess.Popen([*command, *flags], stdout=log, stderr=log, start_new_session=True)
        try:
            while not is_up(url := f"http://127.0.0.1:{port}") and server.poll() is None:
                time.sleep(0.5)
            if server.poll() is None:
                yield url
            if server.poll() is not None:
                raise RuntimeError(f"SGLang has exited:\n{Path(log.name).read_text()[-6000:]}")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
