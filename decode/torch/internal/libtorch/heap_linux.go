//go:build native

package libtorch

/*
#include <malloc.h>

static long in_use(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
	struct mallinfo2 info = mallinfo2();
	return info.uordblks + info.hblkhd;
#else
	return -1;
#endif
}
*/
import "C"

// HeapInUse returns how many bytes of the C heap are allocated and not freed, for tests,
// which cannot use cgo themselves. Unlike the resident size it is exact, so it shows a
// leak of a few bytes a step. It reports false without glibc 2.33 or later.
func HeapInUse() (bytes int, ok bool) {
	n := C.in_use()
	return int(n), n >= 0
}
