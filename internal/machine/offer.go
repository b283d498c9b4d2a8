package machine

// An Offer is what the grammar of a tool.Set was made from, for a server that takes tools as they are.
type Offer struct {
	Tools                     []Tool // those that can be called
	Required, Named, Parallel bool
	Thinks                    bool // under tool.Reasoning
}

// A Tool is one of an [Offer].
type Tool struct {
	Name, Description string
	Arguments         Compiled
	HasFunction       bool
}
