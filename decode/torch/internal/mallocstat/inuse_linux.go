//go:build native

package mallocstat

// #include <malloc.h>
import "C"

// InUse returns how many bytes the process has allocated and not freed. Unlike
// the resident size it is exact, so it shows a leak of a few bytes a step.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
