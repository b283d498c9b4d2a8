package goschema

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A tagCase is a field with the schema that it should get, and a part of its only warning, if any.
type tagCase struct {
	example            any
	tag, want, warning string
}

func checkTags(t *testing.T, cases []tagCase) {
	t.Helper()
	for _, c := range cases {
		field := reflect.StructField{Name: "F", Type: reflect.TypeOf(c.example), Tag: reflect.StructTag(c.tag)}
		written, err := Write(Reflect(reflect.StructOf([]reflect.StructField{field})))
		if !assert.NoError(t, err, c.tag) {
			continue
		}
		root := parse(t, written.Text)
		got := encode(root.Get("properties").Items[0])
		if root.Get("required") == nil {
			got += " optional"
		}
		assert.Equal(t, c.want, got, c.tag)
		if c.warning == "" {
			assert.Empty(t, written.warnings, c.tag)
		} else if assert.Len(t, written.warnings, 1, "%T %s", c.example, c.tag) {
			assert.Regexp(t, `^#/properties/[Ff].*: struct\.F`, written.warnings[0].Error())
			assert.ErrorContains(t, written.warnings[0], c.warning)
		}
	}
}

const (
	anyString = `{"type":"string"}`
	anyNumber = `{"type":"number"}`
)

func TestDescriptionsAsPeopleWriteThem(t *testing.T) {
	var cases []tagCase
	for _, prose := range []string{
		"出发车站的名称", "urgency, 0=none, 1=some", "0=none,1=some", "city", "title", "Format", "the kind, type=any", "the year, min=2020",
		"the old id, deprecated", "results default=10", "format: a date, if known", "a filter, enum:any",
	} {
		cases = append(cases, tagCase{"", `jsonschema:"` + prose + `"`, `{"type":"string","description":"` + prose + `"}`, ""})
	}
	checkTags(t, append(cases, tagCase{"", `jsonschema:"required,City name, in English"`, `{"type":"string","description":"City name, in English"}`, ""}))
}

func TestSlipsAreReadAndTold(t *testing.T) {
	const compass, atLeast = `{"type":"string","enum":["n","s"]}`, `{"type":"number","minimum":1}`
	checkTags(t, []tagCase{
		{0.5, `jsonschema:"minimun=1"`, atLeast, "minimun is read as minimum"},
		{0.5, `jsonschema:"min=1"`, atLeast, "min is read as minimum"},
		{0.5, `jsonschema:"minimum: 1"`, atLeast, "needs an equals sign"},
		{0.5, `jsonshema:"minimum=1"`, atLeast, "jsonshema is read as jsonschema"},
		{0.5, `jsonschema:"required minimum=1"`, atLeast, "minimum needs a comma"},
		{0.5, `jsonschema:"description=a, maximun=1"`, `{"type":"number","maximum":1,"description":"a"}`, "read as maximum"},
		{0.5, `jsonschema:"the size minimum=1"`, `{"type":"number","description":"the size minimum=1"}`, "needs a comma"},
		{0.5, `jsonschema:"minimum"`, `{"type":"number","description":"minimum"}`, "read as a description"},
		{0.5, `jsonschema:"default=many"`, anyNumber, "so it is left out"},
		{0.5, `jsonschema:"between=1"`, anyNumber, "unknown keyword between is not enforced"},
		{"", `jsonschema:"max_length=1"`, `{"type":"string","maxLength":1}`, "read as maxLength"},
		{"", `jsonschema:"max=1"`, `{"type":"string","maxLength":1}`, "read as maxLength"},
		{"", `jsonschema:"description=a,optinal"`, `{"type":"string","description":"a"} optional`, "read as optional"},
		{"", `jsonschema:"description=a,below=3"`, `{"type":"string","description":"a,below=3"}`, "below is no keyword"},
		{"", `jsonschema:"quot"`, `{"type":"string","description":"quot"}`, "read as a description"},
		{"", `jsonschema:"the name quote=true"`, `{"type":"string","description":"the name quote=true"}`, "needs a comma"},
		{"", `jsonschema:"enum=n|s"`, compass, `the values ["n" "s"]`},
		{"", `enum:"n|s"`, compass, "put commas"},
		{"", `jsonschema:"enum=n;s"`, compass, "its own enum="},
		{"", `jsonschema:"enum=n, s,required"`, compass, "its own enum="},
		{"", `jsonschema:"enum=['n', 's']"`, compass, "its own enum="},
		{"", `jsonschema:"enum=n;enum=s"`, compass, "enum needs a comma"},
		{"", `jsonschema:"enum=a|b,enum=||"`, `{"type":"string","enum":["a|b","||"]}`, ""},
		{"", `jsonschema:"const=a|b"`, `{"type":"string","enum":["a|b"]}`, ""},
		{"", `jsonschema:"format=emial"`, anyString, "did you mean email?"},
		{"", `jsonschema_hint:"a"`, anyString, "unknown tag jsonschema_hint"},
		{"", `json:"f, omitempty"`, anyString, "write omitempty"},
		{"", `json:"f,optional"`, anyString, "write omitempty"},
		{"", `json:"f,options=a|b"`, anyString, "enum=a"},
		{"", `json:"f,format:DateOnly"`, anyString, "does not know it"},
		{"", `json:"f,required"`, anyString, ""},
		{"", `pattern:"\d"`, anyString, "double each backslash"},
	})
}

func TestSettingsOfInvopop(t *testing.T) {
	checkTags(t, []tagCase{
		{"", `jsonschema:"type=string,readOnly=true,anchor=a,format=url"`, `{"type":"string","format":"uri","readOnly":true}`, ""},
		{"", `jsonschema:"omitempty,format=password"`, anyString + " optional", ""},
		{"", `jsonschema:"oneof_type=string;null"`, `{"type":["string","null"]}`, ""},
		{"", `jsonschema_extras:"x-a=1,x-a=2,ok=true,maxLength=2"`, `{"type":"string","maxLength":2,"x-a":["1","2"],"ok":true}`, ""},
		{0.5, `jsonschema:"type=integer"`, `{"type":"integer"}`, ""},
		{0.5, `jsonschema:"minimum=1,exclusiveMinimum=true"`, `{"type":"number","minimum":1,"exclusiveMinimum":1}`, ""},
		{true, `json:",string" jsonschema:"type=string"`, `{"type":"string","enum":["true","false"]}`, ""},
		{[]string{}, `jsonschema:"default=a,default=b"`, `{"type":"array","items":{"type":"string"},"default":["a","b"]}`, ""},
		{[]any{}, `jsonschema:"oneof_type=string;integer,minimum=1"`, `{"type":"array","items":{"type":["string","integer"],"minimum":1}}`, ""},
		{[]any{}, `jsonschema:"enum=1,enum=a"`, `{"type":"array","items":{"enum":[1,"a"]}}`, ""},
		{[]any{}, `jsonschema:"maxLength=1"`, `{"type":"array","items":{"type":"string","maxLength":1}}`, ""},
	})
}

func TestTagsGiveASchemaToATypeThatReadsItself(t *testing.T) {
	checkTags(t, []tagCase{
		{word(""), `jsonschema:"format=uuid"`, `{"type":"string","format":"uuid"}`, ""},
		{word(""), `validate:"oneof=a b"`, `{"type":"string","enum":["a","b"]}`, ""},
		{word(""), `swaggertype:"primitive,string"`, anyString, ""},
		{&opaque{}, `jsonschema:"pattern=^a$"`, `{"type":["string","null"],"pattern":"^a$"}`, ""},
		{opaque{}, `jsonschema:"type=number,minimum=0,nullable"`, `{"type":["number","null"],"minimum":0}`, ""},
		{opaque{}, `jsonschema:"type=string" validate:"max=3"`, anyString, "max=3 is not enforced"},
		{[]opaque{}, `format:"date"`, `{"type":"array","items":{"type":"string","format":"date"}}`, ""},
	})
}

func TestSingleTags(t *testing.T) {
	checkTags(t, []tagCase{
		{"", `enum:"oak, elm" description:"A tree." required:"false" nullable:"true"`,
			`{"type":["string","null"],"enum":["oak","elm",null],"description":"A tree."} optional`, ""},
		{"", `json:",omitempty" required:"true" doc:"a,b" minLength:"1" maxlength:"2"`, `{"type":"string","minLength":1,"maxLength":2,"description":"a,b"}`, ""},
		{"", `enum:"[\"a,b\",\"c\"]" examples:"[\"c\"]"`, `{"type":"string","enum":["a,b","c"],"examples":["c"]}`, ""},
		{"", `description:"theirs" jsonschema:"ours too,enum=a,enum=b" enums:"b,c"`, `{"type":"string","enum":["b"],"description":"ours too"}`, ""},
		{0.5, `minimum:"1" max:"2" format:"double" default:"5s" gorm:"size:3" type:"path"`, `{"type":"number","minimum":1,"maximum":2}`, ""},
		{[]float64{}, `enums:"1,2" example:"1,2" uniqueItems:"true"`,
			`{"type":"array","items":{"type":"number","enum":[1,2]},"uniqueItems":true,"examples":[[1,2]]}`, ""},
		{0.5, `enum:"low,high"`, anyNumber, `enum:"low,high" is not enforced: enum=low: expected a JSON number`},
		{0.5, `maxLength:"3"`, anyNumber, "does not apply to float64"},
		{0.5, `swaggertype:"string"`, anyNumber, "reads only the type number"},
		{0.5, `required:"yes"`, anyNumber, "expected true or false"},
		{0.5, `jsonschema:"maximum=1" minimum:"2"`, `{"type":"number","maximum":1}`, "nothing can match"},
		{0.5, `dependentRequired:"G"`, anyNumber, `no key "G"`},
		{"", `type:"string" enum:"InstanceType"`, anyString, "only names an enum"},
	})
}

func TestValidatorRules(t *testing.T) {
	checkTags(t, []tagCase{
		{"", `validate:"oneof=am 'late pm'"`, `{"type":"string","enum":["am","late pm"]}`, ""},
		{"", `validate:"required,min=1,max=3"`, `{"type":"string","minLength":1,"maxLength":3}`, ""},
		{"", `json:",omitempty" binding:"required"`, `{"type":"string","minLength":1}`, ""},
		{"", `validate:"omitempty,oneof=a b"`, `{"type":"string","enum":["","a","b"]}`, ""},
		{"", `validate:"omitempty,len=2"`, `{"type":"string","anyOf":[{"enum":[""]},{"minLength":2,"maxLength":2}]}`, ""},
		{"", `validate:"omitempty,max=2"`, `{"type":"string","maxLength":2}`, ""},
		{new(""), `validate:"required"`, anyString, ""},
		{0.5, `binding:"gte=1"`, `{"type":"number","minimum":1}`, ""},
		{0.5, `binding:"required,min=0"`, `{"type":"number","minimum":0,"exclusiveMinimum":0}`, ""},
		{[]bool{}, `validate:"omitempty,gt=0"`, `{"type":"array","items":{"type":"boolean"},"minItems":1} optional`, ""},
		{uint8(0), `json:",string" validate:"min=7,max=9"`, `{"type":"string","pattern":"^([7-9])$"}`, ""},
		{true, `binding:"required"`, `{"type":"boolean"}`, "use a *bool"},
		{"", `validate:"max=3,eqfield=G"`, `{"type":"string","maxLength":3}`, "eqfield=G is not enforced"},
		{"", `validate:"alpha|mine"`, anyString, "alpha|mine is not enforced"},
		{"", `validate:"datetime=Jan 2"`, anyString, "is not enforced"},
		{"", `validate:"dive,min=1"`, anyString, "dive,min=1 is not enforced"},
		{0.5, `validate:"email"`, anyNumber, "email is not enforced"},
		{0.5, `validate:"min=few"`, anyNumber, "expected a JSON number"},
		{time.Time{}, `validate:"required,gt"`, encode(knownTypes["time.Time"].value()), "gt is not enforced"},
	})
}

type (
	day      time.Time
	secret   struct{ _, n int }
	extended struct{}
)

func (extended) JSONSchemaExtend(*int) {}

func TestTypesThatAreNotWhatTheySeem(t *testing.T) {
	const empty = `{"type":"object","properties":{},"additionalProperties":false}`
	checkTags(t, []tagCase{
		{day{}, ``, empty, "has none of the methods of time.Time"},
		{secret{n: 1}, ``, empty, "has no exported field"},
		{extended{}, ``, empty, "the method JSONSchemaExtend of goschema.extended is not called"},
		{struct{}{}, ``, empty, ""},
		{struct {
			_ struct{} `minProperties:"1" title:"T"`
		}{}, ``, empty, "no key of its own"},
	})
}

func TestKeysThatGoTogether(t *testing.T) {
	source, err := writeText(reflect.TypeFor[struct {
		A, B bool `jsonschema:"oneof_required=pair"`
		C    bool `jsonschema:"oneof_required=alone" dependentRequired:"D"`
		D    bool `jsonschema:"optional"`
	}]())
	require.NoError(t, err)
	_, rest, _ := strings.Cut(source, `"additionalProperties":false,`)
	assert.Equal(t, `"oneOf":[{"required":["A","B"]},{"required":["C"]}],"dependentRequired":{"C":["D"]}}`, rest)
	assert.Nil(t, parse(t, source).Get("required"))
}
