//go:build native

#pragma once

#include <stdint.h>

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define CHOOSES_BY_CPU 1
#endif

// Sets out to what eight queries find among n keys and values, whose rows have
// width elements. The other matrices have a column for each query: out and
// queries have width rows, and mask and the scratch space scores have n.
void flangeway_attend8(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                       float *scores, int64_t n, int64_t width);

// The same for sixteen queries, on a CPU that has the lanes.
void flangeway_attend16(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                        float *scores, int64_t n, int64_t width);
int flangeway_has_16_lanes(void);
