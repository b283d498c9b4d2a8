package bitmask

import "math"

// AddCommon adds to mask what a and b have in common. Neither is shorter than mask.
func AddCommon(mask, a, b []uint32) {
	done := addCommonVector(mask, a[:len(mask)], b[:len(mask)])
	addCommonPlain(mask[done:], a[done:], b[done:])
}

func addCommonPlain(mask, a, b []uint32) {
	for i := range mask {
		mask[i] |= a[i] & b[i]
	}
}

// Apply sets to minus infinity the logits whose bit is not in mask, or beyond it.
func Apply(mask []uint32, logits []float32) {
	// The vector loop takes only the words that have all 32 of their logits.
	words := min(len(mask), len(logits)/32)
	done := applyVector(mask[:words], logits)
	applyPlain(mask[done:], logits[32*done:])
}

func applyPlain(mask []uint32, logits []float32) {
	minusInf := float32(math.Inf(-1))
	for i := 0; 32*i < len(logits); i++ {
		word := uint32(0)
		if i < len(mask) {
			word = mask[i]
		}
		if word == math.MaxUint32 {
			continue
		}
		block := logits[32*i : min(32*i+32, len(logits))]
		for j := range block {
			if word&(1<<j) == 0 {
				block[j] = minusInf
			}
		}
	}
}

// Has reports whether a token is in a mask, which need not have room for it.
func Has(mask []uint32, token int) bool {
	return token >= 0 && token/32 < len(mask) && mask[token/32]&(1<<(token%32)) != 0
}

// Set puts a token in a mask, or takes it out.
func Set(mask []uint32, token int, in bool) {
	mask[token/32] &^= 1 << (token % 32)
	if in {
		mask[token/32] |= 1 << (token % 32)
	}
}

// AddAll puts tokens in a mask.
func AddAll(mask []uint32, tokens []int32) {
	for _, token := range tokens {
		mask[uint32(token)/32] |= 1 << (uint32(token) % 32)
	}
}

// RemoveAll takes tokens out of a mask.
func RemoveAll(mask []uint32, tokens []int32) {
	for _, token := range tokens {
		mask[uint32(token)/32] &^= 1 << (uint32(token) % 32)
	}
}
