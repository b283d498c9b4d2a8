package tokenizer

// The text between two control tokens cannot simply be tokenised by itself: a
// SentencePiece tokenizer may put a space before the first run of a prompt and
// not before the others. So the engine sees the whole prompt, but recognises no
// control token. Instead it has one extra added token, the boundary, whose
// spelling is random and never shown. A boundary stands where each control
// token belongs, splits the text as that token would, and is swapped for it in
// the result.

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/chat"
)

// An engine is an instance of libtokenizers.
type engine interface {
	// encode needs valid UTF-8 without NUL. It reports failure by returning
	// no tokens.
	encode(text string) []uint32
	io.Closer
}

// An encoder turns prompts into ids, and sees to it that nothing is lost.
type encoder struct {
	vocabulary *constraint.Vocabulary // without end tokens, which would hide their bytes
	controls   map[int]string         // spellings by id
	hasByte    [256]bool              // the byte is a token by itself

	boundary   string
	boundaryID uint32

	mu     sync.RWMutex // held for reading while the engine runs
	engine engine       // nil after close
}

// newEncoder asks for the vocabulary only when the engine has loaded.
func newEncoder(def *definition, vocabulary func() (*constraint.Vocabulary, error)) (*encoder, error) {
	// No added token ends in a noncharacter, so none can overlap the boundary.
	e := &encoder{boundary: "\uFDD0" + rand.Text() + "\uFDD1", controls: map[int]string{}}
	for _, token := range def.controls() {
		e.controls[token.ID] = token.Content
	}
	var err error
	if e.engine, err = def.open(e.boundary); err != nil {
		return nil, err
	}
	if e.vocabulary, err = vocabulary(); err == nil {
		err = e.calibrate(def.added)
	}
	if err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

// calibrate learns the boundary's id, and confirms that the engine works and
// agrees with the vocabulary. It numbers added tokens by its own count, whatever
// ids the file gives them.
func (e *encoder) calibrate(added []addedToken) error {
	ids := e.engine.encode(e.boundary)
	if len(ids) != 1 || int(ids[0]) < e.vocabulary.Len() {
		return errors.New("the token ids have gaps")
	}
	e.boundaryID = ids[0]

	for _, token := range added {
		if token.Special {
			continue
		}
		if ids := e.engine.encode(token.Content); len(ids) == 1 && int(ids[0]) != token.ID {
			return fmt.Errorf("added_tokens: %q has id %d, but its place gives it %d", token.Content, token.ID, ids[0])
		}
	}
	for id := range e.vocabulary.Len() {
		if piece := e.vocabulary.Piece(id); len(piece) == 1 {
			e.hasByte[piece[0]] = true
		}
	}
	_, err := e.run("A first try, 1 of 1.")
	return err
}

// run returns the engine's tokens for text.
func (e *encoder) run(text string) ([]uint32, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.engine == nil {
		return nil, ErrClosed
	}
	// A final boundary tells a text without tokens from a failure.
	ids := e.engine.encode(text + e.boundary)
	if len(ids) == 0 {
		return nil, errors.New("libtokenizers failed on the text: its normalizer, pre_tokenizer or unk_token cannot handle it")
	}
	return ids[:len(ids)-1], nil
}

// encode tokenises a prompt whose runs have passed check.
func (e *encoder) encode(p chat.Prompt) ([]int, error) {
	raw, err := e.run(strings.Join(p.Runs, e.boundary))
	if err != nil {
		return nil, err
	}
	ids, controls := make([]int, len(raw)), p.Controls
	for i, id := range raw {
		if id == e.boundaryID && len(controls) > 0 {
			ids[i], controls = controls[0], controls[1:]
			continue
		}
		// A model may list a control token among its ordinary pieces too.
		if spelling, ok := e.controls[int(id)]; ok {
			return nil, fmt.Errorf("this tokenizer cannot spell the text without the control token %s", spelling)
		}
		ids[i] = int(id)
	}
	return ids, nil
}

// check finds what the engine would drop or alter without a word: it stops at a
// NUL, replaces invalid UTF-8, and skips bytes that the vocabulary lacks.
func (e *encoder) check(text string) error {
	tried := map[rune]bool{}
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRuneInString(text[offset:])
		char := text[offset : offset+size]
		switch {
		case r == utf8.RuneError && size == 1:
			return fmt.Errorf("invalid UTF-8 at byte %d", offset)
		case r == 0:
			return fmt.Errorf("NUL at byte %d cannot be tokenised", offset)
		case !e.hasBytes(char) && !tried[r]:
			ids, err := e.run(char)
			if err != nil {
				return err
			}
			if !e.spellsCharacter(ids) {
				return fmt.Errorf("the vocabulary cannot spell %U at byte %d", r, offset)
			}
			tried[r] = true
		}
		offset += size
	}
	return nil
}

func (e *encoder) hasBytes(text string) bool {
	for i := range len(text) {
		if !e.hasByte[text[i]] {
			return false
		}
	}
	return true
}

// spellsCharacter reports whether more than a prefix space came of a character.
// It need not be the same one, because normalising may have changed it.
func (e *encoder) spellsCharacter(ids []uint32) bool {
	var text []byte
	for _, id := range ids {
		text = append(text, e.vocabulary.Piece(int(id))...)
	}
	return utf8.Valid(text) && strings.Trim(string(text), " ") != ""
}

func (e *encoder) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.engine != nil {
		e.engine.Close()
		e.engine = nil
	}
}
