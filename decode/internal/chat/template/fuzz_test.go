package template

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// costly matches the ways in which a short template asks for much time or memory.
var costly = regexp.MustCompile(`\*|[\d_]{3}|\de`)

func FuzzAnySourceGivesATextOrAnError(f *testing.F) {
	rendered := 0
	for _, r := range recordings(f)[:110] {
		f.Add(r.Source)
		if _, err := Compile(r.Source); err == nil && !costly.MatchString(r.Source) {
			rendered++
		}
	}
	require.GreaterOrEqual(f, rendered, 15, "too few seeds would be rendered")
	f.Fuzz(func(t *testing.T, source string) {
		compiled, err := Compile(source)
		if err != nil {
			require.Regexp(t, `^(line \d+: |it has)`, err.Error(), "the library refused the translation")
			require.NotContains(t, err.Error(), "engine failed")
		}
		if err != nil || costly.MatchString(source) {
			return
		}
		first, err := compiled.Render(variables())
		require.NotContains(t, fmt.Sprint(err), "engine failed")
		second, again := compiled.Render(variables())
		require.Equal(t, err == nil, again == nil)
		require.Len(t, second, len(first), "a rendering changed the template")
	})
}

func FuzzTextComesThroughUnchanged(f *testing.F) {
	f.Add("a {{ '}}' %} \"\\ #}.strip()")
	f.Add(" \n\t\x00\x7f\u0085é月🦩\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || len(text) > maxSource/16 {
			t.Skip()
		}
		var escaped strings.Builder
		for _, r := range text {
			if r <= 0xFF {
				fmt.Fprintf(&escaped, `\x%02x`, r)
			} else {
				fmt.Fprintf(&escaped, `\U%08x`, r)
			}
		}
		sources := []string{`{{ "` + escaped.String() + `" }}`}
		if !strings.Contains(text, "\r") { // which is a newline in a source
			sources = append(sources, "{{ '"+strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text)+"' }}")
			if !strings.Contains(text, "endraw") {
				sources = append(sources, "{% raw %}"+text+"{%+ endraw %}")
			}
		}
		for _, source := range sources {
			got, err := render(source)
			require.NoError(t, err, "%q", source)
			assert.Equal(t, text, got, "%q", source)
		}
	})
}
