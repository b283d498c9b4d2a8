package jsonvalue

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The escapes of one letter, and the characters that they stand for.
const (
	escapeLetters = `"\bfnrt/`
	escapedChars  = "\"\\\b\f\n\r\t/"
)

// Unescape returns the character that a backslash and letter stand for.
func Unescape(letter byte) (byte, bool) {
	if i := strings.IndexByte(escapeLetters, letter); i >= 0 {
		return escapedChars[i], true
	}
	return 0, false
}

// Spell returns the usual spelling of s between quotes, which escapes only what
// must be escaped, and in the shortest way.
func Spell(s string) string {
	for i := range len(s) {
		if needsEscape(s[i]) {
			return string(AppendSpelled(nil, s))
		}
	}
	return s
}

// AppendSpelled appends [Spell] of s.
func AppendSpelled[T string | []byte](out []byte, s T) []byte {
	const hex = "0123456789abcdef"
	for i := range len(s) {
		if b := s[i]; !needsEscape(b) {
			out = append(out, b)
		} else if e := strings.IndexByte(escapedChars, b); e >= 0 {
			out = append(out, '\\', escapeLetters[e])
		} else {
			out = append(out, '\\', 'u', '0', '0', hex[b/16], hex[b%16])
		}
	}
	return out
}

func needsEscape(b byte) bool { return b < ' ' || b == '"' || b == '\\' }

// plainByte marks the ASCII characters that stand for themselves in a string.
var plainByte = func() (plain [256]bool) {
	for b := ' '; b < utf8.RuneSelf; b++ {
		plain[b] = b != '"' && b != '\\'
	}
	return plain
}()

func (p *parser) string(text *string) bool {
	var decoded []byte // up to start; nil while there was no escape
	p.at++
	for start := p.at; ; {
		source, at := p.source, p.at
		for at < len(source) && plainByte[source[at]] {
			at++
		}
		p.at = at
		switch {
		case at == len(source):
			return p.expected("a closing quote")
		case source[at] == '"':
			if *text = source[start:at]; decoded != nil {
				*text = string(append(decoded, *text...))
			}
			p.at++
			return true
		case source[at] == '\\':
			r, ok := p.escape()
			if !ok {
				return false
			}
			p.lossy = p.lossy || utf16.IsSurrogate(r)
			decoded = utf8.AppendRune(append(decoded, source[start:at]...), r)
			start = p.at
		case source[at] < ' ':
			return p.fail("a string holds the control character %q unescaped", source[at])
		default:
			r, size := utf8.DecodeRuneInString(source[at:])
			if r == utf8.RuneError && size == 1 {
				return p.fail("the text is not valid UTF-8; if it is in a code page such as Windows-1252, save it as UTF-8")
			}
			p.at += size
		}
	}
}

// escape reads one escaped character. Half a surrogate pair becomes U+FFFD, as
// it does in encoding/json.
func (p *parser) escape() (rune, bool) {
	if p.at+1 < len(p.source) {
		if b, ok := Unescape(p.source[p.at+1]); ok {
			p.at += 2
			return rune(b), true
		}
	}
	r, ok := codeUnit(p.source[p.at:])
	if !ok {
		return 0, p.fail(`a string holds an invalid escape; a backslash itself is written \\`)
	}
	p.at += len(`\u0000`)
	if low, ok := codeUnit(p.source[p.at:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			p.at += len(`\u0000`)
			return pair, true
		}
	}
	return r, true
}

func codeUnit(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
