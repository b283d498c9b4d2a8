package astro

import (
	"math"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func orbit() engines.Sim {
	return engines.Sim{
		Name: "orbit",
		Ops: []engines.Op{{
			Name:        "period",
			Description: "orbital period, year or speed of a planet, asteroid or comet, from its semi-major axis by Kepler's law",
			Params:      []grammar.Param{required("a_au", 0.001, 1e6), optional("star_msun", 0.01, 1000, 1)},
			Run:         formula(planetPeriod),
		}, {
			Name:        "hohmann",
			Description: "Hohmann transfer: flight or travel time, burns and delta-v of a trip, mission or probe to reach another orbit",
			Params:      []grammar.Param{optional("from_au", 0.01, 1000, 1), required("to_au", 0.01, 1000)},
			Run:         formula(hohmann),
		}},
		Examples: orbitExamples,
	}
}

func satellite() engines.Sim {
	return engines.Sim{
		Name: "satellite",
		Ops: []engines.Op{{
			Name:        "circular",
			Description: "altitude or height, period, speed or velocity of a satellite or space station in a circular orbit above the Earth",
			Params:      []grammar.Param{oneOf("size", "altitude_km", 100, 1e6), oneOf("size", "period_min", 87, 1e5)},
			Run:         formula(circular),
		}},
		Examples: satelliteExamples,
	}
}

// period is Kepler's third law for an orbit of semi-major axis a.
func period(gm, a float64) float64 { return 2 * math.Pi * math.Sqrt(a*a*a/gm) }

// speed is the vis-viva equation: the speed at distance r on such an orbit.
func speed(gm, a, r float64) float64 { return math.Sqrt(gm * (2/r - 1/a)) }

func planetPeriod(args engines.Args) engines.Result {
	gm, a := args["star_msun"]*sunGM, args["a_au"]*au
	return engines.Result{
		value("period_yr", "period", period(gm, a)/year, "yr"),
		value("speed_kms", "speed", speed(gm, a, a)/kilometre, "km/s"),
	}
}

func hohmann(args engines.Args) engines.Result {
	from, to := args["from_au"]*au, args["to_au"]*au
	a := (from + to) / 2
	burn := func(r float64) float64 { return math.Abs(speed(sunGM, a, r) - speed(sunGM, r, r)) }
	return engines.Result{
		value("transfer_days", "transfer", period(sunGM, a)/2/day, "days"),
		value("delta_v_kms", "delta-v", (burn(from)+burn(to))/kilometre, "km/s"),
	}
}

func circular(args engines.Args) engines.Result {
	r := earthRadius + args["altitude_km"]*kilometre
	if minutes, ok := args["period_min"]; ok {
		rate := 2 * math.Pi / (minutes * minute)
		r = math.Cbrt(earthGM / (rate * rate))
	}
	return engines.Result{
		value("altitude_km", "altitude", (r-earthRadius)/kilometre, "km"),
		value("period_min", "period", period(earthGM, r)/minute, "min"),
		value("speed_kms", "speed", speed(earthGM, r, r)/kilometre, "km/s"),
	}
}
