//go:build native

#include <stdint.h>

// Adds to out what m queries find among n keys and values. Each has width
// elements, a multiple of 8. scores is scratch space for m rows of stride
// elements, where stride is n rounded up to a multiple of 8.
void flangeway_attend(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                      float *scores, int64_t m, int64_t n, int64_t stride, int64_t width);
