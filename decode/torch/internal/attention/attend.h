//go:build native

#pragma once

#include <stdint.h>

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define CHOOSES_BY_CPU 1
#endif

// A run of rows of the keys and of the values.
typedef struct {
  int64_t first, size;
} flangeway_span;

// Adds to out what eight queries find in some spans of keys and values, whose rows
// have width elements. The other matrices have a column for each query: out and
// queries have width rows, and mask and scratch have one for each row of the spans.
void flangeway_attend8(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                       float *scratch, const flangeway_span *spans, int64_t count, int64_t width);

// The same for sixteen queries, on a CPU that has the lanes.
void flangeway_attend16(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                        float *scratch, const flangeway_span *spans, int64_t count, int64_t width);
int flangeway_has_16_lanes(void);
