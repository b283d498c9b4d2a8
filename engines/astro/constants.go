package astro

import "math"

// Constants in SI units: CODATA 2018, and the IAU's nominal values of 2015.
const (
	lightSpeed      = 299792458
	gravitation     = 6.6743e-11
	hBar            = 6.62607015e-34 / (2 * math.Pi)
	boltzmann       = 1.380649e-23
	stefanBoltzmann = 5.670374419e-8
	wien            = 2.897771955e-3

	sunGM         = 1.3271244e20
	sunMass       = sunGM / gravitation
	sunRadius     = 6.957e8
	sunLuminosity = 3.828e26
	earthGM       = 3.986004e14
	earthRadius   = 6.3781e6 // at the equator
)

// Units, in SI units.
const (
	nanometre  = 1e-9
	millimetre = 1e-3
	kilometre  = 1e3
	au         = 149597870700
	lightYear  = lightSpeed * year
	parsec     = au / arcsecond
	megaparsec = 1e6 * parsec

	minute   = 60
	day      = 86400
	year     = 365.25 * day
	gigayear = 1e9 * year

	arcsecond = math.Pi / (180 * 3600)
)
