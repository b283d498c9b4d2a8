#!/bin/sh
# Installs SGLang for a machine without a GPU in a cache folder, once, and prints the path of its interpreter.
#
# usage: install_sglang.sh CACHE
set -eu

pins=$(dirname "$0")/requirements/sglang.txt
folder=$1/sglang-$(cksum <"$pins" | cut -d ' ' -f 1)
python=$folder/bin/python

if [ ! -e "$folder/.done" ]; then
	echo "setup: installing SGLang in $folder (about 6 GB, once)" >&2
	rm -rf "$folder"
	python3 -m venv --without-pip "$folder"
	python3 -m pip --python "$python" install --quiet --no-compile --no-deps --requirement "$pins" >&2

	# SGLang imports its compiled kernels even where it calls none of them.
	kernels=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/sgl_kernel
	mkdir "$kernels"
	cat >"$kernels/__init__.py" <<'END'
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)

    def absent(*args, **kwargs):
        raise NotImplementedError(f"sgl_kernel.{name} is not installed")

    return absent
END
	touch "$folder/.done"
fi
echo "$python"
