package translate

// An engine is how a server reads a schema. All close an object unless they are told otherwise.
type engine struct {
	// Patterns are matched against a string as JSON spells it, or against its characters, or either.
	spelled, unspelled bool

	formats      []string // that it reads no more narrowly than we do
	toolFormats  []string // that it reads without "t" and "z", which is worth it where the model reads the schema too
	lengths      bool     // it takes minLength and maxLength
	fractions    bool     // under bounds, it allows any number of decimals
	pads         bool     // it writes a listed number with 17 digits, so that 0.1 becomes 0.10000000000000001
	tuples       bool     // it takes prefixItems with any counts
	maps         bool     // it takes a pattern for keys and a count of them, where none is known
	mostCount    int      // of characters, items and repeats
	mostDepth    int      // of values within values, through references too
	isLlama      bool     // it has the quirks of llama.cpp's converter
	needsMembers bool     // an object must have "properties"
}

var (
	// Either XGrammar or llguidance may stand behind vLLM and SGLang, so these get what both take.
	xgrammarOrLLGuidance = &engine{
		spelled: true, unspelled: true, formats: []string{"date", "uuid", "ipv4"}, toolFormats: []string{"time", "date-time"},
		pads: true, lengths: true, tuples: true, maps: true, mostCount: 2000, mostDepth: 100,
	}

	// Ollama has llama.cpp's converter too.
	llamaCpp = &engine{spelled: true, formats: []string{"date", "uuid"}, lengths: true, mostCount: 500, mostDepth: 30, isLlama: true}

	openAI = &engine{
		unspelled: true, formats: []string{"date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"},
		fractions: true, mostCount: 10_000, mostDepth: 100, needsMembers: true,
	}
)

func (s Server) engine() *engine {
	switch s {
	case VLLM, SGLang:
		return xgrammarOrLLGuidance
	case LlamaCpp, Ollama:
		return llamaCpp
	}
	return openAI
}
