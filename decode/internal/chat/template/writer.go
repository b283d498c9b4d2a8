package template

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A writer writes tags for the library, with the calls that keep them within the sandbox.
type writer struct {
	strings.Builder
	open []string // for each open block, what must follow its end
}

var (
	assignment = regexp.MustCompile(`(?s)^(\s*set([^=]*)=)(.*)`)
	variable   = regexp.MustCompile(`^[A-Za-z_]\w*(\.\w+)?$`)
	macroName  = regexp.MustCompile(`^\s*macro\s+(\w+)\s*\(`)
)

func (w *writer) writeTag(t tag) (err error) {
	word := t.keyword()
	if t.kind != '{' && t.kind != '%' || word == "raw" || word == "endraw" {
		w.writeLines(t.body)
		return nil
	}
	set, head := assignment.FindStringSubmatch(t.body), ""
	if word == "set" && set != nil {
		head, t.body = set[1], set[3]
	}
	if strings.Contains(head, reserved) {
		return errReserved
	}
	if t.body, err = respell(t.body); err != nil {
		return err
	}
	switch {
	case t.kind == '{':
		fmt.Fprintf(w, "{{ %s }}", t.body)
		return nil
	case head != "":
		fmt.Fprintf(w, "{%% %s%s %%}%s", head, t.body, afterAssignment(strings.TrimSpace(set[2])))
		return nil
	}
	fmt.Fprintf(w, "{%% %s %%}", t.body)
	return w.noteBlock(word, t.body)
}

func afterAssignment(target string) string {
	switch {
	case !variable.MatchString(target):
		return "{{ raise_exception('set takes one variable') }}"
	case strings.Contains(target, "."):
		name, member, _ := strings.Cut(target, ".")
		return fmt.Sprintf("{{ %s(%s['%s']) }}", storedFunction, name, member)
	}
	return fmt.Sprintf("{{ %s(%s) }}", checkFunction, target)
}

// noteBlock follows a statement, which may open or close a block.
func (w *writer) noteBlock(word, body string) error {
	guard := func(name string) string { return fmt.Sprintf("{%% set %s = %s(%[1]s) %%}", name, guardFunction) }
	switch word {
	case "macro":
		name := macroName.FindStringSubmatch(body)
		if name == nil {
			return errors.New("a macro needs a name and brackets")
		}
		w.WriteString(guard("caller"))
		w.open = append(w.open, guard(name[1]))
	case "if", "for", "set", "call", "filter", "generation":
		w.open = append(w.open, "")
	default:
		if last := len(w.open) - 1; last >= 0 && strings.HasPrefix(word, "end") {
			w.WriteString(w.open[last])
			w.open = w.open[:last]
		}
	}
	if len(w.open) > maxDepth {
		return fmt.Errorf("blocks nest more than %d deep", maxDepth)
	}
	return nil
}

// writeLines writes a comment that spans as many lines as text.
func (w *writer) writeLines(text string) {
	if n := strings.Count(text, "\n"); n > 0 {
		fmt.Fprintf(w, "{#%s#}", strings.Repeat("\n", n))
	}
}
