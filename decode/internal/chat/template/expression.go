package template

// Each method here reads one level of Jinja's grammar of expressions, from the loosest to
// the tightest, and returns the library's source for it.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ardanlabs/jinja"
)

// reserved starts the names that the translation brings in.
const reserved = "flangeway_"

const (
	constantsVariable = reserved + "constants"
	undefinedVariable = reserved + "undefined" // it is never set
)

// A parser translates the expressions of a template, one tag at a time.
type parser struct {
	tokens
	constants []value
	copied    int // bytes: each call copies the code of its operands
	loopUses  int // how often the variable "loop" has been read so far
}

// invoke returns a call of one of the sandbox's functions.
func (p *parser) invoke(function string, args ...string) string {
	code := reserved + function + "(" + strings.Join(args, ", ") + ")"
	if p.copied += len(code); p.copied > maxCopied {
		panic(fault("the expressions nest too deep for their length"))
	}
	return code
}

// quote is for names and signs, which need no escapes.
func quote(word string) string { return "'" + word + "'" }

func bracket(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

// constant keeps a literal from the library, which misreads many.
func (p *parser) constant(v value) string {
	p.constants = append(p.constants, v)
	return fmt.Sprintf("%s[%d]", constantsVariable, len(p.constants)-1)
}

// variable reads a variable's name.
func (p *parser) variable() string {
	name := p.name()
	if strings.HasPrefix(name, reserved) {
		panic(fault("names that start with " + reserved + " are reserved"))
	}
	if name == "null" { // which the library would take for none
		return reserved + name
	}
	return name
}

// tuple reads one item, or several with commas and without brackets.
func (p *parser) tuple(item func() string) string {
	items := []string{item()}
	if !p.at(",") {
		return items[0]
	}
	for p.take(",") && !p.at("", ")", "]") {
		items = append(items, item())
	}
	return p.invoke("tuple", items...)
}

func (p *parser) expression() string {
	code := p.or()
	for p.take("if") {
		condition, otherwise := p.or(), undefinedVariable
		if p.take("else") {
			otherwise = p.expression()
		}
		code = fmt.Sprintf("(%s if %s else %s)", code, condition, otherwise)
	}
	return code
}

func (p *parser) or() string  { return p.logic("or", p.and) }
func (p *parser) and() string { return p.logic("and", p.not) }

func (p *parser) logic(word string, operand func() string) string {
	operands := []string{operand()}
	for p.take(word) {
		operands = append(operands, operand())
	}
	return strings.Join(operands, " "+word+" ")
}

func (p *parser) not() string {
	if p.take("not") {
		return "not " + p.not()
	}
	return p.comparison()
}

func (p *parser) comparison() string {
	chain := []string{p.sum()}
	for p.at("==", "!=", "<", "<=", ">", ">=", "in") || p.at("not") && p.peek(1) == "in" {
		sign := p.next()
		if sign == "not" {
			sign += " " + p.next()
		}
		chain = append(chain, quote(sign), p.sum())
	}
	if len(chain) == 1 {
		return chain[0]
	}
	return p.invoke("compare", chain...)
}

func (p *parser) sum() string           { return p.binary(p.concatenation, "+", "-") }
func (p *parser) concatenation() string { return p.binary(p.product, "~") }
func (p *parser) product() string       { return p.binary(p.power, "*", "/", "//", "%") }
func (p *parser) power() string         { return p.binary(p.filtered, "**") }

// binary reads operands with signs between them, which bind from the left.
func (p *parser) binary(operand func() string, signs ...string) string {
	chain := []string{operand()}
	for p.at(signs...) {
		chain = append(chain, quote(p.next()), operand())
	}
	if len(chain) == 1 {
		return chain[0]
	}
	return p.invoke("operate", chain...)
}

func (p *parser) filtered() string { return p.filters(p.unary()) }

// filters reads the filters, tests and calls that follow an operand.
func (p *parser) filters(code string) string {
	for {
		switch {
		case p.take("|"):
			code = p.filter(code)
		case p.take("is"):
			code = p.test(code)
		case p.at("("):
			code = p.invoke("call", code, p.arguments())
		default:
			return code
		}
	}
}

func (p *parser) filter(code string) string {
	return p.invoke("filter", code, quote(p.name()), p.arguments())
}

func (p *parser) test(code string) string {
	negated, name := p.take("not"), quote(p.name())
	var args string
	// One argument needs no brackets, as in "is sameas false".
	if next := p.peek(0); isQuoted(next) || isNumeral(next) || p.at("[", "{") ||
		isName(next) && !p.at("and", "or", "if", "else", "in", "not", "is") {
		args = bracket(p.postfix(p.primary())) + ", []"
	} else {
		args = p.arguments()
	}
	code = p.invoke("test", code, name, args)
	if negated {
		return "(not " + code + ")"
	}
	return code
}

func (p *parser) unary() string {
	if p.at("-", "+") {
		return p.invoke("sign", quote(p.next()), p.unary())
	}
	return p.postfix(p.primary())
}

func (p *parser) postfix(code string) string {
	for {
		switch {
		case p.at(".") && isNumeral(p.peek(1)):
			p.next()
			code = p.invoke("item", code, p.constant(parseNumeral(p.next())))
		case p.at(".") && p.peek(2) == "(":
			p.next()
			code = p.invoke("callee", code, quote(p.name()))
		case p.take("."):
			code = p.invoke("attribute", code, quote(p.name()))
		case p.take("["):
			code = p.subscript(code)
		case p.at("("):
			code = p.invoke("call", code, p.arguments())
		default:
			return code
		}
	}
}

func (p *parser) subscript(code string) string {
	bounds := []string{code, "none", "none", "none"}
	if !p.at(":") {
		bounds[1] = p.tuple(p.expression)
		if p.take("]") {
			return p.invoke("item", code, bounds[1])
		}
	}
	for i := 2; i < len(bounds) && p.take(":"); i++ {
		if !p.at(":", "]") {
			bounds[i] = p.expression()
		}
	}
	p.expect("]")
	return p.invoke("slice", bounds...)
}

// arguments reads those of a call, if there are any. They become two lists: of the positional
// ones, and of pairs of a name and a value, whose order the library would lose.
func (p *parser) arguments() string {
	var positional, named []string
	var more, moreNamed string
	if p.take("(") {
		p.each(")", func() {
			switch {
			case p.take("*"):
				more += " + " + p.invoke("iterate", p.expression())
			case p.take("**"):
				moreNamed += " + " + p.invoke("pairs", p.expression())
			case p.peek(1) == "=":
				name := p.name()
				p.next()
				named = append(named, bracket(quote(name), p.expression()))
			default:
				positional = append(positional, p.expression())
			}
		})
	}
	return bracket(positional...) + more + ", " + bracket(named...) + moreNamed
}

func (p *parser) primary() string {
	var items []string
	switch token := p.peek(0); {
	case isQuoted(token):
		for isQuoted(p.peek(0)) {
			items = append(items, unquote(p.next()))
		}
		return p.constant(jinja.NewString(strings.Join(items, "")))
	case isNumeral(token):
		return p.constant(parseNumeral(p.next()))
	case p.take("("):
		if p.take(")") {
			return p.invoke("tuple")
		}
		code := p.tuple(p.expression)
		p.expect(")")
		return "(" + code + ")"
	case p.take("["):
		p.each("]", func() { items = append(items, p.expression()) })
		return bracket(items...)
	case p.take("{"):
		p.each("}", func() {
			key := p.expression()
			p.expect(":")
			items = append(items, bracket(key, p.expression()))
		})
		return p.invoke("dict", bracket(items...))
	case !isName(token) || p.at("and", "or", "not", "if", "else", "in", "is"):
		panic(faultf("expected a value, found %q", p.next()))
	case token == "loop" && p.peek(1) == "." && (p.peek(2) == "depth" || p.peek(2) == "depth0"):
		p.tokens = p.tokens[2:] // The library lacks these, and no loop is recursive.
		return map[string]string{"depth": "1", "depth0": "0"}[p.next()]
	case token == "loop":
		p.loopUses++
	}
	return p.variable() // The library knows true, false and none.
}

func parseNumeral(token string) value {
	if n, err := strconv.ParseInt(token, 0, 64); err == nil {
		return jinja.NewInt(n)
	}
	return parseNumber(strings.ReplaceAll(token, "_", ""))
}
