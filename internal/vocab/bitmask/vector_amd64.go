//go:build !purego

package bitmask

// hasAVX2 also asks whether the system saves the wide registers, without which they are unsafe to use.
var hasAVX2 = func() bool {
	// The leaves of CPUID, each with the bits of its answer that matter here.
	const (
		highestLeaf     = 0
		featuresLeaf    = 1
		savesState, avx = 1 << 27, 1 << 28
		extendedLeaf    = 7
		avx2            = 1 << 5
	)
	const sseAndAVXState = 1<<1 | 1<<2 // of savedState
	highest, _, _ := cpuid(highestLeaf)
	_, _, features := cpuid(featuresLeaf)
	// Without savesState, the instruction behind savedState would fault.
	if highest < extendedLeaf || features&savesState == 0 || features&avx == 0 {
		return false
	}
	_, extended, _ := cpuid(extendedLeaf)
	return extended&avx2 != 0 && savedState()&sseAndAVXState == sseAndAVXState
}()

// addCommonVector returns how many words it has done.
func addCommonVector(mask, a, b []uint32) (words int) {
	const wordsPerRound = 16
	words = len(mask) &^ (wordsPerRound - 1)
	if !hasAVX2 || words == 0 {
		return 0
	}
	addCommonAVX2(&mask[0], &a[0], &b[0], words)
	return words
}

// applyVector needs 32 logits for each word, and returns how many words it has done.
func applyVector(mask []uint32, logits []float32) (words int) {
	if !hasAVX2 || len(mask) == 0 {
		return 0
	}
	applyAVX2(&mask[0], &logits[0], len(mask))
	return len(mask)
}

func cpuid(leaf uint32) (a, b, c uint32)

func savedState() uint32

//go:noescape
func addCommonAVX2(mask, a, b *uint32, words int)

//go:noescape
func applyAVX2(mask *uint32, logits *float32, words int)
