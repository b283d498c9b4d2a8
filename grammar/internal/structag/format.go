package structag

import (
	"github.com/flangeway/flangeway/grammar/internal/gbnf"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// An ending is what ends the innermost tag around a format. Free text in there cannot hold it.
type ending struct {
	texts []string
	token rules.Token
}

var formatTypes = []string{
	"const_string", "json_schema", "qwen_xml_parameter", "grammar", "regex", "any_text",
	"sequence", "or", "optional", "plus", "star", "repeat",
	"tag", "triggered_tags", "tags_with_separator", "dispatch",
	"token", "exclude_token", "any_tokens", "token_triggered_tags", "token_dispatch",
}

// format reads one as a rule of its own, so that deep formats make no deep expression.
func (r *reader) format(v *jsonvalue.Value, end ending) rules.Expr {
	o := r.object(v)
	defer o.close()
	kind := r.oneOf(o.optional("type"), formatTypes...)
	if kind == "" {
		kind = o.impliedType()
	}
	if r.err != nil {
		return nil
	}
	return &rules.Rule{Body: r.formatOfType(kind, o, end)}
}

// impliedType returns the type of a format that names none, where its fields leave only one.
func (o *object) impliedType() string {
	for _, implied := range [][2]string{
		{"begin", "tag"}, {"value", "const_string"}, {"json_schema", "json_schema"}, {"pattern", "regex"}, {"grammar", "grammar"},
		{"triggers", "triggered_tags"}, {"trigger_tokens", "token_triggered_tags"}, {"separator", "tags_with_separator"},
		{"token", "token"}, {"min", "repeat"}, {"rules", "dispatch"}, {"excludes", "any_text"},
		// These two are as XGrammar guesses.
		{"elements", "sequence"}, {"content", "optional"},
	} {
		if o.Get(implied[0]) != nil {
			return implied[1]
		}
	}
	o.required("type")
	return ""
}

func (r *reader) formatOfType(kind string, o *object, end ending) rules.Expr {
	switch kind {
	case "const_string":
		return rules.Markup(r.text(o.required("value")))
	case "json_schema":
		return r.schemaFormat(o, r.oneOf(o.optional("style"), styleNames...))
	case "qwen_xml_parameter":
		return r.schemaFormat(o, "qwen_xml")
	case "grammar":
		return r.grammar(o)
	case "regex":
		return r.regex(o.required("pattern"))
	case "any_text":
		return r.anyText(o, end)
	case "sequence":
		return rules.Sequence(r.elements(o, end))
	case "or":
		return rules.Choice(r.elements(o, end))
	case "optional":
		return rules.Repeat{Part: r.format(o.required("content"), end), Max: 1}
	case "plus":
		return rules.Repeat{Part: r.format(o.required("content"), end), Min: 1, Max: rules.Unbounded}
	case "star":
		return rules.Repeat{Part: r.format(o.required("content"), end), Max: rules.Unbounded}
	case "repeat":
		return r.repeat(o, end)
	case "tag":
		return r.wholeTag(r.tag(o))
	case "triggered_tags":
		return r.dispatchToTags(o, r.tags(o), r.count(o), append(r.markers(o.optional("excludes")), end.texts...))
	case "tags_with_separator":
		return r.tagsWithSeparator(o)
	case "dispatch":
		return r.dispatch(o, end)
	case "token":
		return r.token(o.required("token"))
	case "exclude_token":
		return r.anyToken(o, end)
	case "any_tokens":
		return rules.Repeat{Part: r.anyToken(o, end), Max: r.bound(o.optional("max_tokens"))}
	case "token_triggered_tags":
		return r.tokenTriggeredTags(o, end)
	default:
		return r.tokenDispatch(o, end)
	}
}

func (r *reader) elements(o *object, end ending) (all []rules.Expr) {
	for _, v := range r.list(o.required("elements")) {
		all = append(all, r.format(v, end))
	}
	return all
}

func (r *reader) repeat(o *object, end ending) rules.Expr {
	least, most := r.number(o.required("min"), 0), r.number(o.required("max"), -1)
	if most == -1 {
		most = rules.Unbounded
	}
	if least > most {
		r.failf(o.Value, "found the counts %d and %d, expected min to be the smaller one", least, most)
	} else if least == rules.Unbounded {
		r.check(o.Value, machine.Fixed(rules.Unbounded-1, "the count is too large"))
	}
	return rules.Repeat{Part: r.format(o.required("content"), end), Min: least, Max: most}
}

func (r *reader) anyText(o *object, end ending) rules.Expr {
	excluded := append(r.markers(o.optional("excludes")), end.texts...)
	tokens, chars := r.bound(o.optional("max_tokens")), r.bound(o.optional("max_chars"))
	for _, text := range end.texts {
		r.spendOn(o.Value, text)
	}
	if tokens == 0 || r.err != nil {
		return rules.Sequence{}
	}
	text := rules.Pattern{Pattern: rules.FreeText(excluded...)}
	if chars != rules.Unbounded {
		text.Pattern = regex.And(text.Pattern, regex.Repeat(regex.Class(nil, true), 0, chars)).Named("free text")
	}
	if tokens != rules.Unbounded {
		text.Budget = tokens
	}
	return text
}

func (r *reader) regex(v *jsonvalue.Value) rules.Expr {
	source := r.text(v)
	if r.err != nil {
		return nil
	}
	pattern, err := gbnf.Regexp(source, "s", r.budget) // XGrammar's dot is any character
	if err != nil {
		r.failf(v, "in the pattern: %w", err)
	}
	return rules.Pattern{Pattern: pattern}
}

func (r *reader) grammar(o *object) rules.Expr {
	v, read := o.required("grammar"), r.EBNF
	source := r.text(v)
	if r.oneOf(o.optional("syntax"), "ebnf", "lark") == "lark" {
		read = r.Lark
	}
	if r.err != nil {
		return nil
	}
	e, err := read(source)
	if err != nil {
		r.failf(v, "in the grammar: %w", err)
	}
	return e
}
