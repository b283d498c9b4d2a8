//go:build !purego

package bitmask

// hasAVX2 also asks whether the system saves the wide registers.
var hasAVX2 = func() bool {
	const savesState, avx, avx2, sseAndAVXState = 1 << 27, 1 << 28, 1 << 5, 6
	highest, _, _ := cpuid(0)
	if _, _, features := cpuid(1); highest < 7 || features&savesState == 0 || features&avx == 0 {
		return false
	}
	_, extended, _ := cpuid(7)
	return extended&avx2 != 0 && savedState()&sseAndAVXState == sseAndAVXState
}()

// addCommonVector returns how many words it has done.
func addCommonVector(mask, a, b []uint32) (words int) {
	if words = len(mask) &^ 15; !hasAVX2 || words == 0 {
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
