package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
)

const (
	// A run is reported in this many stages. The first ones fill the caches.
	stages, warmUp = 10, 2

	// tolerance is how far a peak may move, since it depends on when the collector ran.
	tolerance = 1.1
)

// watch does n jobs and prints the peak of each stage. It never asks for a
// collection, so the figures are those that a server would show.
func watch(unit string, n int, job func(i int) error) error {
	if n < stages {
		return fmt.Errorf("want at least %d %s", stages, unit)
	}
	fmt.Printf("%12s %12s %11s\n", unit, "resident MB", "goroutines")
	peaks := make([]float64, stages)
	for stage := range stages {
		end := (stage + 1) * n / stages
		for i := stage * n / stages; i < end; i++ {
			if err := job(i); err != nil {
				return fmt.Errorf("number %d of the %s: %w", i, unit, err)
			}
			size, err := residentMB()
			if err != nil {
				return err
			}
			peaks[stage] = max(peaks[stage], size)
		}
		fmt.Printf("%12d %12.0f %11d\n", end, peaks[stage], runtime.NumGoroutine())
	}
	return checkFlat(peaks[warmUp:])
}

// checkFlat compares the second half of the peaks with the first.
func checkFlat(peaks []float64) error {
	early, late := slices.Max(peaks[:len(peaks)/2]), slices.Max(peaks[len(peaks)/2:])
	if late > early*tolerance {
		return fmt.Errorf("the peak grew from %.0f MB to %.0f MB", early, late)
	}
	return nil
}

func residentMB() (float64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var mapped, resident int
	_, err = fmt.Sscan(string(statm), &mapped, &resident)
	return float64(resident*os.Getpagesize()) / 1e6, err
}
