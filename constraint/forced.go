package constraint

import (
	"github.com/flangeway/flangeway/internal/machine"
)

// Forced returns the bytes that the grammar leaves no choice about: every complete
// text goes on with them. It returns at most 4,096 at a time.
func (m *Matcher) Forced() []byte {
	if m.ends > 0 || m.state == nil {
		return nil
	}
	defer m.state.Limit()
	return machine.Forced(m.state, 4096)
}
