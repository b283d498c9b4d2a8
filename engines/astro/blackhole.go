package astro

import (
	"math"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func blackHole() engines.Sim {
	return engines.Sim{
		Name: "black_hole",
		Ops: []engines.Op{{
			Name:        "horizon",
			Description: "size of a black hole: event horizon, Schwarzschild or Kerr radius, innermost stable orbit (ISCO)",
			Params:      []grammar.Param{required("mass_msun", 1e-9, 1e12), optional("spin", 0, 0.998, 0)},
			Run:         formula(horizon),
		}, {
			Name:        "hawking",
			Description: "Hawking radiation of a black hole: how hot or cold it is, its temperature, lifetime and evaporation",
			Params:      []grammar.Param{oneOf("mass", "mass_kg", 1, 1e42), oneOf("mass", "mass_msun", 1e-30, 1e12)},
			Run:         formula(hawking),
		}},
		Examples: blackHoleExamples,
	}
}

// horizon gives the Kerr outer horizon and the innermost stable prograde orbit.
func horizon(args engines.Args) engines.Result {
	rg, a := args["mass_msun"]*sunGM/(lightSpeed*lightSpeed), args["spin"]
	z1 := 1 + math.Cbrt(1-a*a)*(math.Cbrt(1+a)+math.Cbrt(1-a))
	z2 := math.Sqrt(3*a*a + z1*z1)
	// At a tiny spin, rounding can leave z1 just above 3.
	isco := 3 + z2 - math.Sqrt(max(0, 3-z1)*(3+z1+2*z2))
	return engines.Result{
		value("horizon_km", "horizon", rg*(1+math.Sqrt(1-a*a))/kilometre, "km"),
		value("isco_km", "innermost stable orbit", rg*isco/kilometre, "km"),
	}
}

func hawking(args engines.Args) engines.Result {
	const c, g = lightSpeed, gravitation
	m, ok := args["mass_kg"]
	if !ok {
		m = args["mass_msun"] * sunMass
	}
	return engines.Result{
		value("temperature_k", "temperature", hBar*c*c*c/(8*math.Pi*g*boltzmann)/m, "K"),
		value("lifetime_yr", "lifetime", 5120*math.Pi*g*g/(hBar*c*c*c*c)*m*m*m/year, "yr"),
	}
}
