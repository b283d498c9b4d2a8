//go:build !linux && !darwin

package setup

import (
	"fmt"
	"runtime"
)

func lock(string, func()) (unlock func(), err error) {
	return nil, fmt.Errorf("set-up does not run on %s", runtime.GOOS)
}
