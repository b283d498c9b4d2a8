package request

import "strings"

// Ending shortens a generated text for a message.
func Ending(text string) string {
	const most = 120
	if len(text) <= most {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-most:], "")
}
