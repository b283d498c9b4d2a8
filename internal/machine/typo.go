package machine

import "strings"

// EditDistance counts the bytes to add, drop, change or swap with a neighbour to make one word
// into another, whatever their case. It takes time in proportion to both lengths.
func EditDistance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	// row[j] is the distance from a[:i] to b[:j]. The two others are the rows before it.
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range len(a) + 1 {
		older, old, row = old, row, older
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = old[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(older[j-2], old[j], row[j-1])
			default:
				row[j] = 1 + min(old[j-1], old[j], row[j-1])
			}
		}
	}
	return row[len(b)]
}
