package grammar_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func addSpecSeeds(f *testing.F) {
	for _, seed := range []string{"", `{"sim":"none"}`, `{"sim":"orbit","op":"period","a_au":-5.2e-1,"star_msun":1}`,
		`{"sim":"cosmology","op":"redshift","z":1234567890.`, `{"sim":"sky","op":"resolution",,"aperture_mm":00}`} {
		f.Add(seed)
	}
}

// finish completes s by taking, at each step, the first byte of a fixed order
// that fits. Closers come first, so it ends unless s is a dead end.
func finish(t *testing.T, s *grammar.State) string {
	var rest strings.Builder
	for s.Status() != grammar.Complete {
		before := rest.Len()
		for i := 0; i < 256 && rest.Len() == before; i++ {
			if b := byte('}' - i); s.Step(b) {
				rest.WriteByte(b)
			}
		}
		require.Greater(t, rest.Len(), before, "dead end after %q", rest.String())
	}
	return rest.String()
}

func FuzzSpecIncrementalEqualsWholeText(f *testing.F) {
	addSpecSeeds(f)
	g := astroSpec(f)
	f.Fuzz(func(t *testing.T, text string) {
		// A refused byte is dropped, which also shows that it changed nothing.
		s, taken := g.Start(), ""
		for i := range len(text) {
			want := g.Status(taken + text[i:i+1])
			require.Equal(t, want != grammar.Invalid, s.Step(text[i]))
			if want != grammar.Invalid {
				taken += text[i : i+1]
			}
			require.Equal(t, g.Status(taken), s.Status())
		}
	})
}

func FuzzSpecPrefixCompletesToJSON(f *testing.F) {
	addSpecSeeds(f)
	g := astroSpec(f)
	f.Fuzz(func(t *testing.T, text string) {
		s := g.Start()
		text = text[:s.Feed(text)]
		text += finish(t, s)
		require.True(t, g.IsComplete(text), text)
		require.True(t, json.Valid([]byte(text)), text)
	})
}

// isSpec is the naive twin of the spec machine: the definition, read literally.
func isSpec(c grammar.Catalog, text string) bool {
	m := specPattern.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	if m[2] == "" {
		return m[3] == "" && slices.Contains(c.Meta, m[1])
	}
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			if sim.Name != m[1] || op.Name != m[2] {
				continue
			}
			unused := slices.Clone(op.Params)
			for _, pair := range pairPattern.FindAllStringSubmatch(m[3], -1) {
				i := slices.IndexFunc(unused, func(p grammar.Param) bool { return p.Name == pair[1] })
				if i < 0 || len(pair[2]) > 12 {
					return false
				}
				unused = slices.Delete(unused, i, i+1)
			}
			return true
		}
	}
	return false
}

var (
	pairPattern = regexp.MustCompile(`,"([^"]+)":(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e-?\d+)?)`)
	specPattern = regexp.MustCompile(`^\{"sim":"([^"]+)"(?:,"op":"([^"]+)")?((?:` + pairPattern.String() + `)*)\}$`)
)

func FuzzSpecCompleteEqualsDefinition(f *testing.F) {
	addSpecSeeds(f)
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(f, err)
	g := spec(f, catalog)
	f.Fuzz(func(t *testing.T, text string) {
		require.Equal(t, isSpec(catalog, text), g.IsComplete(text))
	})
}
