package template

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ardanlabs/jinja"
)

// A writer writes a template's tags for the library.
type writer struct {
	parser
	line int
	open []*block // the first is the template itself
}

// A block gathers its body, since what goes before that depends on what it sets.
type block struct {
	keyword  string
	line     int
	body     strings.Builder
	assigned []string // the variables that are set in its scope
	hasElse  bool
	close    func(*block) // writes all of it into the block around it
}

// The variables of the translation.
const (
	itemVariable     = reserved + "current"
	keptVariable     = reserved + "kept"
	capturedVariable = reserved + "captured"
	argsVariable     = reserved + "args"
	namedVariable    = reserved + "named"
)

func (w *writer) inner() *block { return w.open[len(w.open)-1] }

func (w *writer) write(code string) { w.inner().body.WriteString(code) }

// statement ends its line, which the library trims again. For each statement it
// searches for the nearest text, and that would take quadratic time if there were none.
func (w *writer) statement(format string, args ...any) {
	w.write("{% " + fmt.Sprintf(format, args...) + " %}\n")
}

// located makes an expression tell the sandbox its line, for errors.
func (w *writer) located(code string) string {
	return "(" + w.invoke("line", strconv.Itoa(w.line)) + " or " + code + ")"
}

func (w *writer) print(code string) { w.write("{{ " + w.invoke("print", code) + " }}") }

func (w *writer) writeText(text string) {
	if text != "" {
		w.write("{{ " + w.constant(jinja.NewString(text)) + " }}")
	}
}

func (w *writer) writeTag(t tag) {
	if t.kind != '{' && t.kind != '%' {
		return
	}
	w.tokens = tokenize(t.body)
	if t.kind == '{' {
		w.print(w.located(w.tuple(w.expression)))
	} else {
		w.writeStatement(w.name())
		w.take(":") // as in Python
	}
	if len(w.tokens) > 0 {
		panic(faultf("unexpected %q", w.next()))
	}
}

func (w *writer) writeStatement(word string) {
	switch word {
	case "raw", "endraw":
	case "if":
		w.writeIf()
	case "elif", "else":
		w.writeBranch(word)
	case "for":
		w.writeFor()
	case "break", "continue":
		if !slices.ContainsFunc(w.open, func(b *block) bool { return b.keyword == "for" }) {
			panic(faultf("%s is outside a loop", word))
		}
		w.statement("%s", word)
	case "set":
		w.writeSet()
	case "with":
		w.writeWith()
	case "generation":
		w.begin(word, w.writeScoped)
	case "filter":
		code := w.located(w.filters(w.filter(capturedVariable)))
		w.capture(word, func() { w.print(code) })
	case "macro":
		name := w.variable()
		w.note(name)
		w.writeMacro(word, "macro "+name+"("+argsVariable+", "+namedVariable+")", w.parameters())
	case "call":
		parameters := w.parameters()
		call := w.filtered()
		if !strings.HasPrefix(call, reserved+"call(") {
			panic(fault("call needs a macro with brackets"))
		}
		w.writeMacro(word, "call("+argsVariable+", "+namedVariable+") "+call, parameters)
	default:
		w.end(word)
	}
}

func (w *writer) begin(keyword string, close func(*block)) {
	if len(w.open) > maxDepth {
		panic(faultf("blocks nest more than %d deep", maxDepth))
	}
	w.open = append(w.open, &block{keyword: keyword, line: w.line, close: close})
}

func (w *writer) end(word string) {
	b := w.inner()
	switch {
	case !strings.HasPrefix(word, "end"):
		panic(faultf("the statement %s is not supported", word))
	case b.keyword == "" || word != "end"+b.keyword:
		panic(faultf("unexpected %s", word))
	}
	w.open = w.open[:len(w.open)-1]
	b.close(b)
}

// finish returns all that was written.
func (w *writer) finish() string {
	b := w.inner()
	if b.keyword != "" {
		w.line = b.line
		panic(faultf("%s is never closed", b.keyword))
	}
	return b.body.String()
}

func (w *writer) writeIf() {
	condition := w.located(w.tuple(w.expression))
	w.begin("if", func(b *block) {
		w.statement("if %s", condition)
		w.write(b.body.String())
		w.statement("endif")
		w.note(b.assigned...) // An if has no scope of its own.
	})
}

func (w *writer) writeBranch(word string) {
	b := w.inner()
	switch {
	case b.hasElse, b.keyword != "if" && (b.keyword != "for" || word != "else"):
		panic(faultf("unexpected %s", word))
	case word == "elif":
		w.statement("elif %s", w.located(w.tuple(w.expression)))
	default:
		b.hasElse = true
		w.statement("else")
	}
}

func (w *writer) writeFor() {
	assign := w.targets()
	w.expect("in")
	items, condition := w.located(w.invoke("iterate", w.tuple(w.or))), ""
	if w.take("if") {
		condition = w.located(w.expression())
	}
	if w.at("recursive") {
		panic(fault("recursive loops are not supported"))
	}
	current, loopUses := w.located(itemVariable), w.loopUses

	w.begin("for", func(b *block) {
		restore := w.save(b.assigned)
		head := func() {
			w.statement("for %s in %s", itemVariable, items)
			restore() // The library would carry them from one round to the next.
			assign(current)
			if condition != "" {
				w.statement("if not (%s)", condition)
				w.write("{% continue %}{% endif %}")
			}
		}
		outer := w.inner().assigned // The targets live in the library's scope for the loop.
		// Jinja tests each item only when its turn comes, but "loop" and "else" must not see those that fail.
		if condition != "" && (w.loopUses > loopUses || b.hasElse) {
			w.statement("set %s = []", keptVariable)
			head()
			w.write("{{ " + keptVariable + ".append(" + itemVariable + ") }}{% endfor %}")
			items, condition = keptVariable, ""
		}
		head()
		w.inner().assigned = outer
		w.write(b.body.String())
		w.statement("endfor")
		restore() // The library runs the else in the outer scope.
	})
}

func (w *writer) writeSet() {
	assign := w.targets()
	if w.take("=") {
		assign(w.located(w.tuple(w.expression)))
		return
	}
	code := w.located(w.filters(capturedVariable))
	w.capture("set", func() { assign(code) })
}

func (w *writer) writeWith() {
	var assigns []func(string)
	var values []string
	for !w.at("") {
		assigns = append(assigns, w.target())
		w.expect("=")
		values = append(values, w.expression())
		w.take(",")
	}
	w.begin("with", w.writeScoped)
	w.unpack(assigns, w.located(bracket(values...)))
}

// capture begins a block whose text goes into capturedVariable, for use.
func (w *writer) capture(keyword string, use func()) {
	w.begin(keyword, func(b *block) {
		w.statement("set %s", capturedVariable)
		w.writeScoped(b)
		w.statement("endset")
		use()
	})
}

// writeScoped writes a body, and undoes what it sets.
func (w *writer) writeScoped(b *block) {
	restore := w.save(b.assigned)
	w.write(b.body.String())
	restore()
}

// save copies some variables aside, and returns what writes the way back.
func (w *writer) save(names []string) (restore func()) {
	prefix := fmt.Sprintf("%ssaved%d_", reserved, len(w.open))
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names {
		w.statement("set %s%s = %[2]s", prefix, name)
	}
	return func() {
		for _, name := range names {
			w.statement("set %s = %s%[1]s", name, prefix)
		}
	}
}

// note records that variables are set in the innermost block.
func (w *writer) note(names ...string) { w.inner().assigned = append(w.inner().assigned, names...) }

// targets reads what stands before "=" or "in", and returns what writes an assignment to it.
func (w *writer) targets() (assign func(code string)) {
	assigns := []func(string){w.target()}
	if !w.at(",") {
		return assigns[0]
	}
	for w.take(",") && !w.at("=", "in", ")") {
		assigns = append(assigns, w.target())
	}
	return func(code string) { w.unpack(assigns, code) }
}

func (w *writer) target() (assign func(code string)) {
	if w.take("(") {
		assign = w.targets()
		w.expect(")")
		return assign
	}
	name := w.variable()
	if w.take(".") {
		member := quote(w.name())
		return func(code string) { w.write("{{ " + w.invoke("store", name, member, code) + " }}") }
	}
	return func(code string) {
		w.note(name)
		w.statement("set %s = %s", name, code)
	}
}

func (w *writer) unpack(assigns []func(string), code string) {
	// A target may be a tuple itself, so each has a variable of its own.
	items := fmt.Sprintf("%sunpacked%d", reserved, w.inner().body.Len())
	w.statement("set %s = %s", items, w.invoke("unpack", code, strconv.Itoa(len(assigns))))
	for i, assign := range assigns {
		assign(fmt.Sprintf("%s[%d]", items, i))
	}
}

// A parameter is a macro's, with the code for its default.
type parameter struct{ name, fallback string }

func (w *writer) parameters() (all []parameter) {
	if w.take("(") {
		w.each(")", func() {
			p := parameter{w.variable(), undefinedVariable}
			if w.take("=") {
				p.fallback = w.located(w.expression())
			}
			all = append(all, p)
		})
	}
	return all
}

// writeMacro begins a macro or a caller. To the library it has two parameters, all positional
// and all named arguments, because it would cut a default at any comma.
func (w *writer) writeMacro(keyword, head string, parameters []parameter) {
	w.begin(keyword, func(b *block) {
		w.statement("%s", head)
		w.write(b.body.String())
		w.statement("end%s", keyword)
	})
	var names []string
	for _, p := range parameters {
		names = append(names, quote(p.name))
	}
	w.statement("set varargs = %s", w.invoke("bind", argsVariable, namedVariable, bracket(names...)))
	w.statement("set kwargs = %s", namedVariable)
	for _, p := range parameters {
		w.statement("set %s = %s if '%[1]s' in %[3]s else %s", p.name, w.invoke("take", namedVariable, quote(p.name)), namedVariable, p.fallback)
	}
}
