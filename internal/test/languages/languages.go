// Package languages has grammars of the kinds that people write, each with texts
// that it accepts, for benchmarks and tests.
//
// The grammars keep to what llguidance reads too, and to its advice: whole words are
// terminals, and lists are repetitions. The texts are drawn from phrasebooks with a
// fixed seed, so that names, layout and nesting vary and a cache is not flattered.
package languages

import (
	"embed"
	"path"
)

// A Language is a grammar and some of its complete texts.
type Language struct {
	Name   string
	Syntax Syntax
	Source string
	Texts  []string
}

// All returns the languages. The texts of each add up to some thousands of tokens.
func All() []Language {
	documents := newAuthor(jsonPhrases).texts(20, 0, "$document", "")
	return []Language{
		read("sql", "sql.lark", newAuthor(sqlPhrases).texts(10, 1000, "$statement", "\n\n")),
		read("arithmetic", "arithmetic.lark", newAuthor(arithmeticPhrases).texts(16, 500, "$line", "\n")),
		read("c", "c.lark", newAuthor(cPhrases).texts(8, 1200, "$definition", "\n\n")),
		read("json", "json.lark", documents),
		read("json-gbnf", "json.gbnf", documents),
		read("config-gbnf", "config.gbnf", newAuthor(configPhrases).texts(12, 800, "$section", "\n")),
		toolCalls(),
		notes(),
		excerpts(),
	}
}

// Long returns languages with one text each, of more than 10,000 tokens.
func Long() []Language {
	list := newAuthor(listPhrases).texts(1, 50_000, "$item", ", ")
	thoughts := newAuthor(english).texts(1, 55_000, "$paragraph", "\n\n")[0]
	return []Language{
		read("right-recursion", "right.lark", list),
		read("left-recursion", "left.lark", list),
		read("long-c", "c.lark", newAuthor(cPhrases).texts(1, 45_000, "$definition", "\n\n")),
		{"free-text", Reasoning, `{"type": "boolean"}`, []string{thoughts + EndOfReasoning + "true"}},
	}
}

//go:embed grammars
var grammars embed.FS

func read(name, file string, texts []string) Language {
	source, err := grammars.ReadFile("grammars/" + file)
	if err != nil {
		panic(err)
	}
	return Language{name, Syntax(path.Ext(file)[1:]), string(source), texts}
}
