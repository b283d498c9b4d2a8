package repair_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/repair"
)

// In the tables, S_ stands for a schema, and ' for a double quote.
var expand = strings.NewReplacer("S_", `{"type":"object"}`, "'", `"`).Replace

func parse(t testing.TB, source string) *jsonvalue.Value {
	v, err := jsonvalue.Parse(source)
	require.NoError(t, err, source)
	return v
}

func assertRepairs(t *testing.T, table map[string]string) {
	t.Helper()
	for source, want := range table {
		source, want = expand(source), expand(want)
		root, changed, err := repair.Schema(parse(t, source), "", machine.DefaultBudget())
		if assert.NoError(t, err, source) {
			assert.Equal(t, want, jsonvalue.Write(root), source)
			assert.Equal(t, want != source, changed, source)
		}
	}
}

const (
	format      = `{'type':'json_schema','json_schema':{'name':'p','strict':true,'schema':S_}}`
	tool        = `{'type':'function','function':{'name':'f','description':'d','parameters':S_}}`
	noArguments = `{'type':'object','properties':{},'additionalProperties':false}`
	draft3      = `'$schema':'http://json-schema.org/draft-03/schema#'`
	draft4      = `'$schema':'http://json-schema.org/draft-04/schema#'`
)

var wrappers = map[string]string{
	`{'model':'m','messages':[],'format':S_}`: `S_`,
	`{'guided_json':S_}`:                      `S_`,
	`{'structured_outputs':{'json':S_}}`:      `S_`,
	`{'message':'m','requestedSchema':S_}`:    `S_`,
	`{'jsonSchema':S_}`:                       `S_`,
	format:                                    `S_`,
	`{'model':'m','tools':[{'name':'f','parameters':true}],'response_format':` + format + `}`: `S_`,
	`{'name':'p','schema':S_}`:                                          `S_`,
	`{'schema':S_}`:                                                     `S_`,
	`{'type':'json_schema','json_schema':S_}`:                           `S_`,
	`{'type':'json_object','schema':S_}`:                                `S_`,
	`{'response_format':{'type':'json_object'}}`:                        `S_`,
	`{'text':{'format':{'type':'json_schema','name':'p','schema':S_}}}`: `S_`,
	`{'output_config':{'format':{'type':'json_schema','schema':S_}}}`:   `S_`,
	`{'name':'p','schema':{'name':'p','schema':S_}}`:                    `S_`,
	tool:             `S_`,
	`[` + tool + `]`: `S_`,
	`{'type':'function','name':'f','parameters':S_,'strict':null}`:                                    `S_`,
	`{'type':'custom','name':'f','input_schema':S_,'cache_control':{'type':'ephemeral'}}`:             `S_`,
	`{'jsonrpc':'2.0','id':1,'result':{'tools':[{'name':'f','inputSchema':S_,'outputSchema':true}]}}`: `S_`,
	`{'toolSpec':{'name':'f','inputSchema':{'json':S_}}}`:                                             `S_`,
	`{'generationConfig':{'responseMimeType':'application/json','responseSchema':{'type':'OBJECT'}}}`: `S_`,
	`{'tools':[{'functionDeclarations':[{'name':'f','parameters':S_}]}]}`:                             `S_`,
	`{'type':'function','function':{'name':'f'}}`:                                                     noArguments,
	`{'name':'f','parameters':{}}`:                                                                    `S_`,
	`{'name':'f','parameters':null}`:                                                                  noArguments,
	`{'name':'f','inputSchema':[]}`:                                                                   noArguments,
	`{'$defs':{'a':{'type':'int'}},'name':'p','schema':{'$ref':'#/$defs/a'}}`:                         `{'$ref':'#/$defs/a','$defs':{'a':{'type':'integer'}}}`,
	`{'name':'p','schema':{'$ref':'#/schema/$defs/a','$defs':{'a':S_}}}`:                              `{'$ref':'#/$defs/a','$defs':{'a':S_}}`,
}

func TestWrappers(t *testing.T) { assertRepairs(t, wrappers) }

var blanks = map[string]string{
	`{'type':'object','properties':null,'required':null,'enum':null,'$ref':null,'$defs':null,'description':null}`: `S_`,
	`{'type':'object','required':{},'allOf':[],'anyOf':[],'oneOf':[],'format':''}`:                                `S_`,
	`{'type':'','const':null,'default':null}`:                                                                     `{'const':null,'default':null}`,
	`{'properties':[],'$defs':[],'items':[],'additionalProperties':[]}`:                                           `{'properties':{},'$defs':{},'items':{},'additionalProperties':{}}`,
	`{'properties':{'a':[],'b':null,'required':{'items':null}}}`:                                                  `{'properties':{'a':{},'b':{},'required':{}}}`,
	`{'anyOf':[{'type':null},{'type':null,'enum':[1]}]}`:                                                          `{'anyOf':[{'type':'null'},{'enum':[1]}]}`,
	`{'type':'int','minimum':'-1','maximum':'1.5e3','multipleOf':'two'}`:                                          `{'type':'integer','minimum':-1,'maximum':1.5e3,'multipleOf':'two'}`,
	`{'uniqueItems':'true','additionalProperties':'false'}`:                                                       `{'uniqueItems':true,'additionalProperties':false}`,
	`{'properties':{'required':['a'],'a':{'type':'str'}}}`:                                                        `{'properties':{'a':{'type':'string'}},'required':['a']}`,
	`{'minItems':'1','maxItems':'20'}`:                                                                            `{'minItems':1,'maxItems':20}`,
	`{'properties':{'a':S_},'required':'a','dependencies':{'a':'b'}}`:                                             `{'properties':{'a':S_},'required':['a'],'dependencies':{'a':['b']}}`,
}

func TestBlankKeywords(t *testing.T) { assertRepairs(t, blanks) }

var types = map[string]string{
	`{'type':'ARRAY','items':{'type':'String'}}`:                         `{'type':'array','items':{'type':'string'}}`,
	`{'type':['str','int','float','bool','list','dict',null,'None']}`:    `{'type':['string','integer','number','boolean','array','object','null']}`,
	`{'title':'t','type':'any'}`:                                         `{'title':'t'}`,
	`{'type':['string','TYPE_UNSPECIFIED']}`:                             `{}`,
	`{'type':'Optional[List[int]]','title':'t'}`:                         `{'type':['array','null'],'items':{'type':'integer'},'title':'t'}`,
	`{'type':'dict[str, int | None]'}`:                                   `{'type':'object','additionalProperties':{'type':['integer','null']}}`,
	`{'type':'string[][] | null'}`:                                       `{'type':['array','null'],'items':{'type':'array','items':{'type':'string'}}}`,
	`{'type':'Optional[datetime]'}`:                                      `{'type':['string','null'],'format':'date-time'}`,
	`{'type':[]}`:                                                        `{}`,
	`{'type':'Union[set, str]'}`:                                         `{'type':['array','string'],'uniqueItems':true}`,
	`{'type':'INTEGER','enum':['1','x']}`:                                `{'type':'integer','enum':[1,'x']}`,
	`{'properties':{'type':'str'},'items':'number'}`:                     `{'properties':{'type':{'type':'string'}},'items':{'type':'number'}}`,
	`{'properties':{'a':S_,'b':S_,'c':S_},'propertyOrdering':['c','x']}`: `{'properties':{'c':S_,'a':S_,'b':S_},'propertyOrdering':['c','x']}`,
}

func TestTypes(t *testing.T) { assertRepairs(t, types) }

var flags = map[string]string{
	`{'properties':{'a':{'type':'null','required':'true'},'b':{'type':'null','required':'false'}}}`:            `{'properties':{'a':{'type':'null'},'b':{'type':'null'}},'required':['a']}`,
	`{'properties':{'a':{'required':true},'b':{'required':false}}}`:                                            `{'properties':{'a':{},'b':{}},'required':['a']}`,
	`{'required':['b','a'],'properties':{'a':{'required':true},'b':{'required':false},'c':{'required':true}}}`: `{'required':['b','a','c'],'properties':{'a':{},'b':{},'c':{}}}`,
	`{'required':true,'properties':{'a':{'required':true,'properties':{'b':{'required':true}}}}}`:              `{'properties':{'a':{'properties':{'b':{}},'required':['b']}},'required':['a']}`,
	`{'type':'array','required':true,'items':{'required':true}}`:                                               `{'type':'array','items':{}}`,
	`{'$defs':{'d':{'required':true}},'properties':{'a':{'allOf':[{'$ref':'#/$defs/d'}]},'b':{'$ref':'#'}}}`:   `{'$defs':{'d':{}},'properties':{'a':{'allOf':[{'$ref':'#/$defs/d'}]},'b':{'$ref':'#'}},'required':['a']}`,
	`{` + draft3 + `,'required':true,'extends':{'divisibleBy':2,'format':'ip-address'}}`:                       `{` + draft4 + `,'allOf':[{'multipleOf':2,'format':'ipv4'}]}`,
}

func TestDraft3(t *testing.T) { assertRepairs(t, flags) }

var references = map[string]string{
	`{'$ref':'#/$defs/P[a/b]','$defs':{'P[a/b]':S_}}`:              `{'$ref':'#/$defs/P[a~1b]','$defs':{'P[a/b]':S_}}`,
	`{'$ref':'#/$defs/a/b/not','$defs':{'a':{},'a/b':{'not':S_}}}`: `{'$ref':'#/$defs/a~1b/not','$defs':{'a':{},'a/b':{'not':S_}}}`,
	`{'$ref':'#/$defs/a%20~1','$defs':{'a%20~1':S_}}`:              `{'$ref':'#/$defs/a%2520~01','$defs':{'a%20~1':S_}}`,
	`{'$ref':'#$defs/a','$defs':{'a':S_}}`:                         `{'$ref':'#/$defs/a','$defs':{'a':S_}}`,
	`{'$ref':'#/definitions/a','$defs':{'a':S_}}`:                  `{'$ref':'#/$defs/a','$defs':{'a':S_}}`,
	`{'$ref':'#/components/schemas/a','$defs':{'a':S_}}`:           `{'$ref':'#/$defs/a','$defs':{'a':S_}}`,
	// The nearest definition is meant, or else the only one.
	`{'anyOf':[{'$ref':'#/$defs/a','$defs':{'a':true}},{'not':{'$ref':'#/$defs/a'},'$defs':{'a':S_}}]}`: `{'anyOf':[{'$ref':'#/anyOf/0/$defs/a','$defs':{'a':true}},{'not':{'$ref':'#/anyOf/1/$defs/a'},'$defs':{'a':S_}}]}`,
	`{'$ref':'#/$defs/a','not':{'$defs':{'a':S_}},'items':{'$defs':{'a':S_}}}`:                          `{'$ref':'#/not/$defs/a','not':{'$defs':{'a':S_}},'items':{'$defs':{'a':S_}}}`,
	// A target is a schema, wherever it stands.
	`{'$ref':'#/x/a','x':{'a':{'type':'int','not':{'$ref':'#/x/b'}},'b':{'type':'str'},'c':{'type':'str'}}}`: `{'$ref':'#/x/a','x':{'a':{'type':'integer','not':{'$ref':'#/x/b'}},'b':{'type':'string'},'c':{'type':'str'}}}`,
}

func TestReferences(t *testing.T) { assertRepairs(t, references) }

var untouched = []string{
	`true`, `{}`, `[]`, `[1]`,
	// These are no wrappers.
	`{'properties':{'name':S_,'schema':S_,'function':S_,'input_schema':S_}}`,
	`{'type':'object','name':'f','parameters':S_}`,
	`{'$ref':'#/schema','name':'p','schema':S_}`,
	`{'format':'date','name':'p','schema':S_}`,
	`{'name':S_,'schema':S_}`,
	`{'model':S_,'format':S_}`,
	`{'description':'d','parameters':S_}`,
	// These are standard.
	`{'enum':[],'required':[],'dependencies':{'a':[]},'items':[],'additionalItems':false}`,
	`{'const':{'type':'STRING','required':null},'default':{'properties':[]},'examples':[{'$ref':'#/$defs/x'}]}`,
	`{'type':'integer','enum':['1'],'divisibleBy':2,'extends':{'type':'int'}}`,
	`{'$defs':{'a':true},'items':{'$ref':'#/$defs/a','$defs':{'a':S_}}}`,
	`{'items':{'$id':'i','not':{'$ref':'#/$defs/a','$defs':{'a':true}},'$defs':{'a':S_}}}`,
	// These have no one meaning.
	`{'anyOf':[]}`, `{'not':[]}`, `{'required':'true'}`, `{'minItems':'01'}`, `{'properties':{'type':'object'}}`,
	`{'type':'string','minimum':'2020'}`, `{'properties':{'required':['boolean']}}`, `{'properties':{'a':S_,'required':['a']},'required':[]}`, `{'type':'[]'}`,
	`{'type':'text'}`, `{'type':'date | str'}`, `{'type':'tuple[int, str]'}`, `{'type':'list[int] | list[str]'}`, `{'type':'list[int]','items':S_}`, `{'type':[1]}`,
	`{'$ref':'#/$defs/a','not':{'$defs':{'a':S_}},'items':{'$defs':{'a':{}}}}`,
	`{'$ref':'#/$defs/a/b/c','$defs':{'a':{'b/c':S_},'a/b':{'c':{}}}}`,
}

func TestWhatIsStandardOrAmbiguousStays(t *testing.T) {
	for _, source := range untouched {
		assertRepairs(t, map[string]string{source: source})
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		`{'tools':[{'name':'f','parameters':S_},{'name':'g','parameters':S_}]}`: "/tools: this is a list of 2 tools",
		`[{'name':'f'},{'name':'g','parameters':S_}]`:                           ": this is a list of 2 tools",
		`{'type':'function','function':{'name':'f','params':S_}}`:               `: this "function" object has no schema`,
		`{'type':'json_schema','json_schema':{'name':'p'}}`:                     `: this "json_schema" object has no schema`,
		`{'type':'function','name':'f','parameters':S_,'required':['a']}`:       "/required: it stands in the",
		`{'properties':{'a':S_},'required':true}`:                               "/required: found true, expected an array",
		`{` + draft3 + `,'items':{'disallow':'string'}}`:                        "/items/disallow: unsupported",
	} {
		source = expand(source)
		_, _, err := repair.Schema(parse(t, source), "", machine.DefaultBudget())
		var e *repair.Error
		require.ErrorAs(t, err, &e, source)
		assert.Contains(t, parse(t, source).PointerTo(e.At.Offset)+": "+e.Error(), want)
	}
}

func TestTheSearchForTargetsIsBounded(t *testing.T) {
	refs := strings.Repeat(`{"$ref":"#/a/b/c/d"},`, 20_000)
	source := fmt.Sprintf(`%s{"anyOf":[%s{}]}%s`, strings.Repeat(`{"not":`, 1000), refs, strings.Repeat("}", 1000))
	_, _, err := repair.Schema(parse(t, source), "", machine.DefaultBudget())
	assert.ErrorIs(t, err, machine.ErrLimit)
}

func FuzzRepair(f *testing.F) {
	for _, table := range []map[string]string{wrappers, blanks, types, flags, references} {
		for source := range table {
			f.Add(expand(source))
		}
	}
	for _, source := range untouched {
		f.Add(expand(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		written, err := jsonvalue.Parse(source)
		if err != nil {
			t.Skip()
		}
		document := parse(t, source)
		root, changed, err := repair.Schema(document, "", machine.DefaultBudget())
		if err != nil {
			require.ErrorAs(t, err, new(*repair.Error))
			return
		}
		text := jsonvalue.Write(root)
		require.True(t, changed || text == jsonvalue.Write(written), text)
		parse(t, text) // no key is repeated
		for _, v := range root.All {
			require.Equal(t, v.Offset, written.Follow(written.PointerTo(v.Offset)).Offset, "every value has a place")
		}
		// Unwrapping drops all else in a document, so as a schema that must have meant nothing.
		if s, err := schema.Compile(source, schema.Options{}); err == nil && root != document {
			form := s.Root.Form(new(machine.Meter))
			require.True(t, form.Null && form.True && form.Numbers != nil && form.Texts != nil && form.Arrays != nil && form.Objects != nil)
		}
	})
}
