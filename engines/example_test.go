package engines_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func Example() {
	registry, err := engines.New(engines.Sim{Name: "pendulum", Ops: []engines.Op{{
		Name:        "period",
		Description: "time of one swing",
		Params: []grammar.Param{
			{Name: "length_m", Min: new(0.01), Max: new(100.0), Required: true},
			{Name: "gravity", Min: new(0.1), Default: new(9.81)},
		},
		Run: func(_ context.Context, args engines.Args) (engines.Result, error) {
			seconds := 2 * math.Pi * math.Sqrt(args["length_m"]/args["gravity"])
			return engines.Result{{Name: "period", Number: seconds, Unit: "s"}}, nil
		},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	// A model writes such specs under registry.Grammar().
	fmt.Println(registry.Run(context.Background(), `{"sim":"pendulum","op":"period","length_m":2}`))
	_, err = registry.Validate(`{"sim":"pendulum","op":"period","length_m":-2}`)
	fmt.Println(err)
	// Output:
	// period 2.837 s <nil>
	// engines: invalid spec: pendulum period: length_m is -2, expected a number from 0.01 to 100
}
