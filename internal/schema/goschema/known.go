package goschema

import (
	"regexp"

	"github.com/flangeway/flangeway/internal/schema"
)

const (
	// timePattern takes from the format date-time what time.Time refuses: a leap
	// second, and a lower-case t or z.
	timePattern = `T\d\d:\d\d:[0-5][^z]*$`
	// midnightPattern leaves only the day to choose. A time.Time cannot read a bare date.
	midnightPattern = `T00:00:00Z$`

	clockPattern = `([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?`
	portPattern  = `(0|[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])`
	ulidPattern  = `^[0-7][0-9A-HJKMNP-TV-Z]{25}$`
)

var (
	datePattern, _ = schema.FormatPattern("date")
	ipv4Pattern, _ = schema.FormatPattern("ipv4")
	ipv6Pattern, _ = schema.FormatPattern("ipv6")

	prefixPattern   = `^(` + ipv4Pattern + `/([12]?\d|3[0-2])|` + ipv6Pattern + `/([1-9]?\d|1[01]\d|12[0-8]))$`
	addrPortPattern = `^(` + ipv4Pattern + `|\[` + ipv6Pattern + `\]):` + portPattern + `$`

	ipAddress = ofType("string").with("anyOf", array(
		object{}.with("format", text("ipv4")).value(),
		object{}.with("format", text("ipv6")).value(),
	))
	logLevel = matching(`^(DEBUG|INFO|WARN|ERROR)([+-][1-9]\d{0,3})?$`)
	uuid     = formatted("uuid")
	nullUUID = uuid.ofTypes("string", "null")

	decimalText   = matching(`^-?` + natural + `(\.\d{1,100})?$`)
	civilTime     = matching(`^` + clockPattern + `$`)
	civilDateTime = matching(`^` + datePattern + `T` + clockPattern + `$`)
)

// knownTypes has the types of the standard library, and of some that are nearly as common, that
// are not read by their kind. Each schema allows the usual spellings, and nothing that the type refuses.
var knownTypes = map[string]object{
	"encoding/json.Number":         ofType("number"),
	"encoding/json.RawMessage":     {},
	"encoding/json/jsontext.Value": {},
	"log/slog.Level":               logLevel,
	"log/slog.LevelVar":            logLevel,
	"math/big.Float":               matching(`^-?` + natural + `(\.\d+)?(e[+-]?\d{1,4})?$`),
	"math/big.Int":                 ofType("integer"),
	"math/big.Rat":                 matching(`^-?` + natural + `(/[1-9]\d*|\.\d{1,100})?$`),
	"net.IP":                       ipAddress,
	"net/netip.Addr":               ipAddress,
	"net/netip.AddrPort":           matching(addrPortPattern),
	"net/netip.Prefix":             matching(prefixPattern),
	"time.Time":                    formatted("date-time").with("pattern", text(timePattern)),

	"cloud.google.com/go/civil.Date":            formatted("date"),
	"cloud.google.com/go/civil.DateTime":        civilDateTime,
	"cloud.google.com/go/civil.Time":            civilTime,
	"github.com/gofrs/uuid.NullUUID":            nullUUID,
	"github.com/gofrs/uuid.UUID":                uuid,
	"github.com/golang-sql/civil.Date":          formatted("date"),
	"github.com/golang-sql/civil.DateTime":      civilDateTime,
	"github.com/golang-sql/civil.Time":          civilTime,
	"github.com/google/uuid.NullUUID":           nullUUID,
	"github.com/google/uuid.UUID":               uuid,
	"github.com/oklog/ulid.ULID":                matching(ulidPattern),
	"github.com/shopspring/decimal.Decimal":     decimalText,
	"github.com/shopspring/decimal.NullDecimal": decimalText.ofTypes("string", "null"),
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

func known(t *Type) (object, bool) {
	s, ok := knownTypes[majorVersion.ReplaceAllString(t.Package, "")+"."+t.Name]
	return s, ok
}

// isDecimal reports whether a known type also reads numbers. It is a string unless a tag or an
// option asks for one, because only a pattern can keep an exponent within what it reads.
func (t *Type) isDecimal() bool {
	return t.is("github.com/shopspring/decimal", "Decimal") || t.is("github.com/shopspring/decimal", "NullDecimal")
}

func (t *Type) is(pkg, name string) bool { return t.Package == pkg && t.Name == name }
