package chat

// A template's output does not say who wrote which byte, and looking for control
// tokens in the messages beforehand is not enough: a template joins, trims and
// edits them, so the halves of a spelling can meet later. Instead, messages go
// through the template in disguise. Each character that begins or ends some
// control token, "<" and ">" for most models, is swapped for a private-use
// character, and swapped back once the control tokens have been found. Those can
// then only begin and end in the template's own text.
//
// Two things remain. A template may wrap a value, as in "<|" + role + "|>", so a
// value that could be the middle of a control token gets a wedge: one more
// private character, which vanishes in the end. And a template may look for a
// tag such as </think> in a message, so the tags in its source that are no
// control tokens go undisguised.
//
// Tools, arguments and variables are JSON, whose every key and string is
// disguised. But a template reads a schema by words such as "object", which a
// wedge would spoil, and which <|object_ref_start|> makes a fragment. So there a
// word of the template's own stays as it is, unless it is all of a control token's middle.

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat/template"
)

var wordPattern = regexp.MustCompile(`\w+`)

var tagPattern = regexp.MustCompile(`<[\w/|-]+>|\[[\w/|-]+\]`)

// usualRoles may select a control token, as "user" does in <|user|>.
var usualRoles = []decode.Role{decode.System, decode.User, decode.Assistant, "tool", "developer"}

// A guard knows what must be disguised for one template.
type guard struct {
	source    string
	spellings []string // of the control tokens, in lower case
	edges     []rune   // their first and last characters
	tags      []string
	words     map[string]bool // that go undisguised in JSON
}

func newGuard(source string, controls []Control) *guard {
	g := &guard{source: source}
	for _, token := range controls {
		first, _ := utf8.DecodeRuneInString(token.Content)
		last, _ := utf8.DecodeLastRuneInString(token.Content)
		g.edges = append(g.edges, first, last)
		g.spellings = append(g.spellings, strings.ToLower(token.Content))
	}
	slices.Sort(g.edges)
	g.edges = slices.Compact(g.edges)

	for _, tag := range tagPattern.FindAllString(source, -1) {
		holds := func(spelling string) bool { return strings.Contains(strings.ToLower(tag), spelling) }
		if !g.isFragment(tag) && !slices.ContainsFunc(g.spellings, holds) {
			g.tags = append(g.tags, tag)
		}
	}

	middles := map[string]bool{}
	for _, spelling := range g.spellings {
		middles[strings.TrimFunc(spelling, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })] = true
	}
	g.words = map[string]bool{}
	for _, word := range wordPattern.FindAllString(source, -1) {
		// Templates change the case of a type's name before they compare it.
		for _, word := range []string{word, strings.ToLower(word)} {
			g.words[word] = !middles[strings.ToLower(strings.Trim(word, "_"))]
		}
	}
	return g
}

// isFragment reports whether text occurs in a control token. It ignores case,
// which templates like to change.
func (g *guard) isFragment(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(g.spellings, func(spelling string) bool { return strings.Contains(spelling, text) })
}

// A disguise hides the text of one conversation.
type disguise struct {
	guard           *guard
	wedge           string
	hider, revealer *strings.Replacer
}

// noDisguise is for texts of our own.
var noDisguise = &disguise{new(guard), "", strings.NewReplacer(), strings.NewReplacer()}

func (g *guard) disguiseFor(texts []string) (*disguise, error) {
	spare := spareCharacters(len(g.edges)+2, append(texts, g.source))
	if spare == nil {
		return nil, errors.New("the conversation uses every private-use character")
	}

	wedge, backslash, standIns := spare[0], spare[1], spare[2:]
	hide, reveal := []string{}, []string{wedge, "", backslash, `\`}
	if strings.Contains(g.source, "from_json") || strings.Contains(g.source, "fromjson") {
		hide = append(hide, `\u`, backslash+"u") // or the template could turn an escape into an edge
	}
	for _, tag := range g.tags {
		hide = append(hide, tag, tag) // An earlier pair wins.
	}
	for i, edge := range g.edges {
		hide = append(hide, string(edge), standIns[i])
		reveal = append(reveal, standIns[i], string(edge))
	}
	return &disguise{g, wedge, strings.NewReplacer(hide...), strings.NewReplacer(reveal...)}, nil
}

// spareCharacters returns n private-use characters that no text has, or nil.
func spareCharacters(n int, texts []string) []string {
	taken := map[rune]bool{}
	for _, text := range texts {
		for _, r := range text {
			if r >= template.FirstPrivate {
				taken[r] = true
			}
		}
	}
	var spare []string
	for r := rune(template.FirstPrivate); r <= unicode.MaxRune; r++ {
		if !taken[r] {
			spare = append(spare, string(r))
		}
		if len(spare) == n {
			return spare
		}
	}
	return nil
}

func (d *disguise) hide(text string) string {
	if core := strings.TrimSpace(text); core != "" && d.guard.isFragment(core) {
		// Inside the whitespace, so that trimming still works.
		text = strings.Replace(text, core, core+d.wedge, 1)
	}
	return d.hider.Replace(text)
}

// hideWord is hide for a text that a template may compare with one of its own.
func (d *disguise) hideWord(text string) string {
	if d.guard.words[text] {
		return text
	}
	return d.hide(text)
}

// hideJSON returns a variable for a template, which is nil for no JSON.
func (d *disguise) hideJSON(data json.RawMessage) any {
	value, _ := template.ParseJSON(data) // a prompt holds only valid JSON
	return d.hideValue(value)
}

func (d *disguise) hideValue(value any) any {
	switch v := value.(type) {
	case string:
		return d.hideWord(v)
	case []any:
		for i, item := range v {
			v[i] = d.hideValue(item)
		}
	case template.Object:
		for i, member := range v {
			v[i] = template.Member{Key: d.hideWord(member.Key), Value: d.hideValue(member.Value)}
		}
	}
	return value
}

func (d *disguise) hideRole(role decode.Role) string {
	if slices.Contains(usualRoles, role) {
		return string(role)
	}
	return d.hide(string(role))
}

func (d *disguise) reveal(text string) string {
	return d.revealer.Replace(text)
}
