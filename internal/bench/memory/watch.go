package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
)

const (
	// A run is reported in this many stages. The first ones fill the caches.
	stages, warmUp = 10, 2

	// tolerance is how far a peak may move, since it depends on when the collector ran.
	tolerance = 1.1
)

// watch does n jobs, some at a time, and prints the peak of each stage. It never asks for a
// collection, so the figures are those that a server would show.
func watch(unit string, n, goroutines int, job func(i int) error) error {
	if n < stages {
		return fmt.Errorf("want at least %d %s", stages, unit)
	}
	fmt.Printf("%12s %12s %11s\n", unit, "resident MB", "goroutines")
	peaks := make([]float64, stages)
	for stage := range stages {
		start, end := stage*n/stages, (stage+1)*n/stages
		sizes, errs := make([]float64, goroutines), make([]error, goroutines)
		var all sync.WaitGroup
		for g := range goroutines {
			all.Go(func() { sizes[g], errs[g] = peakOf(job, start+g, end, goroutines) })
		}
		all.Wait()
		if err := errors.Join(errs...); err != nil {
			return fmt.Errorf("%s: %w", unit, err)
		}
		peaks[stage] = slices.Max(sizes)
		fmt.Printf("%12d %12.0f %11d\n", end, peaks[stage], runtime.NumGoroutine())
	}
	return checkFlat(peaks[warmUp:])
}

// peakOf does every step-th job of a range.
func peakOf(job func(i int) error, start, end, step int) (peak float64, err error) {
	for i := start; i < end; i += step {
		if err := job(i); err != nil {
			return 0, fmt.Errorf("number %d: %w", i, err)
		}
		size, err := residentMB()
		if err != nil {
			return 0, err
		}
		peak = max(peak, size)
	}
	return peak, nil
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
