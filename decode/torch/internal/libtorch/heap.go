//go:build native

package libtorch

/*
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
static void release(void) { malloc_trim(0); }
#else
static void release(void) {}
#endif
*/
import "C"

// ReleaseMemory gives the pages of freed tensors back to the operating system.
// glibc holds on to those that lie between live ones, and after converting a
// model's weights they come to a third of its size.
func ReleaseMemory() { C.release() }
