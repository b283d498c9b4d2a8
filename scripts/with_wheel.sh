#!/bin/sh
# Installs the wheel of dist/ outside the checkout, and runs a command whose Python finds it there.
#
# usage: with_wheel.sh COMMAND...
set -eu

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-index --target "$site" "$(dirname "$0")"/../dist/*.whl
PYTHONPATH=$site "$@"
