package main

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// mostTokens is where a request is cut off at the latest.
const mostTokens = 64

// A server keeps one constraint for each of some ordinary grammars.
type server struct {
	reader
	grammars [][]*script
}

// A script is a text that requests follow.
type script struct {
	name       string
	constraint *constraint.Constraint
	tokens     []int
	checksums  [mostTokens]atomic.Uint32 // of the mask before each token, or 0 until it is seen
}

func soak(n int) error {
	s, err := newServer()
	if err != nil {
		return err
	}
	const goroutines = 4
	return watch("requests", n, goroutines, s.serve)
}

func newServer() (*server, error) {
	vocabulary, err := fixture.Llama3()
	if err != nil {
		return nil, err
	}
	s := &server{reader: newReader(vocabulary)}
	for _, l := range slices.Concat(languages.All(), languages.Counted()) {
		g, err := l.Grammar()
		if err != nil {
			return nil, err
		}
		c, err := constraint.New(g, vocabulary)
		if err != nil {
			return nil, err
		}
		var scripts []*script
		for i, text := range l.Texts {
			scripts = append(scripts, &script{name: fmt.Sprint(l.Name, ", text ", i), constraint: c, tokens: s.split(text)})
		}
		s.grammars = append(s.grammars, scripts)
	}
	return s, nil
}

// serve answers the i-th request. One in five brings a new schema.
func (s *server) serve(i int) error {
	if i%5 == 0 {
		return s.readExample(i / 5)
	}
	r := rand.New(rand.NewPCG(uint64(i), 0))
	scripts := s.grammars[r.IntN(len(s.grammars))]
	script := scripts[r.IntN(len(scripts))]
	last := r.IntN(min(len(script.tokens), mostTokens))
	mask, err := s.follow(script.constraint.Start(), script.tokens[:last+1])
	if err != nil {
		return fmt.Errorf("%s: %w", script.name, err)
	}
	sum := checksum(mask)
	if before := script.checksums[last].Swap(sum); before != 0 && before != sum {
		return fmt.Errorf("%s: the mask before token %d is not what it was", script.name, last)
	}
	return nil
}

func checksum(mask []uint32) uint32 {
	bytes, _ := binary.Append(nil, binary.LittleEndian, mask)
	return crc32.ChecksumIEEE(bytes)
}
