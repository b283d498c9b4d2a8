//go:build native

package libtorch

import (
	"errors"
	"fmt"

	"github.com/sugarme/gotch/libtch"
)

// A Device is where a tensor lives, numbered as in libtch: the CPU, or a GPU from 0 up.
type Device int32

// CPU is where every tensor starts, and the only device whose memory Go may touch.
const CPU Device = -1

// GPU returns a CUDA device, and fails unless it is there.
func (s *Scope) GPU(index int) Device {
	if !hasCUDA() {
		s.Fail(errors.New("this program was built without libtorch's CUDA libraries; " +
			`run 'eval "$(FLANGEWAY_CUDA=1 go run github.com/flangeway/flangeway/cmd/flangeway-setup)"', then build again`))
		return CPU
	}
	count := int(libtch.AtcCudaDeviceCount())
	s.Fail(lastError())
	switch {
	case count < 1:
		s.Fail(errors.New("CUDA finds no GPU, or no driver for CUDA 12"))
	case index >= count:
		s.Fail(fmt.Errorf("the last GPU that CUDA finds is cuda:%d", count-1))
	}
	return Device(index)
}

// To copies t to a device, or shares its memory if it is there already.
func (s *Scope) To(t Tensor, d Device) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgTo(out, t.c, int32(d)) })
}
