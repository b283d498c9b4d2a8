//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
	"github.com/flangeway/flangeway/tool"
)

// A tokenizer is the [decode.Tokenizer] of a GGUF file.
type tokenizer struct {
	vocabulary *constraint.Vocabulary
	chat       *chat.Format
	start      []int
	characters map[string]int // the tokens that are one byte or one character

	mu     sync.RWMutex         // held for reading while llama.cpp runs
	native *llamacpp.Vocabulary // nil after close
}

func newTokenizer(native *llamacpp.Vocabulary, file string) (*tokenizer, error) {
	t := &tokenizer{native: native, start: native.Start, characters: map[string]int{}}
	pieces, names := make([][]byte, native.Len), map[string]int{}
	var ends []int
	var controls []chat.Control
	for id, token := range native.Tokens {
		pieces[id] = token.Piece
		if utf8.RuneCount(token.Piece) == 1 {
			t.characters[string(token.Piece)] = id
		}
		if token.IsEnd {
			ends = append(ends, id)
		}
		if token.Spelling != "" {
			names[token.Spelling] = id
			controls = append(controls, chat.Control{ID: id, Content: token.Spelling, LStrip: token.LStrip, RStrip: token.RStrip})
		}
	}
	t.chat = chat.NewFormat(chat.Templates{Default: native.Template, ToolUse: native.ToolTemplate, File: file}, native.Named, controls)
	vocabulary, err := constraint.NewVocabulary(pieces, ends...)
	if err != nil {
		return nil, err
	}
	t.vocabulary, err = vocabulary.WithSpecialTokens(names)
	return t, err
}

func (t *tokenizer) Vocabulary() *constraint.Vocabulary { return t.vocabulary }

func (t *tokenizer) Encode(text string) ([]int, error) {
	if err := t.check(text); err != nil {
		return nil, fmt.Errorf("llama: %w", err)
	}
	ids, err := t.encode(chat.Prompt{Runs: []string{text}})
	if err != nil {
		return nil, err
	}
	return slices.Concat(t.start, ids), nil
}

func (t *tokenizer) EncodeChat(messages []decode.Message) ([]int, error) {
	return t.EncodePrompt(decode.Chat(messages...))
}

func (t *tokenizer) ToolForm(prompt decode.Prompt) (tool.Form, error) {
	form, err := t.chat.ToolForm(prompt)
	if err != nil {
		return tool.Form{}, fmt.Errorf("llama: %w", err)
	}
	return form, nil
}

func (t *tokenizer) EncodePrompt(prompt decode.Prompt) ([]int, error) {
	p, err := t.chat.Render(prompt, t.check)
	if err != nil {
		return nil, fmt.Errorf("llama: %w", err)
	}
	ids, err := t.encode(p)
	if err != nil {
		return nil, err
	}
	// llama.cpp adds the start token itself, so the templates of many files have had it taken out.
	if len(t.start) > 0 && (len(ids) == 0 || ids[0] != t.start[0]) {
		return slices.Concat(t.start, ids), nil
	}
	return ids, nil
}

// check finds what llama.cpp would drop or alter without a word.
func (t *tokenizer) check(text string) error {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("invalid UTF-8 at byte %d", offset)
		}
		char := text[offset : offset+size]
		if _, ok := t.characters[char]; !ok && t.byBytes(char) == nil {
			return fmt.Errorf("the vocabulary cannot spell %U at byte %d", r, offset)
		}
		offset += size
	}
	return nil
}

// byBytes returns a token for each byte of a text, or nil if one has none.
func (t *tokenizer) byBytes(text string) (ids []int) {
	for i := range len(text) {
		id, ok := t.characters[text[i:i+1]]
		if !ok {
			return nil
		}
		ids = append(ids, id)
	}
	return ids
}

// encode tokenises a prompt whose runs have passed check. llama.cpp itself takes the runs
// between control tokens one by one.
func (t *tokenizer) encode(p chat.Prompt) (ids []int, err error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if t.native == nil {
		return nil, fmt.Errorf("llama: %w", ErrClosed)
	}
	for i, run := range p.Runs {
		for run != "" {
			end := len(run)
			if !t.native.AddsSpace {
				end = beforeLongWord(run)
			}
			if ids, err = t.appendText(ids, run[:end]); err != nil {
				return nil, err
			}
			run = run[end:]
		}
		if i < len(p.Controls) {
			ids = append(ids, p.Controls[i])
		}
	}
	return ids, nil
}

// appendText spells out the control tokens that llama.cpp finds even in plain text.
func (t *tokenizer) appendText(ids []int, text string) ([]int, error) {
	for _, id := range t.native.Tokenize(text) {
		spelling := t.native.Tokens[id].Spelling
		if spelling == "" {
			ids = append(ids, id)
			continue
		}
		spelled := t.byBytes(spelling)
		if spelled == nil || !strings.Contains(text, spelling) {
			return nil, fmt.Errorf("llama: this vocabulary cannot spell the text without the control token %s", spelling)
		}
		ids = append(ids, spelled...)
	}
	return ids, nil
}

// longestWord is the most bytes of one word, or of one stretch of whitespace, that llama.cpp gets
// at once. For some vocabularies it splits a text with std::regex, which recurses for each character
// of a match and would overflow the thread's stack.
const longestWord = 1024

// beforeLongWord returns how much of a text can be tokenised in one piece.
func beforeLongWord(text string) int {
	start, inSpace := 0, false
	for i, r := range text {
		if unicode.IsSpace(r) != inSpace {
			start, inSpace = i, !inSpace
		}
		if i-start >= longestWord {
			return i
		}
	}
	return len(text)
}

func (t *tokenizer) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.native = nil
}
