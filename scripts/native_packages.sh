#!/bin/bash
# Prints the packages that the tag native changes: in their files, in their tests, or in anything
# that those import. The others are the same in both builds, so one check of them is enough.
set -euo pipefail
cd "$(dirname "$0")/.."

# cgo is on in both lists, so that only the tag tells them apart.
list() { CGO_ENABLED=1 go list -e -deps -test "$@" ./...; }

files='{{.ImportPath}}: {{.GoFiles}} {{.CgoFiles}} {{.CFiles}} {{.CXXFiles}} {{.HFiles}} {{.SFiles}}'
pure=$(list -f "$files")
native=$(list -tags native -f "$files")
changed=$(grep -vxF "$pure" <<<"$native" | sed 's/[ :].*//')

# A line has one of our packages or its test program, and then all that it imports. The last
# grep fails if no package is left, because a check of no packages would pass.
list -tags native -f '{{if not (or .DepOnly .ForTest)}}{{.ImportPath}} {{join .Deps " "}}{{end}}' |
	awk -v changed="${changed//$'\n'/ }" '
		BEGIN { split(changed, paths); for (i in paths) isChanged[paths[i]] }
		{ for (i = 1; i <= NF; i++) if ($i in isChanged) { sub(/\.test$/, "", $1); print $1; next } }' |
	sort -u | grep .
