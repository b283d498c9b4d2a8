package astro

import (
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

func sky() engines.Sim {
	return engines.Sim{
		Name: "sky",
		Ops: []engines.Op{{
			Name:        "resolution",
			Description: "angular resolution, resolving power or diffraction limit of a telescope, mirror, lens or binoculars, by the Rayleigh criterion",
			Params:      []grammar.Param{required("aperture_mm", 1, 40000), optional("wavelength_nm", 100, 30000, 550)},
			Run:         formula(resolution),
		}},
		Examples: skyExamples,
	}
}

func resolution(args engines.Args) engines.Result {
	angle := 1.22 * args["wavelength_nm"] * nanometre / (args["aperture_mm"] * millimetre)
	return engines.Result{value("rayleigh_arcsec", "resolution", angle/arcsecond, "arcsec")}
}
