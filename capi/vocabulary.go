package main

// #include "flangeway.h"
import "C"

import (
	"fmt"

	"github.com/flangeway/flangeway/constraint"
)

var vocabularies = table[constraint.Vocabulary]{kind: "vocabulary"}

//export vocabularyNew
func vocabularyNew(pieces *C.flangeway_piece, count C.size_t, ends *C.int32_t, endCount C.size_t, result *C.flangeway_vocabulary, message **C.char) C.flangeway_status {
	return addVocabulary(ends, endCount, result, message, func(ends []int) (*constraint.Vocabulary, error) {
		given, err := array("pieces", pieces, count)
		if err != nil {
			return nil, err
		}
		return fromPieces(given, ends)
	})
}

func fromPieces(given []C.flangeway_piece, ends []int) (*constraint.Vocabulary, error) {
	pieces, names := make([][]byte, len(given)), map[string]int{}
	for token, piece := range given {
		text, err := bytesAt("its piece", piece.bytes, piece.size)
		switch {
		case err != nil:
			return nil, fmt.Errorf("token %d: %w", token, err)
		case !bool(piece.is_special):
			pieces[token] = text
		case len(text) > 0:
			names[string(text)] = token
		}
	}
	v, err := constraint.NewVocabulary(pieces, ends...)
	if err != nil {
		return nil, err
	}
	return v.WithSpecialTokens(names)
}

//export vocabularyParse
func vocabularyParse(text *C.char, size C.size_t, ends *C.int32_t, endCount C.size_t, result *C.flangeway_vocabulary, message **C.char) C.flangeway_status {
	return addVocabulary(ends, endCount, result, message, func(ends []int) (*constraint.Vocabulary, error) {
		file, err := bytesAt("tokenizer_json", text, size)
		if err != nil {
			return nil, err
		}
		return constraint.ParseVocabulary(file, ends...)
	})
}

func addVocabulary(ends *C.int32_t, endCount C.size_t, result *C.flangeway_vocabulary, message **C.char, read func(ends []int) (*constraint.Vocabulary, error)) status {
	return answer(result, message, func() (h C.flangeway_vocabulary, _ error) {
		tokens, err := tokensAt("end_tokens", ends, endCount)
		if err != nil {
			return h, err
		}
		v, err := read(tokens)
		if err == nil {
			h.id = vocabularies.add(v)
		}
		return h, err
	})
}

//export vocabularySize
func vocabularySize(h C.flangeway_vocabulary, result *C.size_t, message **C.char) C.flangeway_status {
	return answer(result, message, func() (C.size_t, error) {
		v, err := vocabularies.get(h.id)
		if err != nil {
			return 0, err
		}
		return C.size_t(v.Len()), nil
	})
}

//export vocabularyFree
func vocabularyFree(h C.flangeway_vocabulary, message **C.char) C.flangeway_status {
	return call(message, func() error { return vocabularies.free(h.id) })
}
