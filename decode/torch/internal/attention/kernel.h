//go:build native

// Attention for vectors of any size. The file that includes this defines the constant lanes.

#include <math.h>

#include "attend.h"

// A number for each query, at any address that a float may have.
typedef float floats __attribute__((vector_size(4 * lanes), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * lanes), aligned(4), may_alias));

// The steps are inlined, so that they are compiled for each CPU with their caller.
#define STEP static inline __attribute__((always_inline))

// How many sums grow side by side, which hides the latency of each.
enum { tile = 8 };

// The CPU's own prefetching stops at the end of each page.
STEP void prefetch(const float *from, int64_t count) {
  enum { line = 16 };
  for (int64_t k = 0; k < count; k += line) {
    __builtin_prefetch(from + k);
  }
}

// Sets sums[i] to start[i] + the sum over k < depth of a[i * across + k * along] * b[k].
STEP void multiply(floats *sums, const floats *start, int count, const float *a, int64_t across, int64_t along,
                   const floats *b, int64_t depth) {
  floats sum[tile];
  for (int i = 0; i < count; i++) {
    sum[i] = start[i];
  }
  for (int64_t k = 0; k < depth; k++) {
    for (int i = 0; i < count; i++) {
      sum[i] += a[i * across + k * along] * b[k];
    }
  }
  for (int i = 0; i < count; i++) {
    sums[i] = sum[i];
  }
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

STEP void softmax(floats *scores, int64_t n) {
  floats best = scores[0], sum = {0};
  for (int64_t j = 1; j < n; j++) {
    const ints better = scores[j] > best;
    best = (floats)(((ints)scores[j] & better) | ((ints)best & ~better));
  }
  for (int64_t j = 0; j < n; j++) {
    scores[j] -= best;
    exponentiate(&scores[j]);
    sum += scores[j];
  }
  const floats scale = 1 / sum;
  for (int64_t j = 0; j < n; j++) {
    scores[j] *= scale;
  }
}

STEP void score(floats *scores, const floats *queries, const float *keys, const floats *mask, int64_t n, int64_t width) {
  int64_t j = 0;
  for (; j + tile <= n; j += tile) {
    prefetch(keys + (j + 2 * tile) * width, tile * width);
    multiply(scores + j, mask + j, tile, keys + j * width, width, 1, queries, width);
  }
  for (; j < n; j++) {
    multiply(scores + j, mask + j, 1, keys + j * width, width, 1, queries, width);
  }
}

// Takes the values a few at a time, which stay in the CPU's nearest cache while their columns are summed.
STEP void mix(floats *out, const floats *weights, const float *values, int64_t n, int64_t width) {
  enum { few = 32 };
  for (int64_t j = 0; j < n; j += few) {
    const int64_t depth = n - j < few ? n - j : few;
    int64_t k = 0;
    for (; k + tile <= width; k += tile) {
      prefetch(values + (j + few) * width + k * few, tile * few);
      multiply(out + k, out + k, tile, values + j * width + k, 1, width, weights + j, depth);
    }
    for (; k < width; k++) {
      multiply(out + k, out + k, 1, values + j * width + k, 1, width, weights + j, depth);
    }
  }
}

STEP void attend(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                 float *scratch, const flangeway_span *spans, int64_t count, int64_t width) {
  floats *scores = (floats *)scratch;
  int64_t n = 0;
  for (const flangeway_span *s = spans; s < spans + count; n += s++->size) {
    score(scores + n, (const floats *)queries, keys + s->first * width, (const floats *)mask + n, s->size, width);
  }
  softmax(scores, n);
  for (const flangeway_span *s = spans; s < spans + count; scores += s++->size) {
    mix((floats *)out, scores, values + s->first * width, s->size, width);
  }
}
