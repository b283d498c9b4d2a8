#!/bin/bash
# Runs go test with a -run pattern, and fails if in some package the pattern matches nothing, or if
# a test that it matches is skipped. go test itself would pass.
#
# usage: test_named.sh PATTERN [ARGUMENT OF GO TEST]...
set -euo pipefail

pattern=$1
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

go test -vet=off -v -run "$pattern" "$@" | tee "$log"
if grep -E 'no tests to run|no test files|^--- SKIP' "$log" >&2; then
	echo "test_named: the tests that match $pattern did not all run" >&2
	exit 1
fi
