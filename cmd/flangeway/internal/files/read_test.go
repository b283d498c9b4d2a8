package files

import (
	"io"
	"maps"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for name, e := range map[string]xencoding.Encoding{
		"UTF-8":           unicode.UTF8,
		"UTF-8, marked":   unicode.UTF8BOM,
		"UTF-16LE":        unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":        unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE marked": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE marked": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE marked": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE marked": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		for _, text := range []string{"", "1", "{é\r\n\n中😀\u010a\uFFFD"} {
			saved, err := e.NewEncoder().String(text)
			require.NoError(t, err)
			got, err := ReadText(iotest.OneByteReader(strings.NewReader(saved)))
			require.NoError(t, err, name)
			assert.Equal(t, text, got, name)
		}
	}
}

func TestDamageHasAPlace(t *testing.T) {
	for saved, want := range map[string]string{
		"\xff\xfea\x00\n\x00b\x00c":  "line 2, column 2: the text starts as UTF-16, but it ends inside a character",
		"\xff\xfea\x00\x00\xd8b\x00": "line 1, column 2: the text starts as UTF-16, but 0xd800 is not a character",
	} {
		_, err := ReadText(strings.NewReader(saved))
		assert.EqualError(t, err, want)
	}
	assert.ErrorContains(t, CheckText("a\né\xe9"), "line 2, column 2: this is not UTF-8 text: found the byte 0xe9")
	assert.ErrorContains(t, CheckText("ab\x00"), "column 3")
	assert.NoError(t, CheckText("\uFFFD"))
}

func TestALineIsYieldedBeforeTheNextIsRead(t *testing.T) {
	var lines []string
	var last error
	for line, err := range Lines(io.MultiReader(strings.NewReader("a\n"), iotest.ErrReader(assert.AnError))) {
		lines, last = append(lines, line), err
	}
	assert.Equal(t, []string{"a\n", ""}, lines)
	assert.ErrorIs(t, last, assert.AnError)
}

func TestLineEnds(t *testing.T) {
	assert.Equal(t, "a\nb\nc\rd\n", Unix("a\r\nb\r\r\nc\rd\n"))
	assert.Equal(t, "a\nb\n", Unix("a\rb\r"))
	assert.Equal(t, map[int]string{1: "a", 4: "b"}, maps.Collect(Records("a\r\n\r\n \t\n\uFEFFb\n")))
}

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
