package conformance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// newValidator returns the independent judge of a case's schema. It fails if
// that cannot read the schema, or disagrees with the case's own labels.
func newValidator(c corpus.Case) (validator, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(c.Schema))
	if err != nil {
		return nil, err
	}
	spellOutNullable(document)
	var gaveUp bool
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // loads nothing
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return compilePattern(source, &gaveUp) })
	for _, name := range []string{"period", "semver"} { // the validator's own, which no draft defines
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	const uri = "mem:///schema.json"
	if err := compiler.AddResource(uri, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(uri)
	if err != nil {
		return nil, fmt.Errorf("the validator cannot read it: %w", err)
	}
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		if hasVastNumber(value) {
			return fmt.Errorf("%w on an exponent", errUndecided)
		}
		gaveUp = false
		if err = schema.Validate(value); gaveUp {
			return fmt.Errorf("%w on a pattern", errUndecided)
		}
		// It cuts a template at each slash, and so refuses RFC 6570's own {/var}.
		if err != nil && slashOperator.MatchString(err.Error()) {
			return fmt.Errorf("%w on a URI template", errUndecided)
		}
		return err
	}
	for i, instance := range c.Instances {
		if err := validate(instance.Text); instance.Valid != (err == nil) {
			return nil, fmt.Errorf("the validator misjudges test %d, labelled valid=%t: %v", i, instance.Valid, err)
		}
	}
	return validate, nil
}

var slashOperator = regexp.MustCompile(`\{/[^']*' is not valid uri-template: no matching closing brace`)

// spellOutNullable turns OpenAPI's keyword, which the validator does not know, into a type.
func spellOutNullable(document any) {
	visit(document, "", func(_ string, v any) {
		schema, _ := v.(map[string]any)
		if nullable, _ := schema["nullable"].(bool); !nullable {
			return
		}
		types, isList := schema["type"].([]any)
		if name, ok := schema["type"].(string); ok {
			types = []any{name}
		} else if !isList {
			return
		}
		if !slices.Contains(types, "null") {
			schema["type"] = append(types, "null")
		}
	})
}

// hasVastNumber finds an exponent of seven digits, which the validator's big.Rat cannot hold.
func hasVastNumber(value any) (found bool) {
	visit(value, "", func(_ string, v any) {
		number, _ := v.(json.Number)
		_, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
		found = found || len(strings.TrimLeft(exponent, "+-0")) > 6
	})
	return found
}

// A pattern is matched as in ECMAScript. The engine backtracks, so it may give up.
type pattern struct {
	*regexp2.Regexp
	gaveUp *bool
}

var dotOrEscaped = regexp.MustCompile(`\\.|\[(?:\\.|[^\]\\])*\]|\.`)

func compilePattern(source string, gaveUp *bool) (jsonschema.Regexp, error) {
	// The engine's dot takes the two line separators beyond ASCII, and ECMAScript's does not.
	source = dotOrEscaped.ReplaceAllStringFunc(source, func(part string) string {
		if part == "." {
			return `[^\n\r\u2028\u2029]`
		}
		return part
	})
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = time.Second
	return pattern{re, gaveUp}, nil
}

func (p pattern) MatchString(s string) bool {
	if *p.gaveUp {
		return false
	}
	matched, err := p.Regexp.MatchString(s)
	*p.gaveUp = err != nil
	return matched
}

// metaSchemas returns the standard meta-schemas by their paths at json-schema.org.
// The validator's module carries them.
func metaSchemas(t *testing.T) fs.FS {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/santhosh-tekuri/jsonschema/v6").Output()
	require.NoError(t, err)
	return os.DirFS(filepath.Join(strings.TrimSpace(string(dir)), "metaschemas"))
}
