package tool

import "github.com/flangeway/flangeway/internal/machine"

// offer returns what a server is told of the set.
func (s *Set) offer() *machine.Offer {
	o := s.options
	offer := &machine.Offer{Required: o.required, Named: o.named != nil, Parallel: o.parallel, Thinks: o.thought != nil}
	for _, t := range s.tools {
		offer.Tools = append(offer.Tools, machine.Tool{Name: t.name, Description: t.description, Arguments: machine.Of(t.grammar), HasFunction: t.function != nil})
	}
	return offer
}
