package astro

import "github.com/flangeway/flangeway/engines"

// Every prompt has the first example of each op, and the rest where the question
// resembles them. So an op's examples vary their words, units and order, and show each
// optional parameter both given and left out. Check a change with `make accuracy SET=tuning`.

var noneExamples = []engines.Example{
	{Question: "Who wrote Hamlet?", Spec: `{"sim":"none"}`},
	{Question: "Why is the sky blue?", Spec: `{"sim":"none"}`},
	{Question: "Hello, can you tell me a joke?", Spec: `{"sim":"none"}`},
	{Question: "What is a nebula, and how do stars form?", Spec: `{"sim":"none"}`},
	{Question: "How many players are there in 2 football teams?", Spec: `{"sim":"none"}`},
	{Question: "Where should I go on holiday?", Spec: `{"sim":"none"}`},
	{Question: "Explain what happens inside a black hole", Spec: `{"sim":"none"}`},
}

var orbitExamples = []engines.Example{
	{Question: "How long is the year of a planet at 3.1 AU?", Spec: `{"sim":"orbit","op":"period","a_au":3.1}`},
	{Question: "Orbital period at 6 AU around a 1.4 solar mass star", Spec: `{"sim":"orbit","op":"period","a_au":6,"star_msun":1.4}`},
	{Question: "How fast does a body 44 AU from the Sun orbit?", Spec: `{"sim":"orbit","op":"period","a_au":44}`},
	{Question: "A star of 0.8 Msun has an exoplanet orbiting at 0.3 AU. What is its speed?", Spec: `{"sim":"orbit","op":"period","star_msun":0.8,"a_au":0.3}`},
	{Question: "My planet circles 9 AU from a star 3 times the Sun's mass. How many years does it take?", Spec: `{"sim":"orbit","op":"period","a_au":9,"star_msun":3}`},
	{Question: "Pluto orbits at 39.5 AU. How long does one revolution take?", Spec: `{"sim":"orbit","op":"period","a_au":39.5}`},
	{Question: "How long is the trip from 0.8 AU to 2.6 AU?", Spec: `{"sim":"orbit","op":"hohmann","from_au":0.8,"to_au":2.6}`},
	{Question: "Hohmann transfer from Earth to Vesta at 2.36 AU", Spec: `{"sim":"orbit","op":"hohmann","from_au":1,"to_au":2.36}`},
	{Question: "Delta-v to get to 12 AU, leaving from 4 AU", Spec: `{"sim":"orbit","op":"hohmann","from_au":4,"to_au":12}`},
	{Question: "Transfer from an orbit at 6.5 AU to one at 1.9 AU", Spec: `{"sim":"orbit","op":"hohmann","from_au":6.5,"to_au":1.9}`},
	{Question: "How many days does a spacecraft need to fly to 0.6 AU?", Spec: `{"sim":"orbit","op":"hohmann","from_au":1,"to_au":0.6}`},
	{Question: "Journey time out to Pluto's orbit, 39.5 AU?", Spec: `{"sim":"orbit","op":"hohmann","from_au":1,"to_au":39.5}`},
}

var satelliteExamples = []engines.Example{
	{Question: "What is the speed of a satellite 650 km up?", Spec: `{"sim":"satellite","op":"circular","altitude_km":650}`},
	{Question: "How high is a 130 minute orbit?", Spec: `{"sim":"satellite","op":"circular","period_min":130}`},
	{Question: "What is the period of an orbit 8,500 km above the Earth?", Spec: `{"sim":"satellite","op":"circular","altitude_km":8500}`},
	{Question: "What altitude has a period of 600 minutes?", Spec: `{"sim":"satellite","op":"circular","period_min":600}`},
	{Question: "Velocity of a spacecraft in a 105 min Earth orbit", Spec: `{"sim":"satellite","op":"circular","period_min":105}`},
	{Question: "How fast does Tiangong fly at 390 km?", Spec: `{"sim":"satellite","op":"circular","altitude_km":390}`},
}

var starExamples = []engines.Example{
	{Question: "How bright is a 4300 K star of 12 solar radii?", Spec: `{"sim":"star","op":"blackbody","temperature_k":4300,"radius_rsun":12}`},
	{Question: "What color is a star whose surface is at 8,100 kelvin?", Spec: `{"sim":"star","op":"blackbody","temperature_k":8100}`},
	{Question: "A dwarf has a radius of 0.2 Rsun and a temperature of 3100 K. How luminous is it?", Spec: `{"sim":"star","op":"blackbody","radius_rsun":0.2,"temperature_k":3100}`},
	{Question: "At which wavelength does a 900 K body emit most light?", Spec: `{"sim":"star","op":"blackbody","temperature_k":900}`},
	{Question: "Luminosity for T = 22000 K, 7 times the Sun's radius", Spec: `{"sim":"star","op":"blackbody","temperature_k":22000,"radius_rsun":7}`},
	{Question: "Peak of the spectrum of a 15000 K star", Spec: `{"sim":"star","op":"blackbody","temperature_k":15000}`},
	{Question: "How far is a star with a parallax of 55 mas?", Spec: `{"sim":"star","op":"distance","parallax_mas":55}`},
	{Question: "A cluster has a distance modulus of 12.5. How far away is it?", Spec: `{"sim":"star","op":"distance","modulus":12.5}`},
	{Question: "Distance for a parallax of 0.04 arcseconds", Spec: `{"sim":"star","op":"distance","parallax_mas":40}`},
	{Question: "How many parsecs is m - M = -1.2?", Spec: `{"sim":"star","op":"distance","modulus":-1.2}`},
	{Question: "Altair's parallax is 194.95 milliarcseconds. What is that in light years?", Spec: `{"sim":"star","op":"distance","parallax_mas":194.95}`},
	{Question: "Distance to a galaxy whose modulus is 28", Spec: `{"sim":"star","op":"distance","modulus":28}`},
}

var blackHoleExamples = []engines.Example{
	{Question: "How big is a black hole of 35 solar masses?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":35}`},
	{Question: "Horizon of a black hole of 20 million suns", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":20e6}`},
	{Question: "ISCO of a 7 Msun black hole with spin 0.6", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":7,"spin":0.6}`},
	{Question: "A black hole is rotating with a = 0.85 and has the mass of 900 suns. How large is it?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":900,"spin":0.85}`},
	{Question: "What is the Schwarzschild radius of a 1.5e7 solar mass black hole?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":1.5e7}`},
	{Question: "When does a 2e9 kg black hole evaporate?", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":2e9}`},
	{Question: "Hawking temperature of a black hole of 9 solar masses", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":9}`},
	{Question: "How hot is a black hole that weighs 4500 kilograms?", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":4500}`},
	{Question: "How long does a 40 Msun black hole live?", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":40}`},
	{Question: "Lifetime and temperature of a black hole with a mass of 6.1e15 kg", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":6.1e15}`},
}

var cosmologyExamples = []engines.Example{
	{Question: "How far away is a galaxy at redshift 1.8?", Spec: `{"sim":"cosmology","op":"redshift","z":1.8}`},
	{Question: "Lookback time to z = 0.35 with H0 = 71", Spec: `{"sim":"cosmology","op":"redshift","z":0.35,"h0":71}`},
	{Question: "With a Hubble constant of 66 and Omega_m 0.33, how far is a quasar at redshift 5?", Spec: `{"sim":"cosmology","op":"redshift","h0":66,"omega_m":0.33,"z":5}`},
	{Question: "When did light leave redshift 4.2, if the matter density is 0.2?", Spec: `{"sim":"cosmology","op":"redshift","z":4.2,"omega_m":0.2}`},
	{Question: "How old was the universe at a redshift of 20?", Spec: `{"sim":"cosmology","op":"redshift","z":20}`},
	{Question: "Omega_m=0.36, H0=75: comoving distance at z=0.9", Spec: `{"sim":"cosmology","op":"redshift","omega_m":0.36,"h0":75,"z":0.9}`},
	{Question: "How old is the universe if H0 is 71?", Spec: `{"sim":"cosmology","op":"age","h0":71}`},
	{Question: "How old is our universe now?", Spec: `{"sim":"cosmology","op":"age"}`},
	{Question: "Age of the universe with H0 = 62 and Omega_m = 0.45", Spec: `{"sim":"cosmology","op":"age","h0":62,"omega_m":0.45}`},
	{Question: "How old would the cosmos be if the matter density were 0.15?", Spec: `{"sim":"cosmology","op":"age","omega_m":0.15}`},
	{Question: "Time since the Big Bang for a Hubble constant of 80 km/s/Mpc", Spec: `{"sim":"cosmology","op":"age","h0":80}`},
	{Question: "How long ago was the Big Bang?", Spec: `{"sim":"cosmology","op":"age"}`},
	{Question: "What is the universe's age?", Spec: `{"sim":"cosmology","op":"age"}`},
}

var skyExamples = []engines.Example{
	{Question: "What can a 90 mm telescope resolve?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":90}`},
	{Question: "Diffraction limit of a 400 mm aperture at 700 nm", Spec: `{"sim":"sky","op":"resolution","aperture_mm":400,"wavelength_nm":700}`},
	{Question: "How sharp is a 3.5 m telescope?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":3500}`},
	{Question: "At a wavelength of 1250 nm, what detail does a 600 mm mirror show?", Spec: `{"sim":"sky","op":"resolution","wavelength_nm":1250,"aperture_mm":600}`},
	{Question: "Resolution of a 28 cm reflector", Spec: `{"sim":"sky","op":"resolution","aperture_mm":280}`},
	{Question: "How close a pair of stars can my 114mm scope split?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":114}`},
}
