#!/bin/sh
# Installs llama.cpp from conda-forge in a cache folder, once, and prints the path of its server.
#
# usage: install_llama.sh CACHE
set -eu

version=9222
folder=$1/llama.cpp-$version

if [ ! -e "$folder/.done" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "setup: missing prerequisite: micromamba" >&2
		exit 1
	fi
	echo "setup: installing llama.cpp in $folder (about 1 GB, once)" >&2
	rm -rf "$folder"
	micromamba create --yes --quiet --root-prefix "$folder.work" --prefix "$folder" \
		--override-channels --channel conda-forge "llama.cpp=$version=cpu_*" >&2
	rm -rf "$folder.work"
	touch "$folder/.done"
fi
echo "$folder/bin/llama-server"
