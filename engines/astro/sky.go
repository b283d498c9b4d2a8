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
			Description: "finest detail that a telescope shows",
			Params:      []grammar.Param{required("aperture_mm", 1, 40000), optional("wavelength_nm", 100, 30000, 550)},
			Run:         formula(resolution),
		}},
		Examples: []engines.Example{
			{Question: "What can a 90 mm telescope resolve?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":90}`},
		},
	}
}

func resolution(args engines.Args) engines.Result {
	angle := 1.22 * args["wavelength_nm"] * nanometre / (args["aperture_mm"] * millimetre)
	return engines.Result{value("rayleigh_arcsec", "resolution", angle/arcsecond, "arcsec")}
}
