#!/bin/sh
# Installs SGLang or vLLM for a machine without a GPU in a cache folder, once, and prints the path of its interpreter.
# What pip installs has no compiled kernels for a CPU, so it adds the stand-ins of cpu/NAME.
#
# usage: install_on_cpu.sh CACHE NAME
set -eu

scripts=$(dirname "$0") name=$2
pins=$scripts/requirements/$name.txt
folder=$1/$name-$(cksum <"$pins" | cut -d ' ' -f 1)
python=$folder/bin/python

if [ ! -e "$folder/.done" ]; then
	echo "setup: installing $name in $folder (about 6 GB, once)" >&2
	rm -rf "$folder"
	python3 -m venv --without-pip "$folder"
	python3 -m pip --python "$python" install --quiet --no-compile --no-deps --requirement "$pins" >&2
	touch "$folder/.done"
fi
cp -R "$scripts/cpu/$name/." "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
echo "$python"
