//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"fmt"
	"slices"

	yzma "github.com/hybridgroup/yzma/pkg/llama"
)

// Decode adds rows to their sequences, and returns the logits of those that are scored. With
// [ErrNoRoom] nothing has changed. After any other error the sequences must be forgotten.
func (m *Model) Decode(rows []Row) ([][]float32, error) {
	logits := make([][]float32, len(rows))
	var status int32
	err := m.thread.run(func() (err error) {
		if err := m.fillBatch(rows); err != nil {
			return err
		}
		if status, err = yzma.Decode(m.context, m.batch); err != nil || status == noRoom {
			return err
		} else if status != 0 {
			return fmt.Errorf("the forward pass failed with status %d", status)
		}
		for i, row := range rows {
			if row.Scored {
				scores, _ := yzma.GetLogitsIth(m.context, int32(i), m.Vocabulary.Len)
				if scores == nil {
					return errNoDecoder
				}
				logits[i] = slices.Clone(scores)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	} else if status == noRoom {
		return nil, ErrNoRoom
	}
	return logits, nil
}

const noRoom = 1 // a status of llama_decode

func (m *Model) fillBatch(rows []Row) error {
	if err := m.batch.Clear(); err != nil {
		return err
	}
	for _, row := range rows {
		ids := make([]yzma.SeqId, len(row.Sequences))
		for i, id := range row.Sequences {
			ids[i] = yzma.SeqId(id)
		}
		if err := m.batch.Add(yzma.Token(row.Token), yzma.Pos(row.Position), ids, row.Scored); err != nil {
			return err
		}
	}
	return nil
}

// Copy gives an empty sequence the first n tokens of another, or all if n is -1. They share their cells.
func (m *Model) Copy(from, to, n int) {
	_ = m.thread.run(func() error { // a failure stays, and the next Decode has it
		return yzma.MemorySeqCp(m.memory, yzma.SeqId(from), yzma.SeqId(to), -1, yzma.Pos(n))
	})
}

// Forget empties a sequence.
func (m *Model) Forget(sequence int) {
	_ = m.thread.run(func() error {
		_, err := yzma.MemorySeqRm(m.memory, yzma.SeqId(sequence), -1, -1)
		return err
	})
}

// Floor returns the fewest of a sequence's first tokens that another can go on from. It is above 0
// where the cache has dropped what lies before a sliding window, or keeps only the latest state.
func (m *Model) Floor(sequence int) int {
	first, _ := yzma.MemorySeqPosMin(m.memory, yzma.SeqId(sequence))
	if first <= 0 {
		return 0
	}
	return int(first) + max(m.window, 1)
}
