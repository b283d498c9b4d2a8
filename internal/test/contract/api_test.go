package contract

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	record     = flag.Bool("record", false, "write additions to api.txt")
	allowBreak = flag.Bool("break", false, "with -record, also write what has changed or gone")
)

const (
	recordFile = root + "/api.txt"
	apiHeading = "# The exported API, written by `make api`. Changing or removing a line breaks users.\n"

	// These end the line of a feature that only one build has.
	onlyNative, onlyPure = " // native", " // !native"
)

func TestAPIIsAsRecorded(t *testing.T) {
	data, err := os.ReadFile(recordFile)
	require.NoError(t, err)
	recorded := strings.FieldsFunc(strings.TrimPrefix(string(data), apiHeading), func(r rune) bool { return r == '\n' })

	current := exported(t, "")
	if native {
		current = merge(current, exported(t, "native"))
	} else {
		require.False(t, *record, "recording needs -tags native")
		recorded = withoutNative(recorded)
	}

	if broken := without(recorded, current); len(broken) > 0 && !*allowBreak {
		t.Fatalf("These have changed or gone, which breaks users. If that is meant, run `make api BREAK=1`.\n%s", strings.Join(broken, "\n"))
	}
	if *record {
		require.NoError(t, os.WriteFile(recordFile, []byte(apiHeading+strings.Join(current, "\n")+"\n"), 0o666))
		return
	}
	assert.Empty(t, without(current, recorded), "What is exported stays for good. To record these, run `make api`.")
}

func exported(t *testing.T, tags string) (lines []string) {
	build, err := loadBuild(root, tags)
	require.NoError(t, err)
	require.NotEmpty(t, build.Public)
	for _, path := range build.Public {
		pkg, err := build.Import(path)
		require.NoError(t, err)
		lines = append(append(lines, pkg.Name()+": package "+path), features(pkg)...)
	}
	return lines
}

// merge lists the features of both builds.
func merge(pure, native []string) (lines []string) {
	for _, line := range pure {
		if !slices.Contains(native, line) {
			line += onlyPure
		}
		lines = append(lines, line)
	}
	for _, line := range without(native, pure) {
		lines = append(lines, line+onlyNative)
	}
	return lines
}

// withoutNative undoes merge for the pure build.
func withoutNative(merged []string) (pure []string) {
	for _, line := range merged {
		if !strings.HasSuffix(line, onlyNative) {
			pure = append(pure, strings.TrimSuffix(line, onlyPure))
		}
	}
	return pure
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
