package structag

import (
	"strings"

	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A tag is a beginning, content and an end.
type tag struct {
	begin *jsonvalue.Value // a string or a token format
	rest  rules.Expr
}

func (r *reader) tag(o *object) tag {
	begin, v := o.required("begin"), o.required("end")
	if r.err != nil {
		return tag{}
	}
	var end ending
	var ends rules.Choice
	switch v.Kind {
	case jsonvalue.Object:
		end.token = r.tokenFormat(v)
		ends = append(ends, end.token)
	case jsonvalue.Array:
		for _, item := range r.list(v) {
			ends = append(ends, r.endText(item, &end))
		}
	default:
		ends = append(ends, r.endText(v, &end))
	}
	return tag{begin, &rules.Rule{Body: rules.Sequence{r.format(o.required("content"), end), ends}}}
}

func (r *reader) endText(v *jsonvalue.Value, end *ending) rules.Expr {
	if r.text(v) != "" {
		end.texts = append(end.texts, r.marker(v))
	}
	return rules.Markup(v.Text)
}

func (r *reader) wholeTag(t tag) rules.Expr {
	if t.begin != nil && t.begin.Kind == jsonvalue.Object {
		return rules.Sequence{r.tokenFormat(t.begin), t.rest}
	}
	return rules.Sequence{rules.Markup(r.text(t.begin)), t.rest}
}

func (r *reader) tags(o *object) (tags []tag) {
	for _, v := range r.list(o.required("tags")) {
		t := r.object(v)
		r.oneOf(t.optional("type"), "tag")
		tags = append(tags, r.tag(t))
		t.close()
	}
	return tags
}

// anyTag is one of some tags. What they all start with is read once, so that the text around
// them does not have to follow each.
func (r *reader) anyTag(tags []tag) rules.Expr {
	if r.err != nil {
		return nil
	}
	shared := sharedStart(tags)
	var choice rules.Choice
	for _, t := range tags {
		if shared == "" {
			choice = append(choice, r.wholeTag(t))
		} else {
			choice = append(choice, rules.Sequence{rules.Markup(r.text(t.begin)[len(shared):]), t.rest})
		}
	}
	return &rules.Rule{Body: rules.Sequence{rules.Markup(shared), choice}}
}

// sharedStart returns what all tags begin with, up to a point that no special token spans:
// those are written in brackets, so it is the last closing one, if that closes all.
func sharedStart(tags []tag) string {
	if len(tags) < 2 {
		return ""
	}
	shared := tags[0].begin.Text // which is empty for a token
	for _, t := range tags {
		n := 0
		for n < min(len(shared), len(t.begin.Text)) && shared[n] == t.begin.Text[n] {
			n++
		}
		shared = shared[:n]
	}
	shared = shared[:strings.LastIndexAny(shared, ">]")+1]
	if strings.Count(shared, "<") > strings.Count(shared, ">") || strings.Count(shared, "[") != strings.Count(shared, "]") {
		return ""
	}
	return shared
}

// A count says how many tags there are, where any number is the default.
type count struct{ atLeastOne, atMostOne bool }

func (r *reader) count(o *object) count {
	return count{r.flag(o.optional("at_least_one")), r.flag(o.optional("stop_after_first"))}
}

// around returns free text with tags in it, unless the count asks for a tag at once.
func (c count) around(first, free rules.Expr) rules.Expr {
	switch {
	case c.atLeastOne && c.atMostOne:
		return first
	case c.atLeastOne:
		return rules.Sequence{first, free}
	}
	return free
}

func (r *reader) tagsWithSeparator(o *object) rules.Expr {
	one, separator, c := r.anyTag(r.tags(o)), rules.Markup(r.text(o.required("separator"))), r.count(o)
	all := one
	if !c.atMostOne {
		all = rules.Sequence{one, rules.Repeat{Part: rules.Sequence{separator, one}, Max: rules.Unbounded}}
	}
	if !c.atLeastOne {
		all = rules.Repeat{Part: all, Max: 1}
	}
	return all
}

// dispatchToTags reads an object's triggers, each of which starts some of the tags.
func (r *reader) dispatchToTags(o *object, tags []tag, c count, excluded []string) rules.Expr {
	var triggers []rules.Trigger
	started := map[string][]tag{}
	for _, v := range r.list(o.required("triggers")) {
		if _, repeated := started[r.marker(v)]; !repeated {
			triggers, started[v.Text] = append(triggers, rules.Trigger{Text: v.Text}), nil
		}
	}
	for _, t := range tags {
		trigger := r.triggerOf(t, started)
		started[trigger] = append(started[trigger], t)
	}
	var first rules.Choice
	for i, t := range triggers {
		triggers[i].Body = r.anyTag(started[t.Text])
		first = append(first, triggers[i].Body)
	}
	return c.around(first, r.freeText(o, triggers, excluded, !c.atMostOne))
}

func (r *reader) triggerOf(t tag, triggers map[string][]tag) (trigger string) {
	begin := r.text(t.begin)
	for n := range min(len(begin), rules.LongestMarker) {
		if _, ok := triggers[begin[:n+1]]; !ok {
			continue
		}
		if trigger != "" {
			r.failf(t.begin, "the tag begins with the triggers %q and %q, expected only one", trigger, begin[:n+1])
		}
		trigger = begin[:n+1]
	}
	if trigger == "" {
		r.failf(t.begin, "the tag begins with none of the triggers")
	}
	return trigger
}

func (r *reader) dispatch(o *object, end ending) rules.Expr {
	var triggers []rules.Trigger
	loop := r.rules(o, end, func(trigger *jsonvalue.Value, content rules.Expr) {
		text := r.marker(trigger)
		triggers = append(triggers, rules.Trigger{Text: text, Body: rules.Sequence{rules.Markup(text), content}})
	})
	return r.freeText(o, triggers, r.markers(o.optional("excludes")), loop)
}

// rules reads the pairs of a trigger and a format, and whether free text follows each.
func (r *reader) rules(o *object, end ending, each func(trigger *jsonvalue.Value, content rules.Expr)) (loop bool) {
	for _, v := range r.list(o.required("rules")) {
		if pair := r.items(v); len(pair) == 2 {
			each(pair[0], r.format(pair[1], end))
		} else {
			r.failf(v, "expected a trigger and a format")
		}
	}
	v := o.optional("loop")
	return v == nil || r.flag(v)
}

func (r *reader) freeText(o *object, triggers []rules.Trigger, excluded []string, loop bool) rules.Expr {
	if r.err != nil {
		return nil
	}
	e, err := rules.Dispatch(triggers, excluded, loop, r.budget)
	r.check(o.Value, err)
	return e
}
