package files

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCaretIsUnderThePlace(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	for before, want := range map[string]struct {
		line   string
		indent int
	}{
		"":            {"X", 0},
		"one\r\nab":   {"abX", 2},
		"\ta\t":       {"    a    X", 9},
		"中文😀":         {"中文😀X", 6},
		"e\u0301":     {"e\u0301X", 1},
		"\x1b[0m\xff": {`\x1b[0m\xffX`, 11},
		long:          {"…" + long[:reach] + "X", reach + 1},
	} {
		text := before + "X\r\nnext"
		assert.Equal(t, "\t"+want.line+"\n\t"+strings.Repeat(" ", want.indent)+"^", Excerpt(text, PositionOf(text, len(before))))
	}
	assert.Equal(t, "\t"+long[:reach]+"…\n\t^", Excerpt(long, Position{1, 1}))
	assert.Equal(t, "\tab\n\t  ^", Excerpt("ab", Position{1, 3}))
}

func FuzzAnyPlaceHasAnExcerpt(f *testing.F) {
	f.Add("a\tb\r\n中e\u0301\xff", uint(7))
	f.Add("\xff\xfea\x00\x00\xd8", uint(1))
	f.Fuzz(func(t *testing.T, file string, offset uint) {
		read, err := Read("f", strings.NewReader(file))
		require.NoError(t, err)
		text := read.Text
		excerpt := Excerpt(text, PositionOf(text, int(offset%uint(len(text)+1))))
		require.True(t, utf8.ValidString(excerpt) && strings.HasSuffix(excerpt, "^"), "%q", excerpt)
		require.Equal(t, 1, strings.Count(excerpt, "\n"), "%q", excerpt)
	})
}
