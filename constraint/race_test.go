//go:build race

package constraint_test

const raceDetector = true
