"""Run a server on loopback for the length of a block."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path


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
def running(command: list[str], port: str) -> Iterator[str]:
    """Yield the server's URL. It is an error if the server exits by itself."""
    with tempfile.NamedTemporaryFile("w+") as log:
        # The model runs in a process of its own, which has to end too.
        server = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        try:
            while not is_up(url := f"http://127.0.0.1:{port}") and server.poll() is None:
                time.sleep(0.5)
            if server.poll() is None:
                yield url
            if server.poll() is not None:
                raise RuntimeError(f"the server has exited:\n{Path(log.name).read_text()[-6000:]}")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
