package languages

// lookarounds is a line of prose that is held to rules at its start and at its end.
func lookarounds(texts []string) Language {
	return Language{"lookarounds-regexp", Regexp, `(?!\s).{1,2000}(?<!\s|\.\.\.)`, texts}
}
