#!/bin/bash
# Follows the README as a new user would, in modules outside the checkout: once
# through a git URL, once through a module zip, and once through that zip unpacked.
# The program and the commands come out of the README of the last commit.
#
# git's configuration is private, and git may reach only files. The native
# libraries, the model, and Go's module and build caches are the machine's: gotch
# would take minutes to compile from another folder. So that each way really
# fetches Flangeway, this commit is removed from the module cache after it.
set -euo pipefail
shopt -s inherit_errexit

module=github.com/flangeway/flangeway
checkout=$(cd "$(dirname "$0")/.." && pwd)
commit=$(git -C "$checkout" rev-parse HEAD)
modcache=$(go env GOMODCACHE)
downloads=$modcache/cache/download/$module/@v
work=$(mktemp -d)

export GIT_CONFIG_GLOBAL=$work/gitconfig GIT_ALLOW_PROTOCOL=file GOWORK=off
export URL=file://$work/flangeway.git PROXY=$work/proxy FOLDER=$work/unpacked
unset CGO_CXXFLAGS CGO_LDFLAGS # A new user's shell has not been set up.

fail() {
	echo "adoption: $*" >&2
	exit 1
}

# forget removes this commit, and Go's clone of the repository, from the module cache.
forget() {
	local folder clone
	for folder in "$modcache/$module"@*-"${commit:0:12}"; do
		if [ -d "$folder" ]; then
			chmod -R u+w "$folder" && rm -r "$folder"
		fi
	done
	rm -f "$downloads"/*-"${commit:0:12}".* "$downloads/list" # Go writes the list again.
	for clone in "$modcache"/cache/vcs/*.info; do
		if grep -qsx "git[0-9]*:https://$module" "$clone"; then
			rm -rf "${clone%.info}" "${clone%.info}.lock" "$clone"
		fi
	done
}
trap 'forget; rm -rf "$work"' EXIT

# block LANGUAGE TEXT prints the README's first code block in that language that holds the text.
block() {
	git -C "$work/flangeway.git" show main:README.md | awk -v fence='```'"$1" -v text="$2" '
		$0 == fence { inside = 1; code = ""; next }
		inside && $0 == "```" { inside = 0; if (!found && index(code, text)) { found = 1; printf "%s", code } }
		inside { code = code $0 "\n" }
		END { exit !found }' || fail "the README has no $1 block with $2"
}

# way VARIABLE prints the README's commands that begin a module and find Flangeway through that variable.
way() {
	block sh 'go mod init'
	block sh "\$$1" | awk -v RS= -v name="\$$1" 'index($0, name)'
}

# follow VARIABLE runs the README's program in a new module.
follow() {
	local dir=$work/module-$1 commands output
	echo "adoption: the README's program, through \$$1"
	mkdir "$dir"
	block go '' >"$dir/main.go"
	commands=$(way "$1" && block sh 'go run -tags native')
	output=$(cd "$dir" && sh -euc "$commands")
	echo "$output"
	# Another CPU may round its way to other words, but never out of the type.
	[[ $output =~ ^\{Product:.*[Kk]ettle.*\ Price:[0-9.]+\ Sentiment:(positive|negative)\}.the\ product\ is\ at\ \{Start: ]] || fail "that is not a Review of the kettle"
}

# publish lays out the zip that Go has made of the repository, as a proxy and unpacked.
publish() {
	local version
	version=$(basename "$downloads"/*-"${commit:0:12}".zip .zip)
	mkdir -p "$PROXY/$module/@v"
	cp "$downloads/$version".{info,mod,zip} "$PROXY/$module/@v"
	echo "$version" >"$PROXY/$module/@v/list"
	cp -R "$modcache/$module@$version" "$FOLDER"
	chmod -R u+w "$FOLDER"
}

# masks_only builds a program that uses only grammar and constraint, without cgo or the set-up.
masks_only() (
	export CGO_ENABLED=0
	mkdir "$work/masks" && cd "$work/masks"
	cp "$FOLDER/examples/bareloop/main.go" .
	commands=$(way PROXY)
	eval "$commands"
	go mod tidy
	modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}' . | sort -u)
	[ "$modules" = "$module" ] || fail "masks alone need these modules: $modules"
	go run .
	# These programs never run. Each platform compiles the standard library anew, which takes
	# half as long without optimisation and a debugger's tables.
	for platform in darwin/arm64 windows/amd64 js/wasm wasip1/wasm; do
		echo "adoption: masks alone, for $platform"
		GOOS=${platform%/*} GOARCH=${platform#*/} go build -gcflags='all=-N -l -dwarf=false' -ldflags=-w -o "$work/program" .
	done
)

git init --quiet --bare --initial-branch main "$work/flangeway.git"
git -C "$work/flangeway.git" fetch --quiet --no-tags --update-shallow "$checkout" "$commit:refs/heads/main"

forget
follow URL
publish
forget
rm "$GIT_CONFIG_GLOBAL"
follow PROXY
masks_only
forget
follow FOLDER
echo "adoption: ok"
