package constraint

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// An alphabet is the way in which a tokenizer.json spells bytes.
type alphabet struct {
	byteLevel    bool        // each byte is one printable character, such as Ġ for a space
	byteFallback bool        // <0x0A> is a byte
	replacements [][2]string // such as ▁ by a space
}

// A stage is a pre-tokenizer or a decoder in a tokenizer.json.
type stage struct {
	Type          string   `json:"type"`
	Decoders      []*stage `json:"decoders"`
	PreTokenizers []*stage `json:"pretokenizers"`
	Replacement   string   `json:"replacement"`
	Content       string   `json:"content"`
	Pattern       struct {
		String string `json:"String"`
	} `json:"pattern"`
}

// flatten lists the stages of a sequence in order.
func (s *stage) flatten() []*stage {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []*stage{s}
	}
	var stages []*stage
	for _, inner := range append(s.Decoders, s.PreTokenizers...) {
		stages = append(stages, inner.flatten()...)
	}
	return stages
}

// alphabet follows the decoder, or the pre-tokenizer if there is none. Stripping
// the text's first space is left out on purpose: a token means the same bytes
// wherever it stands, and the text returned is the text that the grammar saw.
func (f *tokenizerFile) alphabet() (alphabet, error) {
	a := alphabet{byteFallback: f.Model.ByteFallback}
	stages := f.Decoder.flatten()
	if f.Decoder == nil {
		stages = f.PreTokenizer.flatten()
	}
	for _, s := range stages {
		switch {
		case s.Type == "ByteLevel":
			a.byteLevel = true
		case s.Type == "ByteFallback":
			a.byteFallback = true
		case s.Type == "Metaspace" && s.Replacement != "":
			a.replacements = append(a.replacements, [2]string{s.Replacement, " "})
		case s.Type == "Replace" && s.Pattern.String != "":
			a.replacements = append(a.replacements, [2]string{s.Pattern.String, s.Content})
		case s.Type != "Fuse" && s.Type != "Strip" && f.Decoder != nil:
			return a, fmt.Errorf("decoder %q is not supported", s.Type)
		}
	}
	if !a.byteLevel && !a.byteFallback && a.replacements == nil {
		return a, errors.New("the decoder is neither byte-level nor SentencePiece, so the tokens' bytes are unknown")
	}
	return a, nil
}

// bytes returns what a token of the model stands for.
func (a alphabet) bytes(spelling string) []byte {
	if a.byteFallback && len(spelling) == len("<0x00>") && strings.HasPrefix(spelling, "<0x") && spelling[5] == '>' {
		if b, err := hex.DecodeString(spelling[3:5]); err == nil {
			return b
		}
	}
	if a.byteLevel {
		if piece, ok := fromByteLevel(spelling); ok {
			return piece
		}
	}
	return []byte(a.replace(spelling))
}

// addedBytes returns what an added token stands for. Those are matched in the
// raw text, so they are not in the byte-level alphabet.
func (a alphabet) addedBytes(content string) []byte {
	a.byteLevel = false
	return a.bytes(content)
}

func (a alphabet) replace(s string) string {
	for _, r := range a.replacements {
		s = strings.ReplaceAll(s, r[0], r[1])
	}
	return s
}

// byteOfRune inverts the byte-level alphabet, in which a visible Latin-1
// character stands for itself and the other bytes, in order, start at U+0100.
var byteOfRune = func() map[rune]byte {
	table := make(map[rune]byte, 256)
	spare := rune(0x100)
	for r := range rune(256) {
		if '!' <= r && r <= '~' || '¡' <= r && r != '\u00AD' {
			table[r] = byte(r)
		} else {
			table[spare] = byte(r)
			spare++
		}
	}
	return table
}()

func fromByteLevel(spelling string) ([]byte, bool) {
	piece := make([]byte, 0, len(spelling))
	for _, r := range spelling {
		b, ok := byteOfRune[r]
		if !ok {
			return nil, false
		}
		piece = append(piece, b)
	}
	return piece, true
}
