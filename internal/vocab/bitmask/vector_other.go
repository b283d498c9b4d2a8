//go:build !amd64 || purego

package bitmask

func addCommonVector(_, _, _ []uint32) (words int) { return 0 }

func applyVector([]uint32, []float32) (words int) { return 0 }
