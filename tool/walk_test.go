package tool_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/tool"
)

var walkSchemas = map[string]string{
	"add":      addSchema,
	"add_note": `{"type": "object", "properties": {"text": {"type": "string", "minLength": 2}}, "required": ["text"], "additionalProperties": false}`,
	`a"b`:      `{"required": ["v"], "properties": {"v": {"oneOf": [{"type": "number", "minimum": 5}, {"type": "integer"}, {"type": "string", "pattern": "^<[a-z_/]+>$"}]}}}`,
	"tree":     `{"type": "object", "additionalProperties": {"type": "array", "items": {"$ref": "#"}, "maxItems": 2}}`,
}

// spanning are tokens that cross from one part of a call into the next.
var spanning = []string{
	`{"`, `[{"`, `":`, `":"`, `":{"`, `":[`, `",`, `","`, `"}`, `"}}`, `"}}]`, `"}}</`, `}}`, `}},{"`, "}}\n", `1}`, `]}`,
	`name`, `arguments`, `add`, `_note`, `text`, `</`, `.<`, `tool_call`, `>{`, ">\n", `><`, "\n\n", `é`,
}

// A walker writes random texts. Its tags are special tokens, and can be spelled too.
type walker struct {
	vocabulary *constraint.Vocabulary
	spellings  []string
}

func newWalker(t *testing.T) walker {
	return walkerWith(t, []string{"<tool_call>", "</tool_call>"}, nil)
}

// walkerWith has the end token, the tags as special tokens, the tags as ordinary ones, and then the rest.
func walkerWith(t *testing.T, tags, more []string) walker {
	const end = 0
	w := walker{spellings: slices.Concat([]string{""}, tags, tags, spanning, more)}
	for b := range 256 {
		w.spellings = append(w.spellings, string([]byte{byte(b)}))
	}
	pieces, specials := make([][]byte, 1+len(tags)), map[string]int{}
	for _, spelling := range w.spellings[len(pieces):] {
		pieces = append(pieces, []byte(spelling))
	}
	for i, tag := range tags {
		specials[tag] = 1 + i
	}
	v, err := constraint.NewVocabulary(pieces, end)
	require.NoError(t, err)
	w.vocabulary, err = v.WithSpecialTokens(specials)
	require.NoError(t, err)
	return w
}

// walk takes random tokens, often long ones, and then the shortest way out. It calls
// visit with the text and the mask of each step.
func (w walker) walk(t *testing.T, set *tool.Set, seed uint64, visit func(string, constraint.Mask)) (text string) {
	c, err := constraint.New(set.Grammar(), w.vocabulary)
	require.NoError(t, err)
	random, matcher, mask := rand.New(rand.NewPCG(seed, 0)), c.Start(), w.vocabulary.NewMask()
	take := func(token int) {
		require.NoError(t, matcher.Accept(token), text)
		text += w.spellings[token]
	}
	for steps := random.IntN(150); steps > 0 && !matcher.Done(); steps-- {
		require.NoError(t, matcher.Fill(mask), text)
		visit(text, mask)
		allowed := slices.Collect(mask.All)
		if long, _ := slices.BinarySearch(allowed, len(w.spellings)-256); long > 0 && random.IntN(4) > 0 {
			allowed = allowed[:long]
		}
		take(allowed[random.IntN(len(allowed))])
	}
	rest, err := matcher.Completion(200)
	require.NoError(t, err, text)
	for _, token := range rest {
		take(token)
	}
	return text
}

func walkTools() (list []tool.Tool) {
	for _, name := range slices.Sorted(maps.Keys(walkSchemas)) {
		list = append(list, tool.New(name, "", []byte(walkSchemas[name])))
	}
	return list
}

func validator(t *testing.T, schema string) *jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("mem:schema", document))
	compiled, err := compiler.Compile("mem:schema")
	require.NoError(t, err)
	return compiled
}

func TestRandomTextsParseToValidCalls(t *testing.T) {
	t.Parallel()
	w, validators := newWalker(t), map[string]*jsonschema.Schema{}
	for name, schema := range walkSchemas {
		validators[name] = validator(t, schema)
	}
	eachMode(t, func(t *testing.T, m mode) {
		set, err := tool.NewSet(walkTools(), m.options()...)
		require.NoError(t, err)
		called, most := map[string]bool{}, 0
		for seed := range uint64(300) {
			text := w.walk(t, set, seed, func(string, constraint.Mask) {})
			reply, err := set.Parse(text)
			require.NoError(t, err, text)
			if m.choice != "auto" {
				require.NotEmpty(t, reply.Calls, text)
				require.Empty(t, reply.Text, text)
			}
			most = max(most, len(reply.Calls))
			for _, call := range reply.Calls {
				called[call.Name] = true
				value, err := jsonschema.UnmarshalJSON(bytes.NewReader(call.Arguments))
				require.NoError(t, err, text)
				require.NoError(t, validators[call.Name].Validate(value), text)
			}
		}
		assert.Equal(t, m.parallel, most > 1)
		assert.True(t, called["add_note"])
		assert.Equal(t, m.choice == "named", len(called) == 1)
	})
}

func TestMasksAreExact(t *testing.T) {
	t.Parallel()
	w := newWalker(t)
	eachMode(t, func(t *testing.T, m mode) {
		set, err := tool.NewSet(walkTools(), m.options()...)
		require.NoError(t, err)
		masks := 0
		for seed := range uint64(4) {
			w.walk(t, set, seed, func(text string, mask constraint.Mask) {
				masks++
				isTag := func(token int) bool { return token == 1 || token == 2 }
				want := slices.DeleteFunc(fixture.NaiveMask(set.Grammar(), w.vocabulary, text), isTag)
				require.Equal(t, want, slices.DeleteFunc(slices.Collect(mask.All), isTag), text)
			})
		}
		assert.Greater(t, masks, 130)
	})
}
