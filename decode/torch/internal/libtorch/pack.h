//go:build native

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { flangeway_done, flangeway_unknown_layout, flangeway_no_memory } flangeway_status;

// Makes a packed tensor of one element, given by its data, hold a row-major matrix with a row for each output.
flangeway_status flangeway_repack(void *packed, const uint16_t *halves, int outputs, int inputs);

#ifdef __cplusplus
}
#endif
