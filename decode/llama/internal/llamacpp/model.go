//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	yzma "github.com/hybridgroup/yzma/pkg/llama"
)

// Settings say how to load a model.
type Settings struct {
	Device    string // "auto", "cpu", or the name of one of the library's devices
	GPULayers int    // or -1 for all
	Threads   int    // or 0 for the CPU's fast cores
	Cells     int    // the tokens that the cache holds
}

// A Model is weights with a cache. One goroutine at a time may use it.
type Model struct {
	Vocabulary *Vocabulary
	Trained    int // the context length that it was trained for, or 0
	Rows       int // the most of one call to Decode
	Sequences  int // their ids are below this
	OnGPU      bool

	// RollsBack is false for a model whose past is one state, as in Mamba, and not a cell for each token.
	RollsBack bool

	thread  *thread
	weights yzma.Model
	context yzma.Context
	memory  yzma.Memory
	batch   yzma.Batch
	window  int // of sliding attention, or 0
}

const (
	cpuRows, gpuRows = 256, 1024
	widestWindow     = 1 << 24

	// A sequence costs nothing but its cells, unless it has a state of its own.
	sequences, statefulSequences = 64, 16
)

// loading lets one model load at a time, so that a failure is put down to the right one.
var loading sync.Mutex

// Load reads a model from its first file, and tries it.
func Load(ctx context.Context, file string, s Settings) (*Model, error) {
	devices, err := chooseDevices(s.Device)
	if err != nil {
		return nil, err
	}
	loading.Lock()
	defer loading.Unlock()
	m := &Model{thread: newThread(), OnGPU: len(devices) > 0 && s.GPULayers != 0}
	err = m.thread.run(func() error {
		if err := m.loadWeights(ctx, file, devices, s.GPULayers); err != nil {
			return err
		}
		return m.newContext(s)
	})
	if err == nil {
		err = m.try()
	}
	if err != nil {
		m.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	busy.Lock()
	defer busy.Unlock()
	m.thread.isLoading = false
	return m, nil
}

// chooseDevices returns the GPUs to put layers on.
func chooseDevices(name string) (chosen []yzma.GGMLBackendDevice, err error) {
	var integrated []yzma.GGMLBackendDevice
	names := []string{"cpu"}
	for i := range yzma.GGMLBackendDeviceCount() {
		device := yzma.GGMLBackendDeviceGet(i)
		switch kind := yzma.GGMLBackendDevType(device); kind {
		case yzma.GGMLBackendDeviceTypeGPU:
			chosen = append(chosen, device)
		case yzma.GGMLBackendDeviceTypeIGPU:
			integrated = append(integrated, device)
		default:
			continue
		}
		names = append(names, yzma.GGMLBackendDeviceName(device))
		if strings.EqualFold(names[len(names)-1], name) {
			return []yzma.GGMLBackendDevice{device}, nil
		}
	}
	switch {
	case name == "cpu":
		return nil, nil
	case name != "auto":
		return nil, fmt.Errorf("this llama.cpp has no device %s, but only %s", name, strings.Join(names, ", "))
	case chosen == nil:
		return integrated, nil
	}
	return chosen, nil
}

func (m *Model) loadWeights(ctx context.Context, file string, devices []yzma.GGMLBackendDevice, layers int) (err error) {
	params := yzma.ModelDefaultParams()
	params.NGpuLayers = int32(layers)
	// With one device or none, the list is given. With several, llama.cpp's own choice also
	// leaves out a GPU that two backends both offer.
	if len(devices) <= 1 {
		devices = append(devices, 0)
		var pinner runtime.Pinner
		pinner.Pin(&devices[0])
		defer pinner.Unpin()
		if err := params.SetDevices(devices); err != nil {
			return err
		}
	}
	params.SetProgressCallback(func(float32, uintptr) uint8 {
		if ctx.Err() != nil {
			return 0
		}
		return 1
	})
	defer params.SetProgressCallback(nil)
	if m.weights, err = yzma.ModelLoadFromFile(file, params); err != nil {
		return errors.New("it is damaged, incomplete or of an unknown kind")
	}
	if yzma.ModelHasEncoder(m.weights) || !yzma.ModelHasDecoder(m.weights) || yzma.ModelIsDiffusion(m.weights) {
		return errNoDecoder
	}
	m.Trained, m.window = int(yzma.ModelNCtxTrain(m.weights)), int(yzma.ModelNSWA(m.weights))
	// The first pass would ask for memory by the window, and end the process if there is none.
	if m.window < 0 || m.window > widestWindow {
		return fmt.Errorf("it is damaged: its sliding window has %d tokens", uint32(m.window))
	}
	m.Vocabulary, err = NewVocabulary(m.weights)
	return err
}

var errNoDecoder = errors.New("it is not a model that continues a text token by token")

func (m *Model) newContext(s Settings) (err error) {
	m.Rows, m.Sequences = cpuRows, sequences
	if m.OnGPU {
		m.Rows = gpuRows
	}
	if yzma.ModelIsRecurrent(m.weights) || yzma.ModelIsHybrid(m.weights) {
		m.Sequences = statefulSequences
	}
	params := yzma.ContextDefaultParams()
	// The library cuts a batch down to the size of the cache.
	params.NCtx, params.NBatch, params.NUbatch = uint32(max(s.Cells, m.Rows)), uint32(m.Rows), uint32(m.Rows)
	params.NSeqMax, params.NThreads, params.NThreadsBatch = uint32(m.Sequences), int32(s.Threads), int32(s.Threads)
	params.KVUnified = 1 // so that sequences share cells
	params.SwaFull = 1   // so that a sequence can go back beyond the window, while there is room
	if m.context, err = yzma.InitFromModel(m.weights, params); err != nil {
		return fmt.Errorf("no cache of %d tokens can be made for it", s.Cells)
	}
	if m.memory, _ = yzma.GetMemory(m.context); m.memory == 0 {
		return errNoDecoder
	}
	m.batch = yzma.BatchInit(int32(m.Rows), 0, int32(m.Sequences))
	return nil
}

// try runs a first pass, which finds damage that loading does not, and shows how the cache behaves.
func (m *Model) try() error {
	first := []int{0}
	logits, err := m.Decode([]Row{{0, 0, first, false}, {0, 1, first, true}})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(logits[1], func(score float32) bool { return math.IsNaN(float64(score)) }) {
		return errors.New("it is damaged: its scores are not numbers")
	}
	m.RollsBack = m.Floor(0) == 0
	m.Forget(0)
	return nil
}

// Close frees the model. The memory of one that failed an assertion stays taken.
func (m *Model) Close() {
	_ = m.thread.run(func() error {
		if m.batch.Token != nil {
			_ = yzma.BatchFree(m.batch)
		}
		return errors.Join(yzma.Free(m.context), yzma.ModelFree(m.weights)) // these fail only on a zero
	})
	m.thread.close()
}
