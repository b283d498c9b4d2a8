package astro

import (
	"math"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func cosmology() engines.Sim {
	h0, matter := optional("h0", 40, 100, 67.7), optional("omega_m", 0.05, 1, 0.31)
	return engines.Sim{
		Name: "cosmology",
		Ops: []engines.Op{{
			Name:        "redshift",
			Description: "lookback time, comoving distance and age at a redshift z",
			Params:      []grammar.Param{required("z", 0, 1100), h0, matter},
			Run:         formula(redshift),
		}, {
			Name:        "age",
			Description: "age of the universe today, the time since the Big Bang",
			Params:      []grammar.Param{h0, matter},
			Run:         formula(ageToday),
		}},
		Examples: cosmologyExamples,
	}
}

// A universe is flat, with matter and a cosmological constant but no radiation.
type universe struct {
	hubbleTime float64 // in seconds
	matter     float64
}

func universeOf(args engines.Args) universe {
	return universe{megaparsec / (args["h0"] * kilometre), args["omega_m"]}
}

// expansion is H(z)/H0.
func (u universe) expansion(z float64) float64 {
	return math.Sqrt(u.matter*math.Pow(1+z, 3) + 1 - u.matter)
}

func (u universe) age(z float64) float64 {
	matterOnly := 2 * u.hubbleTime / (3 * math.Sqrt(u.matter*math.Pow(1+z, 3)))
	if u.matter == 1 {
		return matterOnly
	}
	x := math.Sqrt((1 - u.matter) / u.matter / math.Pow(1+z, 3))
	return matterOnly * math.Asinh(x) / x
}

// lookback is an integral, since a difference of ages cancels at a small z.
func (u universe) lookback(z float64) float64 {
	return u.hubbleTime * integrate(func(z float64) float64 { return 1 / ((1 + z) * u.expansion(z)) }, z)
}

func (u universe) comoving(z float64) float64 {
	return lightSpeed * u.hubbleTime * integrate(func(z float64) float64 { return 1 / u.expansion(z) }, z)
}

// integrate applies Simpson's rule to f from 0 to z, in even steps of ln(1+z),
// over which these integrands are smooth up to the highest redshift.
func integrate(f func(z float64) float64, z float64) float64 {
	const steps = 256
	h := math.Log1p(z) / steps
	at := func(i float64) float64 { return f(math.Expm1(i*h)) * math.Exp(i*h) }
	sum := 0.0
	for i := 0.0; i < steps; i++ {
		sum += at(i) + 4*at(i+0.5) + at(i+1)
	}
	return sum * h / 6
}

func redshift(args engines.Args) engines.Result {
	u, z := universeOf(args), args["z"]
	return engines.Result{
		value("age_gyr", "age", u.age(z)/gigayear, "Gyr"),
		value("lookback_gyr", "lookback time", u.lookback(z)/gigayear, "Gyr"),
		value("comoving_mpc", "comoving distance", u.comoving(z)/megaparsec, "Mpc"),
	}
}

func ageToday(args engines.Args) engines.Result {
	return engines.Result{value("age_gyr", "age", universeOf(args).age(0)/gigayear, "Gyr")}
}
