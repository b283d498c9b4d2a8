//go:build native

#include <stdint.h>

// The matrices are row-major, b is n by width, and width is a multiple of 8.

// out (m by n) = a (m by width) times the transpose of b.
void flangeway_dot_rows(float *out, const float *a, const float *b, int64_t m, int64_t n, int64_t width);

// out (m by width) = a (m by n) times b.
void flangeway_mix_rows(float *out, const float *a, const float *b, int64_t m, int64_t n, int64_t width);
