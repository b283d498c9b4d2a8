//go:build native

#include <math.h>

#include "attend.h"

// Eight numbers, at any address that one of them may have.
enum { lanes = 8 };
typedef float floats __attribute__((vector_size(4 * lanes), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * lanes), aligned(4), may_alias));

// The steps are inlined, so that they are compiled for each CPU with their caller.
#define STEP static inline __attribute__((always_inline))
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define FOR_EACH_CPU __attribute__((target_clones("fma", "default")))
#else
#define FOR_EACH_CPU
#endif

// The CPU's own prefetching stops at the end of each page.
STEP void prefetch_after(const float *row, int64_t width) {
  enum { line = 16, ahead = 1024 };
  for (int64_t k = 0; k < width; k += line) {
    __builtin_prefetch(row + ahead + k);
  }
}

STEP float total(const floats *lane) {
  floats s = *lane;
  return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

STEP float dot(const float *a, const float *b, int64_t width) {
  floats sum = {0};
  for (int64_t k = 0; k < width; k += lanes) {
    sum += *(const floats *)(a + k) * *(const floats *)(b + k);
  }
  return total(&sum);
}

// Replaces x <= 0 by e^x = 2^n e^r, where n is whole and |r| <= ln 2 / 2.
STEP void exponentiate(floats *lane) {
  const float round = 0x1.8p23f; // adding it leaves no bits for a fraction
  const float ln2_high = 0x1.62e4p-1f, ln2_low = 0x1.7f7d1cp-20f;
  floats x = *lane;
  floats shifted = x * (float)M_LOG2E + round;
  floats n = shifted - round;
  floats r = x - n * ln2_high - n * ln2_low;
  floats series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
  floats power = (floats)((((ints)shifted + 127) & 0xff) << 23);
  // What is smaller adds nothing to a sum of at least 1, and subnormals are slow.
  *lane = (floats)((ints)(series * power) & (x > -60));
}

// stride is n rounded up to whole lanes.
STEP void softmax(float *scores, int64_t n, int64_t stride) {
  float best = -INFINITY;
  for (int64_t j = 0; j < n; j++) {
    best = scores[j] > best ? scores[j] : best;
  }
  for (int64_t j = n; j < stride; j++) {
    scores[j] = -INFINITY;
  }
  floats *lane = (floats *)scores, sum = {0};
  for (int64_t j = 0; j < stride / lanes; j++) {
    lane[j] -= best;
    exponentiate(&lane[j]);
    sum += lane[j];
  }
  const float scale = 1 / total(&sum);
  for (int64_t j = 0; j < stride / lanes; j++) {
    lane[j] *= scale;
  }
}

FOR_EACH_CPU
void flangeway_attend(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                      float *scores, int64_t m, int64_t n, int64_t stride, int64_t width) {
  for (int64_t j = 0; j < n; j++) {
    const float *key = keys + j * width;
    prefetch_after(key, width);
    for (int64_t i = 0; i < m; i++) {
      scores[i * stride + j] = dot(queries + i * width, key, width) + mask[j];
    }
  }
  for (int64_t i = 0; i < m; i++) {
    softmax(scores + i * stride, n, stride);
  }
  for (int64_t j = 0; j < n; j++) {
    const float *value = values + j * width;
    prefetch_after(value, width);
    for (int64_t i = 0; i < m; i++) {
      const float weight = scores[i * stride + j];
      for (int64_t k = 0; k < width; k += lanes) {
        *(floats *)(out + i * width + k) += weight * *(const floats *)(value + k);
      }
    }
  }
}
