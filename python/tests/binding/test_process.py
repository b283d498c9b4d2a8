"""What the package does to its process: loading, forks, threads and memory."""

import gc
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from pathlib import Path

import pytest

import flangeway
from flangeway import Constraint

PRELUDE = """
import os, sys, flangeway

def use():
    return flangeway.Constraint(flangeway.Vocabulary([b"a"]), regex="a+").start()

def in_child(work):
    if (child := os.fork()) == 0:
        work()
        sys.exit()  # unlike os._exit, it frees the handles
    assert os.waitpid(child, 0)[1] == 0
"""


def run(script):
    """Run a script in a new interpreter that finds no Go, and return what it prints."""
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + script]
    done = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_installed_wheel_is_what_runs():
    assert not Path(flangeway.__file__).is_relative_to(Path(__file__).parents[3])
    assert resources.files("flangeway").joinpath("py.typed").is_file()
    assert not metadata.requires("flangeway")
    [plugin] = metadata.entry_points(group="sglang.srt.plugins", name="flangeway")
    assert callable(plugin.load())


def test_the_manuals_example():
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    script, output = re.search("(?s)```python\n(.*?)```\n\n```text\n(.*?)```", page).groups()
    assert run(script) == output


def test_a_fork_before_the_first_use_does_no_harm():
    assert run("in_child(lambda: print(use().accept(0))); print(use().accept(0))") == "True\nTrue\n"


def test_a_use_after_a_fork_is_an_error():
    script = """
import array
matcher, row = use(), memoryview(array.array("i", [0]))
masks = row.cast("B").cast("i", (1, 1))

def attempts():
    for call in use, matcher.clone, lambda: matcher.fill(row), lambda: flangeway.fill_batch([matcher], masks):
        try:
            call()
        except flangeway.ForkError as error:
            print("spawn" in str(error))

in_child(attempts)
print(matcher.accept(0))
"""
    assert run(script) == "True\n" * 5


def test_a_process_ends_while_a_thread_is_in_the_library():
    script = """
import threading
started = threading.Event()

def forever():
    while use().accept(0):
        started.set()

threading.Thread(target=forever, daemon=True).start()
print(started.wait())
"""
    assert run(script) == "True\n"


def test_a_call_releases_the_gil(b):
    schema = '{"enum": [' + ",".join(map(str, range(50_000))) + "]}"
    compiling, seen = [], []
    go = threading.Event()
    watcher = threading.Thread(target=lambda: go.wait() and seen.append(bool(compiling)))
    watcher.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so the watcher runs only if this thread lets go
    try:
        compiling.append(True)
        go.set()
        for _ in range(100):
            if not seen:
                Constraint(b.vocabulary, json_schema=schema)
        compiling.clear()
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert seen == [True]


def test_threads_share_a_constraint_and_even_a_matcher(b):
    constraint = Constraint(b.vocabulary, regex="a{2000}")
    shared = constraint.start()

    def work(_):
        own = constraint.start()
        for _ in range(500):
            assert b.allowed(own) == [ord("a")] and own.accept(ord("a"))
            assert b.allowed(shared) == [ord("a")] and shared.accept(ord("a"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert shared.is_complete()


def test_a_matcher_outlives_its_constraint_and_vocabulary(b):
    matcher = Constraint(flangeway.Vocabulary([b"a", b"b"]), regex="ab").start()
    gc.collect()
    assert matcher.accept(0) and b.allowed(matcher) == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in KiB only there")
def test_what_is_dropped_is_freed():
    # Kept, the schemas alone would take 400 MB, and so would the matchers' texts.
    script = """
import resource
vocabulary = flangeway.Vocabulary([b'"', b"a" * 200_000])
for i in range(2000):
    matcher = flangeway.Constraint(vocabulary, json_schema={"title": f"{i:200000}"}).start()
    if i == 0:
        assert matcher.accept(0) and matcher.accept(1)
        long = matcher
    long.clone()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""
    assert int(run(script)) < 250
