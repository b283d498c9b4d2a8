//go:build native

enum { lanes = 8 };
#include "kernel.h"

#if CHOOSES_BY_CPU
__attribute__((target_clones("fma", "default")))
#endif
void flangeway_attend8(float *out, const float *queries, const float *keys, const float *values, const float *mask,
                       float *scratch, const flangeway_span *spans, int64_t count, int64_t width) {
  attend(out, queries, keys, values, mask, scratch, spans, count, width);
}
