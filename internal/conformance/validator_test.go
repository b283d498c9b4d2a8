package conformance

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/corpus"
)

// newValidator returns the independent judge of a case's schema. It fails if
// that cannot read the schema, or disagrees with the case's own labels.
func newValidator(c corpus.Case) (validator, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(c.Schema))
	if err != nil {
		return nil, err
	}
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
		return err
	}
	for i, instance := range c.Instances {
		if err := validate(instance.Text); instance.Valid != (err == nil) {
			return nil, fmt.Errorf("the validator misjudges test %d, labelled valid=%t: %v", i, instance.Valid, err)
		}
	}
	return validate, nil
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

func compilePattern(source string, gaveUp *bool) (jsonschema.Regexp, error) {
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
