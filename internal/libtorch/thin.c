//go:build native

#include "thin.h"

// Eight floats, at any address that a float may have.
typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define BEST_FOR_CPU __attribute__((target_clones("fma", "default")))
#else
#define BEST_FOR_CPU
#endif

// The CPU's own prefetching stops at the end of each page.
static inline void prefetch_ahead(const float *row, int64_t floats) {
  enum { line = 16, ahead = 1024 };
  for (int64_t i = 0; i < floats; i += line) {
    __builtin_prefetch(row + ahead + i);
  }
}

BEST_FOR_CPU
void flangeway_dot_rows(float *out, const float *a, const float *b, int64_t m, int64_t n, int64_t width) {
  for (int64_t j = 0; j < n; j++) {
    const float *row = b + j * width;
    prefetch_ahead(row, width);
    for (int64_t i = 0; i < m; i++) {
      const lanes *x = (const lanes *)(a + i * width), *y = (const lanes *)row;
      lanes s = {0};
      for (int64_t k = 0; k < width / 8; k++) {
        s += x[k] * y[k];
      }
      out[i * n + j] = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    }
  }
}

BEST_FOR_CPU
void flangeway_mix_rows(float *out, const float *a, const float *b, int64_t m, int64_t n, int64_t width) {
  const int64_t steps = width / 8;
  for (int64_t i = 0; i < m * width; i++) {
    out[i] = 0;
  }
  for (int64_t j = 0; j < n; j++) {
    const float *row = b + j * width;
    prefetch_ahead(row, width);
    for (int64_t i = 0; i < m; i++) {
      lanes *sum = (lanes *)(out + i * width);
      const float weight = a[i * n + j];
      for (int64_t k = 0; k < steps; k++) {
        sum[k] += weight * ((const lanes *)row)[k];
      }
    }
  }
}
