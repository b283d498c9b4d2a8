package lark

const (
	sign     = `[+-]?`
	exponent = `[eE]` + sign + `[0-9]+`
	decimal  = `([0-9]+\.[0-9]*|\.[0-9]+)`
	float    = `([0-9]+` + exponent + `|` + decimal + `(` + exponent + `)?)`
	number   = `([0-9]+|` + decimal + `)(` + exponent + `)?`
)

// common has the terminals of Lark's module of that name, as regular expressions.
var common = map[string]string{
	"DIGIT":         `[0-9]`,
	"HEXDIGIT":      `[0-9a-fA-F]`,
	"INT":           `[0-9]+`,
	"SIGNED_INT":    sign + `[0-9]+`,
	"DECIMAL":       decimal,
	"_EXP":          exponent,
	"FLOAT":         float,
	"SIGNED_FLOAT":  sign + float,
	"NUMBER":        number,
	"SIGNED_NUMBER": sign + number,

	"ESCAPED_STRING": `"([^"\\\n]|\\.)*"`,

	"LCASE_LETTER": `[a-z]`,
	"UCASE_LETTER": `[A-Z]`,
	"LETTER":       `[a-zA-Z]`,
	"WORD":         `[a-zA-Z]+`,
	"CNAME":        `[a-zA-Z_][a-zA-Z_0-9]*`,

	"WS_INLINE": `[ \t]+`,
	"WS":        `[ \t\n\f\r]+`,
	"CR":        `\r`,
	"LF":        `\n`,
	"NEWLINE":   `(\r?\n)+`,

	"SH_COMMENT":  `#.*`,
	"CPP_COMMENT": `\/\/.*`,
	"SQL_COMMENT": `--.*`,
	"C_COMMENT":   `\/\*([^*]|\*+[^*\/])*\*+\/`,
}
