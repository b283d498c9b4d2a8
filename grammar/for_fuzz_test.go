package grammar_test

import (
	"errors"
	"reflect"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

func FuzzTagsGiveASchemaOrAnError(f *testing.F) {
	types := []any{"", 0, uint8(0), 0.5, true, []string{}, map[string]int{}, new(int), [2]float32{}}
	f.Add(uint8(0), "a,omitempty", "enum=x,enum=y,description=One, or two")
	f.Add(uint8(1), ",string", "minimum=1,multipleOf=2")
	f.Add(uint8(5), "-,", "minItems=1,uniqueItems=true,pattern=^a{1,2}$")
	f.Add(uint8(5), "", "enum=[a|b];min=1 required,type=array")
	f.Add(uint8(6+9), "", "required,min=1,dive,keys,alpha|len=2,endkeys,omitempty,oneof=1 2")
	f.Add(uint8(5+27), "", `["a",1]`)
	keys := []string{"jsonschema", "validate", "jsonschema_extras", "enum", "default", "swaggertype"}
	f.Fuzz(func(t *testing.T, kind uint8, name, settings string) {
		key := keys[int(kind)/len(types)%len(keys)]
		tag := reflect.StructTag("json:" + strconv.Quote(name) + " " + key + ":" + strconv.Quote(settings))
		field := reflect.StructField{Name: "F", Type: reflect.TypeOf(types[int(kind)%len(types)]), Tag: tag}
		schema, err := goschema.Write(goschema.Reflect(reflect.StructOf([]reflect.StructField{field})))
		if err != nil {
			require.ErrorAs(t, err, new(*goschema.Error))
			require.Contains(t, key+name, "jsonschema", "another library's tag is never an error: %v", err)
			return
		}
		if _, err = grammar.JSONSchema([]byte(schema.Text)); err != nil {
			e, ok := errors.AsType[*grammar.SchemaError](err)
			require.True(t, ok && (e.Keyword != "" || errors.Is(e, grammar.ErrUnsatisfiable)), "%v in %s", err, schema.Text)
		}
	})
}
