package grammar_test

import (
	"fmt"
	"log"

	"github.com/flangeway/flangeway/grammar"
)

func ExampleSpec() {
	catalog, err := grammar.ParseCatalog([]byte(`{
		"meta": ["none"],
		"sims": {"circle": {"area": [{"name": "radius", "min": 0, "required": true}]}}
	}`))
	if err != nil {
		log.Fatal(err)
	}
	g, err := grammar.Spec(catalog)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status(`{"sim":"circle","op":"area","radius":2.5}`))
	fmt.Println(g.Status(`{"sim":"cir`))
	fmt.Println(g.Status(`{"sim":"square"`))
	fmt.Println(g.Check(`{"sim":"circle","op":"area","radius":two}`))
	// Output:
	// complete
	// prefix
	// invalid
	// grammar: found "t" at byte 37 (/radius), expected a digit or '-'
}

func ExampleState() {
	g, err := grammar.Spec(grammar.Catalog{Meta: []string{"yes", "no"}})
	if err != nil {
		log.Fatal(err)
	}
	s := g.Start()
	s.Feed(`{"sim":"`)
	fmt.Println(s.Step('m'), s.Step('n'), s.Status())
	s.Feed(`o"}`)
	fmt.Println(s.Status(), s.Done())
	// Output:
	// false true prefix
	// complete true
}

func ExampleJSONSchema() {
	g, err := grammar.JSONSchema([]byte(`{"type":"object","properties":{"id":{"type":"integer","maximum":99}}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status(`{"name": "Ada", "id": 7}`))
	fmt.Println(g.Check(`{"id": 100}`))
	// Output:
	// complete
	// grammar: found "0" at byte 9 (/id), expected an integer that is at most 99, ',' or '}'
}

func ExampleRegexp() {
	g, err := grammar.Regexp(`\d{4}-\d{2}`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status("2026-"), g.Status("2026-12"), g.Status("2026-123"))
	// Output: prefix complete invalid
}

func ExampleCompose() {
	score, err := grammar.JSONSchema([]byte(`{"type": "integer", "minimum": 1, "maximum": 5}`))
	if err != nil {
		log.Fatal(err)
	}
	line := grammar.Sequence(grammar.Until(": "), score, grammar.Literal("\n"))
	g, err := grammar.Compose(grammar.Repeat(line, 1, grammar.Unbounded))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status("Plot: 4\nActing: 5\n"), g.Status("Plot: 7"))
	// Output: complete invalid
}

func ExampleReasoning() {
	answer, err := grammar.For[bool]()
	if err != nil {
		log.Fatal(err)
	}
	g, err := grammar.Reasoning("</think>", 200, answer)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status("91 is 7 times 13."), g.Status("91 is 7 times 13.</think>false"))
	// Output: prefix complete
}
