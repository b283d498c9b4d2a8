package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// A file is an 8-byte length, a JSON header of that length, and the tensors' bytes.
const (
	lengthBytes    = 8
	maxHeaderBytes = 100 << 20 // the format's own limit
)

// elementBytes holds the dtypes whose sizes are checked against their shapes.
var elementBytes = map[string]int64{"F16": 2, "BF16": 2, "F32": 4, "F64": 8}

// A Tensor describes one array in a file. Its bytes are known to lie within the file.
type Tensor struct {
	DType string // "F32", "BF16" and so on
	Shape []int

	file         io.ReaderAt
	offset, size int64
}

// Read fills data, which must be the tensor's size, with its little-endian elements.
func (t Tensor) Read(data []byte) error {
	if int64(len(data)) != t.size {
		return fmt.Errorf("the tensor has %d bytes, not %d", t.size, len(data))
	}
	_, err := t.file.ReadAt(data, t.offset)
	return err
}

// Rows returns the part of a tensor, which has at least end rows, from row start up to end.
func (t Tensor) Rows(start, end int) Tensor {
	rowBytes := t.size / int64(t.Shape[0])
	t.Shape = append([]int{end - start}, t.Shape[1:]...)
	t.offset, t.size = t.offset+int64(start)*rowBytes, int64(end-start)*rowBytes
	return t
}

type headerEntry struct {
	DType   string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func readFile(f *os.File) (map[string]Tensor, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return readHeader(f, info.Size())
}

func readHeader(file io.ReaderAt, size int64) (map[string]Tensor, error) {
	if size < lengthBytes {
		return nil, fmt.Errorf("truncated: only %d bytes", size)
	}
	var prefix [lengthBytes]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > maxHeaderBytes {
		if string(prefix[:]) == "version " {
			return nil, errors.New("a Git LFS pointer, not the weights; run git lfs pull")
		}
		return nil, fmt.Errorf("not a safetensors file: its header claims %d bytes", length)
	}
	start := lengthBytes + int64(length)
	if start > size {
		return nil, fmt.Errorf("truncated: the header ends at byte %d of %d", start, size)
	}
	var entries map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(file, lengthBytes, int64(length))).Decode(&entries); err != nil {
		return nil, fmt.Errorf("corrupt header: %w", err)
	}
	delete(entries, "__metadata__")

	tensors := make(map[string]Tensor, len(entries))
	for name, raw := range entries {
		e, err := parseEntry(raw)
		if err != nil {
			return nil, fmt.Errorf("corrupt header: %s: %w", name, err)
		}
		if e.Offsets[1] > size-start {
			return nil, fmt.Errorf("truncated: %s ends %d bytes past the end", name, e.Offsets[1]-(size-start))
		}
		tensors[name] = Tensor{e.DType, e.Shape, file, start + e.Offsets[0], e.Offsets[1] - e.Offsets[0]}
	}
	return tensors, nil
}

func parseEntry(raw []byte) (headerEntry, error) {
	var e headerEntry
	if err := json.Unmarshal(raw, &e); err != nil {
		return e, err
	}
	begin, end := e.Offsets[0], e.Offsets[1]
	if begin < 0 || end < begin {
		return e, fmt.Errorf("impossible offsets %v", e.Offsets)
	}
	size, known := elementBytes[e.DType]
	for _, n := range e.Shape {
		if n < 0 || n > 0 && size > math.MaxInt64/int64(n) {
			return e, fmt.Errorf("impossible shape %v", e.Shape)
		}
		size *= int64(n)
	}
	if known && size != end-begin {
		return e, fmt.Errorf("%s of shape %v takes %d bytes, not %d", e.DType, e.Shape, size, end-begin)
	}
	return e, nil
}
