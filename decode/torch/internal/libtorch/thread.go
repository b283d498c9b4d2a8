//go:build native

package libtorch

// #cgo CXXFLAGS: -std=c++17 -O2
// #cgo LDFLAGS: -ltorch_cpu -lc10
// #include <sched.h>
// #include <stdlib.h>
// #include "thread.h"
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// enterThread readies the calling goroutine for libtorch, whose last error,
// warning handler and inference mode all belong to the operating system's thread.
// The goroutine stays locked, so that the thread and its buffers end with it.
func enterThread() (leave func()) {
	runtime.LockOSThread()
	settings := C.flangeway_enter_thread()
	return func() { C.flangeway_leave_thread(settings) }
}

// hasCUDA reports whether libtorch's CUDA library is part of the program.
func hasCUDA() bool { return C.flangeway_has_cuda() != 0 }

func yieldCore() { C.sched_yield() }

// lastError takes the exception that this thread last caught, if any, less its stack trace.
func lastError() error {
	message := unsafe.Pointer(libtch.GetAndResetLastErr())
	if message == nil {
		return nil
	}
	defer C.free(message)
	cause, _, _ := strings.Cut(C.GoString((*C.char)(message)), "\n")
	return fmt.Errorf("libtorch: %s", cause)
}
