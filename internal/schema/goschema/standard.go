package goschema

// timePattern takes from the format date-time what time.Time refuses: a leap
// second, and a lower-case t or z.
const timePattern = `T\d\d:\d\d:[0-5][^z]*$`

var ipAddress = ofType("string").with("anyOf", array(
	object{}.with("format", text("ipv4")).value(),
	object{}.with("format", text("ipv6")).value(),
))

// standardTypes has the types of the standard library that are not read by their
// kind. Each schema allows the usual spellings, and nothing that the type refuses.
var standardTypes = map[string]object{
	"encoding/json.Number":         ofType("number"),
	"encoding/json.RawMessage":     {},
	"encoding/json/jsontext.Value": {},
	"log/slog.Level":               matching(`^(DEBUG|INFO|WARN|ERROR)([+-][1-9]\d{0,3})?$`),
	"math/big.Float":               matching(`^-?` + natural + `(\.\d+)?(e[+-]?\d{1,4})?$`),
	"math/big.Int":                 ofType("integer"),
	"math/big.Rat":                 matching(`^-?` + natural + `(/[1-9]\d*|\.\d{1,100})?$`),
	"net.IP":                       ipAddress,
	"net/netip.Addr":               ipAddress,
	"time.Time":                    ofType("string").with("format", text("date-time")).with("pattern", text(timePattern)),
}

func standard(t *Type) (object, bool) {
	s, ok := standardTypes[t.Package+"."+t.Name]
	return s, ok
}
