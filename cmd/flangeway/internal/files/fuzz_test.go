package files

import (
	"encoding/binary"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzEveryEncodingGivesTheText(f *testing.F) {
	f.Add("{\"a\": \"é🦩\"}\r\n\n中\r")
	f.Fuzz(func(t *testing.T, text string) {
		if CheckText(text) != nil {
			t.Skip()
		}
		marked := []rune("\uFEFF" + text)
		files := []string{string(marked)}
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			for _, units := range []any{utf16.Encode(marked), marked} {
				data, err := binary.Append(nil, order, units)
				require.NoError(t, err)
				files = append(files, string(data))
			}
		}
		for _, file := range files {
			got, err := ReadText(iotest.OneByteReader(strings.NewReader(file)))
			require.NoError(t, err)
			require.Equal(t, strings.TrimLeft(text, "\uFEFF"), strings.TrimLeft(got, "\uFEFF"), "%q", file)
		}
	})
}

func FuzzAnyPlaceHasAnExcerpt(f *testing.F) {
	f.Add("a\tb\r\n中e\u0301\xff", uint(7))
	f.Add("\xff\xfea\x00\x00\xd8", uint(1))
	f.Fuzz(func(t *testing.T, file string, offset uint) {
		text, err := ReadText(strings.NewReader(file))
		if err != nil {
			require.ErrorAs(t, err, new(*TextError))
			return
		}
		excerpt := Excerpt(text, PositionOf(text, int(offset%uint(len(text)+1))))
		require.True(t, utf8.ValidString(excerpt) && strings.HasSuffix(excerpt, "^"), "%q", excerpt)
		require.Equal(t, 1, strings.Count(excerpt, "\n"), "%q", excerpt)
	})
}
