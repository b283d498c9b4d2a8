//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"errors"
	"fmt"
	"strings"

	yzma "github.com/hybridgroup/yzma/pkg/llama"
)

// A Vocabulary is a model's tokenizer. Any goroutine may use it while the model is open.
type Vocabulary struct {
	Len          int
	Tokens       []Token
	Template     string
	ToolTemplate string            // for a chat with tools, if that has one of its own
	Named        map[string]string // spellings by purpose, as a template asks for them
	Start        []int             // what goes before a plain prompt

	// AddsSpace is true if each call of Tokenize may start with a space of its own.
	AddsSpace bool

	handle yzma.Vocab
}

// A Token has either bytes or, if it gives a prompt its structure, a spelling. One that only pads
// the vocabulary has neither.
type Token struct {
	Piece          []byte
	Spelling       string
	IsEnd          bool
	LStrip, RStrip bool
}

// NewVocabulary reads a model's.
func NewVocabulary(model yzma.Model) (*Vocabulary, error) {
	handle := yzma.ModelGetVocab(model)
	kind := yzma.GetVocabType(handle)
	if kind == yzma.VocabTypeNone {
		return nil, errors.New("it has no vocabulary")
	}
	v := &Vocabulary{
		Len: int(yzma.VocabNTokens(handle)), Template: yzma.ModelChatTemplate(model, ""), Named: map[string]string{},
		ToolTemplate: yzma.ModelChatTemplate(model, "tool_use"),
		AddsSpace:    kind != yzma.VocabTypeBPE, handle: handle,
	}
	start := yzma.VocabBOS(handle)
	if start >= 0 && yzma.VocabGetAddBOS(handle) {
		v.Start = []int{int(start)}
	}
	for name, id := range map[string]yzma.Token{"bos_token": start, "eos_token": yzma.VocabEOS(handle), "pad_token": yzma.VocabPAD(handle)} {
		v.Named[name] = yzma.VocabGetText(handle, id)
	}
	for id := range yzma.Token(v.Len) {
		token, err := readToken(handle, id, id == start)
		if err != nil {
			return nil, err
		}
		v.Tokens = append(v.Tokens, token)
	}
	return v, nil
}

func readToken(handle yzma.Vocab, id yzma.Token, isStart bool) (Token, error) {
	attributes, spelling := yzma.VocabGetAttr(handle, id), yzma.VocabGetText(handle, id)
	has := func(some yzma.TokenAttr) bool { return attributes&some != 0 }
	t := Token{IsEnd: yzma.VocabIsEOG(handle, id), LStrip: has(yzma.TokenAttrLstrip), RStrip: has(yzma.TokenAttrRstrip)}

	// llama.cpp turns some control tokens, such as gpt-oss's <|start|>, into text, to have them printed.
	isPrinted := strings.HasPrefix(spelling, "<|") && strings.HasSuffix(spelling, "|>")
	if has(yzma.TokenAttrControl|yzma.TokenAttrUnknown) || has(yzma.TokenAttrUserDef) && (t.IsEnd || isStart || isPrinted) {
		t.Spelling = spelling
		return t, nil
	}
	// No token has more bytes than its spelling, unless a damaged one comes back as a note.
	piece := make([]byte, len(spelling))
	if size := yzma.TokenToPiece(handle, id, piece, 0, false); size > 0 {
		t.Piece = piece[:size]
	}
	// llama.cpp reads a byte's spelling leniently, but ends the process if it cannot find it again.
	if has(yzma.TokenAttrByte) && len(t.Piece) > 0 && spelling != fmt.Sprintf("<0x%02X>", t.Piece) {
		return t, fmt.Errorf("it is damaged: token %d is a byte, and is spelled %q", id, spelling)
	}
	return t, nil
}

// Tokenize returns the tokens of a text, with no start token. The vocabulary must be able to
// spell it: llama.cpp would drop some characters, and end the process on others.
func (v *Vocabulary) Tokenize(text string) []int {
	tokens := yzma.Tokenize(v.handle, text, false, false)
	ids := make([]int, len(tokens))
	for i, token := range tokens {
		ids[i] = int(token)
	}
	return ids
}
