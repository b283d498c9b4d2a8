package tool_test

import (
	"fmt"
	"log"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func Example() {
	type Place struct {
		City string `json:"city"`
	}
	set, err := tool.NewSet([]tool.Tool{
		tool.For[Place]("get_weather", "The weather in a city."),
		tool.New("get_time", "The time of day.", nil),
	}, tool.Tagged(), tool.Parallel())
	if err != nil {
		log.Fatal(err)
	}

	// A model that has read set.Instructions() writes this under set.Grammar().
	reply, err := set.Parse(`I will look.
<tool_call>
{"name": "get_weather", "arguments": {"city": "Oslo"}}
</tool_call>
<tool_call>
{"name": "get_time", "arguments": {}}
</tool_call>`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Text)
	for _, call := range reply.Calls {
		fmt.Printf("%s %s\n", call.Name, call.Arguments)
	}
	// Output:
	// I will look.
	// get_weather {"city": "Oslo"}
	// get_time {}
}

func ExampleNew() {
	schema := []byte(`{"type": "object", "properties": {"sides": {"enum": [6, 20]}}}`)
	set, err := tool.NewSet([]tool.Tool{tool.New("roll", "Rolls a die.", schema, grammar.ClosedObjects())})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Grammar().Status(`{"name": "roll", "arguments": {"sides": 20}}`))
	fmt.Println(set.Grammar().Status(`{"name": "roll", "arguments": {"sides": 7}}`))
	fmt.Println(set.Grammar().Status(`I would rather not.`))
	// Output:
	// complete
	// invalid
	// complete
}

func ExampleSet_Instructions() {
	set, err := tool.NewSet([]tool.Tool{tool.New("get_time", "The time of day.", nil)}, tool.Tagged())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Instructions())
	// Output:
	// # Tools
	//
	// These are the functions that you can call:
	// <tools>
	// {"type": "function", "function": {"name": "get_time", "description": "The time of day.", "parameters": {"type":"object","properties":{},"additionalProperties":false}}}
	// </tools>
	//
	// Call one function if that helps the user, and otherwise answer in words. Write each call like this:
	// <tool_call>
	// {"name": <function name>, "arguments": <JSON object>}
	// </tool_call>
}
