package torch

import (
	"io"

	"github.com/flangeway/flangeway/decode/tokenizer"
)

// ErrClosed is the error of a call to a model that was closed before or during it. It
// is that of its tokenizer too, which a generation may meet first.
var ErrClosed = tokenizer.ErrClosed

// A Precision is the form in which weight matrices are kept. Activations, sums
// and the key-value cache are float32 in all of them.
type Precision int

const (
	// Auto is Float16 where the device and the weights allow it, otherwise Float32.
	Auto Precision = iota

	// Float32 works on every device, and takes up to twice the memory of Float16.
	Float32

	// Float16 is packed 16-bit weights, the fast path. It needs an x86-64 CPU
	// with AVX2, and weights no larger than 65,504.
	Float16
)

// An Option changes what [Load] does.
type Option func(*options)

type options struct {
	device     string
	precision  Precision
	threads    int
	cacheBytes int
	progress   io.Writer
}

// Device chooses where the weight matrices are kept and multiplied: "cpu", which
// is the default, or a GPU such as "cuda:0". The rest of a forward pass stays on
// the CPU. A GPU takes the weights as [Float32], needs the build that
// docs/install.md describes, and is untested.
func Device(name string) Option { return func(o *options) { o.device = name } }

// WithPrecision chooses the precision. The default is [Auto].
func WithPrecision(p Precision) Option { return func(o *options) { o.precision = p } }

// Threads sets how many threads share a forward pass. The default is GOMAXPROCS.
func Threads(n int) Option { return func(o *options) { o.threads = n } }

// CacheBytes bounds the key-value cache, which forgets what was used longest
// ago. Only a single sequence that needs more makes it larger. The default is 512 MiB.
func CacheBytes(n int) Option { return func(o *options) { o.cacheBytes = n } }

// Progress reports downloads to w, for people to read.
func Progress(w io.Writer) Option { return func(o *options) { o.progress = w } }
