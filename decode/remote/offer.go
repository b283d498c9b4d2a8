package remote

import (
	"fmt"
	"hash/crc32"
	"regexp"
)

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// toolName returns the name by which a server knows a tool. OpenAI's are short and plain, so
// another gets a checksum that keeps a.b apart from a_b.
func (d Dialect) toolName(name string) string {
	const longest = 64
	plain := notInName.ReplaceAllString(name, "_")
	if d != OpenAI || plain == name && len(name) <= longest {
		return name
	}
	sum := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(name)))
	return plain[:min(len(plain), longest-len(sum))] + sum
}
