//go:build native

#include "attend.h"

#if CHOOSES_BY_CPU
int flangeway_has_16_lanes(void) { return __builtin_cpu_supports("avx512f"); }
#pragma GCC target("avx512f")
#else
int flangeway_has_16_lanes(void) { return 0; }
#endif

enum { lanes = 16 };
#include "kernel.h"

void flangeway_attend16(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                        float *scratch, const flangeway_span *spans, int64_t count, int64_t width) {
  attend(out, queries, keys, values, mask, scratch, spans, count, width);
}
