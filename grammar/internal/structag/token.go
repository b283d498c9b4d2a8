package structag

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file reads the formats that go by whole tokens.

// token reads an id or a spelling.
func (r *reader) token(v *jsonvalue.Value) rules.Token {
	if v != nil && v.Kind == jsonvalue.String {
		return rules.Token{Names: []string{r.marker(v)}}
	}
	r.is(v, jsonvalue.Number, "a token's id or its spelling")
	id := r.number(v, 0)
	return rules.Token{IDs: []rules.IDRange{{Lo: id, Hi: id}}}
}

func (r *reader) tokenFormat(v *jsonvalue.Value) rules.Token {
	r.is(v, jsonvalue.Object, `a token, as in {"type": "token", "token": 7}`)
	o := r.object(v)
	defer o.close()
	r.oneOf(o.optional("type"), "token")
	return r.token(o.required("token"))
}

func (r *reader) tokens(items []*jsonvalue.Value) (all rules.Token) {
	for _, v := range items {
		unite(&all, r.token(v))
	}
	return all
}

func unite(all *rules.Token, more rules.Token) {
	all.Names, all.IDs = append(all.Names, more.Names...), append(all.IDs, more.IDs...)
}

// anyToken is one that is neither excluded nor the end of the tag around it.
func (r *reader) anyToken(o *object, end ending) rules.Token {
	token := r.tokens(r.items(o.optional("exclude_tokens")))
	unite(&token, end.token)
	token.Except = true
	return token
}

func (r *reader) tokenTriggeredTags(o *object, end ending) rules.Expr {
	tags, c, stops := r.tags(o), r.count(o), r.anyToken(o, end)
	triggers := r.tokens(r.list(o.required("trigger_tokens")))
	unite(&stops, triggers)
	var bodies rules.Choice
	for _, t := range tags {
		begin := r.tokenFormat(t.begin)
		const triggersPerElement = 16
		if r.check(o.Value, r.budget.Count((len(triggers.Names)+len(triggers.IDs))/triggersPerElement)); r.err != nil {
			return nil
		}
		if !mayBeAmong(begin, triggers) {
			r.failf(t.begin, "the tag begins with none of the triggers")
		}
		unite(&stops, begin)
		bodies = append(bodies, rules.Sequence{begin, t.rest})
	}
	body := &rules.Rule{Body: bodies}
	return c.around(body, rules.TokenDispatch(body, stops, !c.atMostOne))
}

// mayBeAmong is true wherever a spelling meets an id, since only a vocabulary can compare them.
func mayBeAmong(one, some rules.Token) bool {
	if one.Names != nil {
		return some.IDs != nil || slices.Contains(some.Names, one.Names[0])
	}
	return some.Names != nil || slices.Contains(some.IDs, one.IDs[0])
}

func (r *reader) tokenDispatch(o *object, end ending) rules.Expr {
	stops := r.anyToken(o, ending{})
	var bodies rules.Choice
	loop := r.rules(o, end, func(v *jsonvalue.Value, content rules.Expr) {
		trigger := r.token(v)
		unite(&stops, trigger)
		bodies = append(bodies, rules.Sequence{trigger, content})
	})
	return rules.TokenDispatch(bodies, stops, loop)
}
