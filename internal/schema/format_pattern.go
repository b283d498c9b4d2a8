package schema

// FormatPattern returns the regular expression, without anchors, by which a format is enforced.
// It reports false for an unknown format.
func FormatPattern(name string) (string, bool) {
	f, ok := formats[name]
	return "(?:" + f.inner + ")", ok
}
