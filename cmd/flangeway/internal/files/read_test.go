package files

import (
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFaultsLineIsCountedWhateverTheLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		_, err := File{"f", "a" + end + "é\xe9"}.Checked()
		assert.ErrorContains(t, err, "f:2:2: this is not UTF-8 text: found the byte 0xe9")
	}
}

func TestALineIsYieldedBeforeTheNextIsRead(t *testing.T) {
	for _, saved := range []string{"ab\n", "\uFEFFab\n", "\xff\xfea\x00b\x00\n\x00"} {
		rest := strings.NewReader("more")
		var first string
		for line, err := range Lines(io.MultiReader(strings.NewReader(saved), rest)) {
			require.NoError(t, err)
			first = line
			break
		}
		assert.Equal(t, "ab\n", first)
		assert.Equal(t, len("more"), rest.Len())
	}
}

func TestABrokenStreamIsNoFile(t *testing.T) {
	_, err := Read("f", io.MultiReader(strings.NewReader("ab\n"), iotest.ErrReader(assert.AnError)))
	assert.EqualError(t, err, "f: "+assert.AnError.Error())
}

func TestLineEnds(t *testing.T) {
	assert.Equal(t, "a\nb\nc\rd\n", UnixNewlines("a\r\nb\r\r\nc\rd\n"))
	assert.Equal(t, "a\nb\n", UnixNewlines("a\rb\r"))
}

func TestRecordsAreCheckedOneByOne(t *testing.T) {
	faults := maps.Collect(File{"f", "a\r\n\r\n \t\nb\x00\n\uFEFFc\n"}.Records())
	require.ElementsMatch(t, []Record{{1, "a"}, {4, "b\x00"}, {5, "c"}}, slices.Collect(maps.Keys(faults)))
	assert.NoError(t, faults[Record{1, "a"}])
	assert.ErrorContains(t, faults[Record{4, "b\x00"}], "f:4:2: this is not UTF-8 text: it holds a NUL")
	assert.NoError(t, faults[Record{5, "c"}])
}
