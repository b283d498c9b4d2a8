package schema

import (
	"fmt"
	"strings"
	"sync"

	"github.com/flangeway/flangeway/internal/regex"
)

// This file gives each format as regular expressions. Where the valid strings are not
// regular, or validators disagree on them, a format has two: an inner one with only valid
// strings, and an outer one with all of them.

// A format is enforced as a pattern, and perhaps a greatest length.
type format struct {
	inner, outer string
	longest      int
}

// exact is a format whose valid strings are those that match source.
func exact(source string) format { return narrowed(source, source) }

// narrowed is a format that allows only inner, all of which is valid. Under a
// negation it allows only what is not in outer, which holds all that is valid.
func narrowed(inner, outer string) format { return format{inner: inner, outer: outer} }

func (f format) upTo(length int) format {
	f.longest = length
	return f
}

// formatLabel starts the name of a format's pattern.
const formatLabel = "the format "

// formatPatterns parses each format when it is first used.
var formatPatterns = func() map[string]func() pattern {
	parsers := map[string]func() pattern{}
	for name, f := range formats {
		parse := func(source string) *regex.Pattern {
			return must(regex.Search("^(?:" + source + ")$")).Named(formatLabel + name).Trusted()
		}
		parsers[name] = sync.OnceValue(func() pattern { return pattern{inner: parse(f.inner), outer: parse(f.outer)} })
	}
	return parsers
}()

var formats = map[string]format{
	"date":      exact(date),
	"time":      narrowed(clock, looseClock),
	"date-time": narrowed(date+`[Tt]`+clock, date+`[Tt]`+looseClock),
	"duration":  narrowed(duration, `[Pp][\dTtYyMmWwDdHhSs]+`),

	"email":        narrowed(email, `[^]+@[^]+`).upTo(254),
	"idn-email":    narrowed(email+`|`+internationalEmail, `[^]+@[^]+`).upTo(254),
	"hostname":     narrowed(hostname, `[a-zA-Z\d.-]+`).upTo(253),
	"idn-hostname": narrowed(`(?!(?:.*\.)?[^.]{2}--)`+hostname, `[a-zA-Z\d.\x80-\u{10FFFF}-]+`).upTo(253),
	"ipv4":         exact(ipv4),
	"ipv6":         exact(ipv6),

	"uri":           narrowed(uri("", absoluteOnly), scheme+`[!-~]*`),
	"uri-reference": narrowed(uri("", alsoRelative), `[!-~]*`),
	"iri":           narrowed(uri(international, absoluteOnly), scheme+`[^\0- ]*`),
	"iri-reference": narrowed(uri(international, alsoRelative), `[^\0- ]*`),
	"uri-template":  narrowed(uriTemplate, `[^\0- ]*`),
	"uuid":          exact(hex + `{8}(?:-` + hex + `{4}){3}-` + hex + `{12}`),

	"json-pointer":          exact(jsonPointer),
	"relative-json-pointer": narrowed(`(?:0|[1-9]\d*)(?:#|`+jsonPointer+`)`, `\d[\d+-]*(?:#|`+jsonPointer+`)`),
	"regex":                 narrowed(expression(maxGroupDepth), `[^]*`),
}

// Dates and times follow RFC 3339. A leap second is allowed only in UTC.
const (
	leapYear = `(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)`
	date     = `(?:\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|02-(?:0[1-9]|1\d|2[0-8]))|` +
		leapYear + `-02-29)`
	hourMinute = `(?:[01]\d|2[0-3]):[0-5]\d`
	zone       = `(?:[Zz]|[+-]` + hourMinute + `)`
	clock      = `(?:` + hourMinute + `:[0-5]\d(?:\.\d+)?` + zone + `|23:59:60(?:\.\d+)?(?:[Zz]|[+-]00:00))`
	looseClock = hourMinute + `:(?:[0-5]\d|60)(?:\.\d+)?` + zone

	durationTime = `T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)`
	duration     = `P(?:(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)(?:` + durationTime + `)?|` + durationTime + `|\d+W)`
)

// Host names follow RFC 1123, without Punycode, whose validity is not regular.
// Addresses follow RFC 5321.
const (
	hex      = `[\da-fA-F]`
	octet    = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4     = octet + `(?:\.` + octet + `){3}`
	label    = `(?![Xx][Nn]--)[a-zA-Z\d](?:[a-zA-Z\d-]{0,61}[a-zA-Z\d])?`
	hostname = label + `(?:\.` + label + `)*`

	atom      = "[\\w!#$%&'*+/=?^`{|}~-]+"
	localPart = `(?:(?=[^@]{1,64}@)` + atom + `(?:\.` + atom + `)*|"[ !#-\[\]-~]{0,62}")`
	email     = localPart + `@(?:` + hostname + `|\[(?:` + ipv4 + `|IPv6:` + ipv6 + `)\])`
	// RFC 6531 counts bytes, so a local part beyond ASCII gets fewer characters.
	wideAtom           = `(?:` + atom + `|[` + international + `])+`
	internationalEmail = `(?=[^@]{1,16}@.{1,189}$)` + wideAtom + `(?:\.` + wideAtom + `)*@` + hostname

	group   = hex + `{1,4}`
	lastTwo = `(?:` + group + `:` + group + `|` + ipv4 + `)`
	leading = `(?:` + group + `:)`
	ipv6    = `(?:` + leading + `{6}` + lastTwo +
		`|::` + leading + `{5}` + lastTwo +
		`|(?:` + group + `)?::` + leading + `{4}` + lastTwo +
		`|(?:` + leading + `{0,1}` + group + `)?::` + leading + `{3}` + lastTwo +
		`|(?:` + leading + `{0,2}` + group + `)?::` + leading + `{2}` + lastTwo +
		`|(?:` + leading + `{0,3}` + group + `)?::` + leading + lastTwo +
		`|(?:` + leading + `{0,4}` + group + `)?::` + lastTwo +
		`|(?:` + leading + `{0,5}` + group + `)?::` + group +
		`|(?:` + leading + `{0,6}` + group + `)?::)`
)

const (
	scheme        = `[a-zA-Z][a-zA-Z\d+.-]*:`
	percent       = `%` + hex + hex
	international = `\xA0-\uD7FF\uF900-\uFDCF\uFDF0-\uFFEF\u{10000}-\u{1FFFD}\u{20000}-\u{2FFFD}`
	jsonPointer   = `(?:/(?:[^~/]|~[01])*)*`

	variable    = `(?:\w|` + percent + `)(?:\.?(?:\w|` + percent + `))*(?::[1-9]\d{0,3}|\*)?`
	uriTemplate = `(?:[\w!#$&(-/:;=?@\[\]~` + international + `]|` + percent + `|\{[+#./;?&]?` + variable + `(?:,` + variable + `)*\})*`
)

const absoluteOnly, alsoRelative = false, true

// uri follows RFC 3986, with extra characters for RFC 3987. It leaves out the
// hosts that net/url refuses: those with escapes, and future address formats.
func uri(extra string, mayBeRelative bool) string {
	const plain = `\w.~!$&'()*+,;=\-`
	char := func(more string) string { return `(?:[` + plain + extra + more + `]|` + percent + `)` }
	authority := `//(?:(?:[` + plain + `:]|` + percent + `)*@)?(?:\[` + ipv6 + `\]|[` + plain + extra + `]*)(?::\d*)?`
	path := `(?:/` + char(":@/") + `*)?`
	rooted := authority + path + `|/(?:` + char(":@") + char(":@/") + `*)?`
	source := scheme + `(?:` + rooted + `|` + char(":@") + char(":@/") + `*)?`
	if mayBeRelative {
		source = `(?:` + source + `|` + rooted + `|` + char("@") + `+` + path + `)?`
	}
	return source + `(?:\?` + char(":@/?") + `*)?(?:#` + char(":@/?") + `*)?`
}

// maxGroupDepth bounds the groups in the format "regex", since nesting is not regular.
const maxGroupDepth = 3

// expression is the regular expressions, with groups up to a depth, that mean
// something both in ECMAScript and in Go.
func expression(depth int) string {
	const (
		escape = `\\[dDwWsStnrfv^$\\.*+?()\[\]{}|/]`
		// Go refuses nested counts whose product passes 1,000, so groups get none.
		counts = `\{(?:[1-9]?\d,?|[01],[1-9]|[2-5],[5-9]|2,[2-4]|3,[34]|\d,[1-9]\d)\}`
	)
	item := `[^\\\[\]^-]|\\-|` + escape
	for _, ends := range []string{"az", "AZ", "09"} {
		for lo := ends[0]; lo <= ends[1]; lo++ {
			item += fmt.Sprintf("|%c-[%[1]c-%c]", lo, ends[1])
		}
	}
	class := `\[\^?-?(?:` + item + `)+-?\]`
	parts := []string{`[$^|]`, `\\[bB]`, `(?:[^\\^$*+?()\[\]{}|]|` + escape + `|` + class + `)(?:(?:[*+?]|` + counts + `)\??)?`}
	if depth > 0 {
		parts = append(parts, `\((?:\?:)?`+expression(depth-1)+`\)(?:[*+?]\??)?`)
	}
	return `(?:` + strings.Join(parts, "|") + `)*`
}
