package llama

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/schedule"
)

// ErrClosed is the error of a call to a model or its tokenizer that was closed before or during it.
var ErrClosed = schedule.ErrClosed

// An Option changes what [Load] does.
type Option func(*options)

type options struct {
	library, device        string
	layers, threads, cells int
	progress               io.Writer
}

// Library names the folder of llama.cpp. Without it that is the folder in FLANGEWAY_LLAMA, or
// else the program's own if it has the library, or else the one that set-up installed.
func Library(dir string) Option { return func(o *options) { o.library = dir } }

// Device chooses where the layers go: "auto", the default, for the GPUs that the library finds or
// else the CPU; "cpu"; or one GPU, such as "cuda:0", "vulkan:1" or "metal".
func Device(name string) Option { return func(o *options) { o.device = name } }

// GPULayers puts only n layers on the GPU, for a model that does not fit there.
func GPULayers(n int) Option { return func(o *options) { o.layers = n } }

// Threads sets how many threads share a forward pass. The default, which 0 also asks
// for, is chosen from the CPU's fast cores and the model's size.
func Threads(n int) Option { return func(o *options) { o.threads = n } }

// CacheLength sets how many tokens the key-value cache holds, for all sequences together.
// No sequence can be longer. The default is 8,192.
func CacheLength(tokens int) Option { return func(o *options) { o.cells = tokens } }

// Progress reports downloads to w, for people to read.
func Progress(w io.Writer) Option { return func(o *options) { o.progress = w } }

const (
	allLayers    = -1
	defaultCells = 8192
	mostThreads  = 512 // llama.cpp's own limit
	mostCells    = 1 << 24
)

func newOptions(opts []Option) (options, error) {
	o := options{device: "auto", layers: allLayers, cells: defaultCells, progress: io.Discard}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	switch {
	case o.threads < 0 || o.threads > mostThreads:
		return o, fmt.Errorf("the number of threads must be from 0 to %d, not %d", mostThreads, o.threads)
	case o.cells < 1 || o.cells > mostCells:
		return o, fmt.Errorf("the cache's length must be from 1 to %d tokens, not %d", mostCells, o.cells)
	case o.layers < allLayers || o.layers > math.MaxInt32:
		return o, fmt.Errorf("%d is no number of layers", o.layers)
	}
	return o, nil
}

// deviceName returns llama.cpp's name for a device.
func deviceName(name string) string {
	kind, number, _ := strings.Cut(name, ":")
	if prefix, ok := map[string]string{"cuda": "CUDA", "vulkan": "Vulkan", "metal": "MTL"}[kind]; ok {
		return prefix + cmp.Or(number, "0")
	}
	return name
}
