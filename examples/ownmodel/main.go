// Ownmodel puts a model of our own behind package decode. It needs no cgo.
//
// The model only counts which byte follows which in a few names. One that calls another
// runtime has the same methods, and gets the same sampling, streams, batches and types.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/flangeway/flangeway/decode"
)

type Moon struct {
	Name  string `json:"name" jsonschema:"pattern=^[A-Z][a-z]+$,minLength=5,maxLength=9"`
	Orbit string `json:"orbit" jsonschema:"enum=prograde,enum=retrograde"`
}

const moons = `Amalthea Ariel Callisto Charon Deimos Dione Enceladus Europa Ganymede Hyperion Iapetus Janus
	Larissa Metis Mimas Miranda Nereid Oberon Pandora Phobos Phoebe Proteus Rhea Tethys Thebe Titan Triton Umbriel`

func main() {
	model, err := train(`"` + strings.Join(strings.Fields(moons), `","`) + `"}`)
	if err != nil {
		log.Fatal(err)
	}
	for seed := range uint64(3) {
		moon, err := invent(context.Background(), model, seed)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%+v\n", moon)
	}
}

func invent(ctx context.Context, model decode.Model, seed uint64) (Moon, error) {
	return decode.Into[Moon](ctx, model, decode.Text("A new moon:"), decode.Temperature(1), decode.Seed(seed))
}
