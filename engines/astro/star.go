package astro

import (
	"math"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func star() engines.Sim {
	return engines.Sim{
		Name: "star",
		Ops: []engines.Op{{
			Name:        "blackbody",
			Description: "colour, peak wavelength, brightness and luminosity of a star or blackbody, from its surface temperature by Wien's law",
			Params:      []grammar.Param{required("temperature_k", 100, 1e6), optional("radius_rsun", 0.001, 2000, 1)},
			Run:         formula(blackbody),
		}, {
			Name:        "distance",
			Description: "distance in parsecs or light years, from a parallax in milliarcseconds or a distance modulus",
			Params:      []grammar.Param{oneOf("measure", "parallax_mas", 0.001, 1000), oneOf("measure", "modulus", -5, 50)},
			Run:         formula(distance),
		}},
		Examples: starExamples,
	}
}

func blackbody(args engines.Args) engines.Result {
	t, r := args["temperature_k"], args["radius_rsun"]*sunRadius
	return engines.Result{
		value("peak_nm", "peak", wien/t/nanometre, "nm"),
		value("luminosity_lsun", "luminosity", 4*math.Pi*r*r*stefanBoltzmann*t*t*t*t/sunLuminosity, "Lsun"),
	}
}

func distance(args engines.Args) engines.Result {
	parsecs := math.Pow(10, args["modulus"]/5+1)
	if mas, ok := args["parallax_mas"]; ok {
		parsecs = 1000 / mas
	}
	return engines.Result{
		value("distance_pc", "distance", parsecs, "pc"),
		value("distance_ly", "distance", parsecs*parsec/lightYear, "ly"),
	}
}
