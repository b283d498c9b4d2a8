package astro

import "github.com/flangeway/flangeway/engines"

// Each paragraph is one way of answering: an op with a set of parameters, whose numbers are
// copied or converted. A prompt ends with the paragraph that is most like the question, so
// each varies its words, units and order. Check a change with `make accuracy SET=tuning`.

var noneExamples = []engines.Example{
	{Question: "Who wrote Hamlet?", Spec: `{"sim":"none"}`},
	{Question: "Why is the sky blue?", Spec: `{"sim":"none"}`},
	{Question: "Hello, can you tell me a joke?", Spec: `{"sim":"none"}`},
	{Question: "What is a nebula, and how do stars form?", Spec: `{"sim":"none"}`},
	{Question: "How many players are there in 2 football teams?", Spec: `{"sim":"none"}`},
	{Question: "Where should I go on holiday?", Spec: `{"sim":"none"}`},
	{Question: "How much is 6 plus 35?", Spec: `{"sim":"none"}`},
	{Question: "What is 12 divided by 4?", Spec: `{"sim":"none"}`},
	{Question: "How far is the station, and how old is it?", Spec: `{"sim":"none"}`},
	{Question: "What happened in 1969?", Spec: `{"sim":"none"}`},
	{Question: "Explain what happens inside a black hole", Spec: `{"sim":"none"}`},
}

var orbitExamples = []engines.Example{
	{Question: "How long is the year of a planet at 3.1 AU?", Spec: `{"sim":"orbit","op":"period","a_au":3.1}`},
	{Question: "How fast does a body 44 AU from the Sun orbit?", Spec: `{"sim":"orbit","op":"period","a_au":44}`},
	{Question: "Period of an asteroid with a = 2.45 AU", Spec: `{"sim":"orbit","op":"period","a_au":2.45}`},
	{Question: "If the Earth circled the Sun at 0.6 AU, what would its speed be?", Spec: `{"sim":"orbit","op":"period","a_au":0.6}`},
	{Question: "comet at 75 au, years per orbit", Spec: `{"sim":"orbit","op":"period","a_au":75}`},
	{Question: "Pluto orbits at 39.5 AU. How long does one revolution take?", Spec: `{"sim":"orbit","op":"period","a_au":39.5}`},

	{Question: "Orbital period at 6 AU around a 1.4 solar mass star", Spec: `{"sim":"orbit","op":"period","a_au":6,"star_msun":1.4}`},
	{Question: "A star of 0.8 Msun has an exoplanet orbiting at 0.3 AU. What is its speed?", Spec: `{"sim":"orbit","op":"period","star_msun":0.8,"a_au":0.3}`},
	{Question: "My planet circles 9 AU from a star 3 times the Sun's mass. How many years does it take?", Spec: `{"sim":"orbit","op":"period","a_au":9,"star_msun":3}`},
	{Question: "For a 0.35 solar mass dwarf, how long is a year at 0.07 AU?", Spec: `{"sim":"orbit","op":"period","star_msun":0.35,"a_au":0.07}`},
	{Question: "exoplanet, 2.5 au, host star 0.6 suns, how long is its year", Spec: `{"sim":"orbit","op":"period","a_au":2.5,"star_msun":0.6}`},
	{Question: "Orbit of 0.45 AU, star of 1.7 solar masses: period?", Spec: `{"sim":"orbit","op":"period","a_au":0.45,"star_msun":1.7}`},

	{Question: "How long is the trip from 0.8 AU to 2.6 AU?", Spec: `{"sim":"orbit","op":"hohmann","from_au":0.8,"to_au":2.6}`},
	{Question: "Delta-v to get to 12 AU, leaving from 4 AU", Spec: `{"sim":"orbit","op":"hohmann","to_au":12,"from_au":4}`},
	{Question: "Transfer from an orbit at 6.5 AU to one at 1.9 AU", Spec: `{"sim":"orbit","op":"hohmann","from_au":6.5,"to_au":1.9}`},
	{Question: "A ship moves between Vesta at 2.36 AU and Pluto at 39.5 AU. What burns does it need?", Spec: `{"sim":"orbit","op":"hohmann","from_au":2.36,"to_au":39.5}`},
	{Question: "Starting at 1.1 AU, how long to reach 0.5 AU?", Spec: `{"sim":"orbit","op":"hohmann","from_au":1.1,"to_au":0.5}`},

	{Question: "Hohmann transfer from Earth to Vesta at 2.36 AU", Spec: `{"sim":"orbit","op":"hohmann","to_au":2.36}`},
	{Question: "How many days does a spacecraft need to fly to 0.6 AU?", Spec: `{"sim":"orbit","op":"hohmann","to_au":0.6}`},
	{Question: "Journey time out to Pluto's orbit, 39.5 AU?", Spec: `{"sim":"orbit","op":"hohmann","to_au":39.5}`},
	{Question: "Transfer from Earth to Eros at 1.46 AU", Spec: `{"sim":"orbit","op":"hohmann","to_au":1.46}`},
	{Question: "How long does it take to get to a comet at 8 AU from Earth?", Spec: `{"sim":"orbit","op":"hohmann","to_au":8}`},
	{Question: "Delta-v to send a probe from Earth to 1.8 AU", Spec: `{"sim":"orbit","op":"hohmann","to_au":1.8}`},
}

var satelliteExamples = []engines.Example{
	{Question: "What is the speed of a satellite 650 km up?", Spec: `{"sim":"satellite","op":"circular","altitude_km":650}`},
	{Question: "What is the period of an orbit 8,500 km above the Earth?", Spec: `{"sim":"satellite","op":"circular","altitude_km":8500}`},
	{Question: "How long does it take to go around the Earth at 950km?", Spec: `{"sim":"satellite","op":"circular","altitude_km":950}`},
	{Question: "Period of a spy satellite, altitude 270 km", Spec: `{"sim":"satellite","op":"circular","altitude_km":270}`},
	{Question: "Orbital period at an altitude of 15000 km", Spec: `{"sim":"satellite","op":"circular","altitude_km":15000}`},
	{Question: "How fast does Tiangong fly at 390 km?", Spec: `{"sim":"satellite","op":"circular","altitude_km":390}`},

	{Question: "How high is a 130 minute orbit?", Spec: `{"sim":"satellite","op":"circular","period_min":130}`},
	{Question: "What altitude has a period of 600 minutes?", Spec: `{"sim":"satellite","op":"circular","period_min":600}`},
	{Question: "Velocity of a spacecraft in a 105 min Earth orbit", Spec: `{"sim":"satellite","op":"circular","period_min":105}`},
	{Question: "Our space station has a period of 93 min, what speed is that?", Spec: `{"sim":"satellite","op":"circular","period_min":93}`},
	{Question: "A satellite goes round once every 340 minutes. What is its height?", Spec: `{"sim":"satellite","op":"circular","period_min":340}`},
	{Question: "How far up is an orbit of 99 min?", Spec: `{"sim":"satellite","op":"circular","period_min":99}`},

	{Question: "Altitude for a period of 3 hours", Spec: `{"sim":"satellite","op":"circular","period_min":180}`},
	{Question: "How fast is a satellite in a 10 hour orbit?", Spec: `{"sim":"satellite","op":"circular","period_min":600}`},
	{Question: "How high must I be to circle the Earth in 4 hours?", Spec: `{"sim":"satellite","op":"circular","period_min":240}`},
}

var starExamples = []engines.Example{
	{Question: "How bright is a 4300 K star of 12 solar radii?", Spec: `{"sim":"star","op":"blackbody","temperature_k":4300,"radius_rsun":12}`},
	{Question: "A dwarf has a radius of 0.2 Rsun and a temperature of 3100 K. How luminous is it?", Spec: `{"sim":"star","op":"blackbody","radius_rsun":0.2,"temperature_k":3100}`},
	{Question: "Luminosity for T = 22000 K, 7 times the Sun's radius", Spec: `{"sim":"star","op":"blackbody","temperature_k":22000,"radius_rsun":7}`},
	{Question: "How much light comes from a star 40 times the size of the Sun, at 5,600 kelvin?", Spec: `{"sim":"star","op":"blackbody","radius_rsun":40,"temperature_k":5600}`},
	{Question: "Altair is 7700 K and 1.63 solar radii. What is its power?", Spec: `{"sim":"star","op":"blackbody","temperature_k":7700,"radius_rsun":1.63}`},

	{Question: "What color is a star whose surface is at 8,100 kelvin?", Spec: `{"sim":"star","op":"blackbody","temperature_k":8100}`},
	{Question: "At which wavelength does a 900 K body emit most light?", Spec: `{"sim":"star","op":"blackbody","temperature_k":900}`},
	{Question: "blackbody spectrum at 2700 K", Spec: `{"sim":"star","op":"blackbody","temperature_k":2700}`},
	{Question: "Apply Wien's law to a blackbody of 450 K", Spec: `{"sim":"star","op":"blackbody","temperature_k":450}`},
	{Question: "How bright is a star with a temperature of 6200 K?", Spec: `{"sim":"star","op":"blackbody","temperature_k":6200}`},
	{Question: "Peak of the spectrum of a 15000 K star", Spec: `{"sim":"star","op":"blackbody","temperature_k":15000}`},

	{Question: "How far is a star with a parallax of 55 mas?", Spec: `{"sim":"star","op":"distance","parallax_mas":55}`},
	{Question: "Altair's parallax is 194.95 milliarcseconds. What is that in light years?", Spec: `{"sim":"star","op":"distance","parallax_mas":194.95}`},
	{Question: "Distance for a parallax of 0.6 milliarcsec", Spec: `{"sim":"star","op":"distance","parallax_mas":0.6}`},
	{Question: "parallax 3.8 mas in parsecs", Spec: `{"sim":"star","op":"distance","parallax_mas":3.8}`},

	{Question: "A cluster has a distance modulus of 12.5. How far away is it?", Spec: `{"sim":"star","op":"distance","modulus":12.5}`},
	{Question: "How many parsecs is m - M = -1.2?", Spec: `{"sim":"star","op":"distance","modulus":-1.2}`},
	{Question: "If m - M is 9, what distance is that?", Spec: `{"sim":"star","op":"distance","modulus":9}`},
	{Question: "Distance to a galaxy whose modulus is 28", Spec: `{"sim":"star","op":"distance","modulus":28}`},
	{Question: "A modulus of 7.35 is how many light years?", Spec: `{"sim":"star","op":"distance","modulus":7.35}`},

	{Question: "Distance for a parallax of 0.04 arcseconds", Spec: `{"sim":"star","op":"distance","parallax_mas":40}`},
	{Question: "How far is a star whose parallax is 0.379 arcsec?", Spec: `{"sim":"star","op":"distance","parallax_mas":379}`},
	{Question: "parallax 0.5 arcseconds in light years", Spec: `{"sim":"star","op":"distance","parallax_mas":500}`},
	{Question: "Fomalhaut's parallax is 0.13 arcseconds. Where is it?", Spec: `{"sim":"star","op":"distance","parallax_mas":130}`},
}

var blackHoleExamples = []engines.Example{
	{Question: "How big is a black hole of 35 solar masses?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":35}`},
	{Question: "What is the Schwarzschild radius of a 1.5e7 solar mass black hole?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":1.5e7}`},
	{Question: "Innermost stable orbit of a 26 Msun black hole that does not rotate", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":26}`},
	{Question: "How large is the event horizon for 400 times the mass of the Sun?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":400}`},

	{Question: "ISCO of a 7 Msun black hole with spin 0.6", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":7,"spin":0.6}`},
	{Question: "A black hole is rotating with a = 0.85 and has the mass of 900 suns. How large is it?", Spec: `{"sim":"black_hole","op":"horizon","spin":0.85,"mass_msun":900}`},
	{Question: "Horizon of a 33 solar mass black hole spinning at 0.4", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":33,"spin":0.4}`},
	{Question: "Innermost stable orbit for 45 Msun and a spin of 0.25", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":45,"spin":0.25}`},
	{Question: "Spin 0.9, mass 5e5 solar masses: how big is it?", Spec: `{"sim":"black_hole","op":"horizon","spin":0.9,"mass_msun":5e5}`},

	{Question: "Horizon of a black hole of 20 million suns", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":20e6}`},
	{Question: "How wide is a 3 billion solar mass black hole?", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":3e9}`},
	{Question: "Radius of a black hole with the mass of the Sun", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":1}`},
	{Question: "Size of a black hole of 7 million solar masses", Spec: `{"sim":"black_hole","op":"horizon","mass_msun":7e6}`},

	{Question: "When does a 2e9 kg black hole evaporate?", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":2e9}`},
	{Question: "How hot is a black hole that weighs 4500 kilograms?", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":4500}`},
	{Question: "How long does a black hole of 80 kg last?", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":80}`},
	{Question: "Lifetime and temperature of a black hole with a mass of 6.1e15 kg", Spec: `{"sim":"black_hole","op":"hawking","mass_kg":6.1e15}`},

	{Question: "Hawking temperature of a black hole of 9 solar masses", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":9}`},
	{Question: "How long does a 40 Msun black hole live?", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":40}`},
	{Question: "What is the temperature of a 3e5 solar mass black hole?", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":3e5}`},
	{Question: "Time for a black hole of 1.5 solar masses to evaporate", Spec: `{"sim":"black_hole","op":"hawking","mass_msun":1.5}`},
}

var cosmologyExamples = []engines.Example{
	{Question: "How far away is a galaxy at redshift 1.8?", Spec: `{"sim":"cosmology","op":"redshift","z":1.8}`},
	{Question: "How old was the universe at a redshift of 20?", Spec: `{"sim":"cosmology","op":"redshift","z":20}`},
	{Question: "Lookback time for z = 0.07", Spec: `{"sim":"cosmology","op":"redshift","z":0.07}`},
	{Question: "What age did the universe have at z=9?", Spec: `{"sim":"cosmology","op":"redshift","z":9}`},
	{Question: "How long after the Big Bang do we see a galaxy with a redshift of 11?", Spec: `{"sim":"cosmology","op":"redshift","z":11}`},
	{Question: "A quasar has redshift 3.6. How long did its light travel?", Spec: `{"sim":"cosmology","op":"redshift","z":3.6}`},

	{Question: "Lookback time to z = 0.35 with H0 = 71", Spec: `{"sim":"cosmology","op":"redshift","z":0.35,"h0":71}`},
	{Question: "If the Hubble constant is 63, how far is redshift 2.2?", Spec: `{"sim":"cosmology","op":"redshift","h0":63,"z":2.2}`},
	{Question: "Age at redshift 4 for a Hubble constant of 78", Spec: `{"sim":"cosmology","op":"redshift","z":4,"h0":78}`},
	{Question: "Comoving distance at z=3.3, H0=68.5", Spec: `{"sim":"cosmology","op":"redshift","z":3.3,"h0":68.5}`},

	{Question: "When did light leave redshift 4.2, if the matter density is 0.2?", Spec: `{"sim":"cosmology","op":"redshift","z":4.2,"omega_m":0.2}`},
	{Question: "With Omega_m = 0.38, what is the distance to z = 1.3?", Spec: `{"sim":"cosmology","op":"redshift","omega_m":0.38,"z":1.3}`},
	{Question: "Age at z 7 with omega_m 0.24", Spec: `{"sim":"cosmology","op":"redshift","z":7,"omega_m":0.24}`},
	{Question: "Lookback time at redshift 0.6 for a matter density of 0.5", Spec: `{"sim":"cosmology","op":"redshift","z":0.6,"omega_m":0.5}`},

	{Question: "With a Hubble constant of 66 and Omega_m 0.33, how far is a quasar at redshift 5?", Spec: `{"sim":"cosmology","op":"redshift","h0":66,"omega_m":0.33,"z":5}`},
	{Question: "Omega_m=0.36, H0=75: comoving distance at z=0.9", Spec: `{"sim":"cosmology","op":"redshift","omega_m":0.36,"h0":75,"z":0.9}`},
	{Question: "Distance to redshift 2.7 for H0 = 61 and a matter density of 0.22", Spec: `{"sim":"cosmology","op":"redshift","z":2.7,"h0":61,"omega_m":0.22}`},

	{Question: "How old is the universe if H0 is 71?", Spec: `{"sim":"cosmology","op":"age","h0":71}`},
	{Question: "Time since the Big Bang for a Hubble constant of 80 km/s/Mpc", Spec: `{"sim":"cosmology","op":"age","h0":80}`},
	{Question: "With H0 = 66.5, what is the universe's age?", Spec: `{"sim":"cosmology","op":"age","h0":66.5}`},
	{Question: "What would the age be if the Hubble constant were 90?", Spec: `{"sim":"cosmology","op":"age","h0":90}`},
	{Question: "If the Hubble constant is 58, how old is the cosmos?", Spec: `{"sim":"cosmology","op":"age","h0":58}`},

	{Question: "How old is our universe now?", Spec: `{"sim":"cosmology","op":"age"}`},
	{Question: "How long ago was the Big Bang?", Spec: `{"sim":"cosmology","op":"age"}`},
	{Question: "When did the cosmos start?", Spec: `{"sim":"cosmology","op":"age"}`},
	{Question: "What is the universe's age?", Spec: `{"sim":"cosmology","op":"age"}`},

	{Question: "Age of the universe with H0 = 62 and Omega_m = 0.45", Spec: `{"sim":"cosmology","op":"age","h0":62,"omega_m":0.45}`},
	{Question: "For a matter density of 0.2 and a Hubble constant of 77, how old is the universe?", Spec: `{"sim":"cosmology","op":"age","omega_m":0.2,"h0":77}`},
	{Question: "H0=59, Omega_m=0.34: time since the Big Bang", Spec: `{"sim":"cosmology","op":"age","h0":59,"omega_m":0.34}`},

	{Question: "How old would the cosmos be if the matter density were 0.15?", Spec: `{"sim":"cosmology","op":"age","omega_m":0.15}`},
	{Question: "Age of the universe for Omega_m = 0.8", Spec: `{"sim":"cosmology","op":"age","omega_m":0.8}`},
	{Question: "If omega_m is 0.42, how old is the universe?", Spec: `{"sim":"cosmology","op":"age","omega_m":0.42}`},
	{Question: "What is the universe's age with a matter density of 0.55", Spec: `{"sim":"cosmology","op":"age","omega_m":0.55}`},
}

var skyExamples = []engines.Example{
	{Question: "What can a 90 mm telescope resolve?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":90}`},
	{Question: "How close a pair of stars can my 114mm scope split?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":114}`},
	{Question: "Diffraction limit for an aperture of 12 mm", Spec: `{"sim":"sky","op":"resolution","aperture_mm":12}`},
	{Question: "How sharp is the view in a 305 mm reflector?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":305}`},

	{Question: "Diffraction limit of a 400 mm aperture at 700 nm", Spec: `{"sim":"sky","op":"resolution","aperture_mm":400,"wavelength_nm":700}`},
	{Question: "At a wavelength of 1250 nm, what detail does a 600 mm mirror show?", Spec: `{"sim":"sky","op":"resolution","wavelength_nm":1250,"aperture_mm":600}`},
	{Question: "Resolution in arcseconds of an 80 mm lens in 620 nm light", Spec: `{"sim":"sky","op":"resolution","aperture_mm":80,"wavelength_nm":620}`},
	{Question: "Using 850 nm, what can a 4100 mm telescope separate?", Spec: `{"sim":"sky","op":"resolution","wavelength_nm":850,"aperture_mm":4100}`},

	{Question: "How sharp is a 3.5 m telescope?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":3500}`},
	{Question: "Resolution of a 28 cm reflector", Spec: `{"sim":"sky","op":"resolution","aperture_mm":280}`},
	{Question: "What can a 1.2 m mirror resolve?", Spec: `{"sim":"sky","op":"resolution","aperture_mm":1200}`},
	{Question: "Diffraction limit of an 8 meter aperture", Spec: `{"sim":"sky","op":"resolution","aperture_mm":8000}`},
	{Question: "Resolution of a 30 metre mirror", Spec: `{"sim":"sky","op":"resolution","aperture_mm":30000}`},
}
