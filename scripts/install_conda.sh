#!/bin/sh
# Installs the CPU build of a package from conda-forge in a cache folder, once, and prints the folder of its programs.
#
# usage: install_conda.sh CACHE PACKAGE VERSION
set -eu

package=$2
version=$3
folder=$1/$package-$version

if [ ! -e "$folder/.done" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "setup: missing prerequisite: micromamba" >&2
		exit 1
	fi
	echo "setup: installing $package in $folder (up to 1 GB, once)" >&2
	rm -rf "$folder"
	micromamba create --yes --quiet --root-prefix "$folder.work" --prefix "$folder" \
		--override-channels --channel conda-forge "$package=$version=cpu_*" >&2
	rm -rf "$folder.work"
	touch "$folder/.done"
fi
echo "$folder/bin"
