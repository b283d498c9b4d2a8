package plaintext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func read(t *testing.T, saved string) string {
	text, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
	require.NoError(t, err)
	return string(text)
}

func save(t *testing.T, e encoding.Encoding, text string) string {
	saved, err := e.NewEncoder().String(text)
	require.NoError(t, err)
	return saved
}

func FuzzUTF8AndMarkedUTF16GiveTheText(f *testing.F) {
	for _, text := range []string{"", "1", "{é\r\n\n中😀\u010a\uFFFD"} {
		require.NoError(f, Check(text), "the seed would be skipped")
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if Check(text) != nil {
			t.Skip()
		}
		if !strings.HasPrefix(text, "\uFEFF") {
			assert.Equal(t, text, read(t, text))
		}
		for _, e := range []encoding.Encoding{
			unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			assert.Equal(t, text, read(t, save(t, e, text)), e)
		}
	})
}

func TestOtherEncodingsAreRefusedWithAPlace(t *testing.T) {
	const nul = ": this is not UTF-8 text: it holds a NUL byte"
	for _, c := range []struct {
		encoding encoding.Encoding
		want     string
	}{
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "line 1, column 2" + nul},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "line 1, column 1" + nul},
		{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "line 1, column 2" + nul},
		{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "line 1, column 1" + nul},
		{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "line 1, column 1" + nul}, // its mark starts as UTF-16's does
		{utf32.UTF32(utf32.BigEndian, utf32.UseBOM), "line 1, column 1" + nul},
		{charmap.Windows1252, "line 2, column 4: this is not UTF-8 text: found the byte 0xe9"},
	} {
		assert.ErrorContains(t, Check(read(t, save(t, c.encoding, "a\ncafé"))), c.want, c.encoding)
	}
	assert.ErrorContains(t, Check(read(t, "\uFEFFé\xe9")), "column 2: this is not UTF-8", "a mark does not excuse a bad byte")
}

func TestHalfACharacterOfUTF16IsReplaced(t *testing.T) {
	assert.Equal(t, "a\uFFFDb\uFFFD", read(t, "\xff\xfea\x00\x00\xd8b\x00c"))
}
