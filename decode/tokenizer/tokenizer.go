// Package tokenizer turns prompts and conversations into token ids, as
// transformers does for the same model folder, with one difference: what a user
// wrote stays text, even where it spells a control token.
//
// A control token is one that gives a prompt its structure, such as <|im_end|>:
// a token that the model's files mark special, or one that starts or ends a
// text. Only a chat template can write one.
//
// [Load] needs the build tag native and libtokenizers. docs/models.md lists the
// files that it reads and its limits.
package tokenizer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat"
	"github.com/flangeway/flangeway/decode/internal/schedule"
)

var (
	// ErrClosed is returned by a Tokenizer after Close.
	ErrClosed = schedule.ErrClosed

	// ErrNoChatTemplate is returned by EncodeChat for a model that was not made
	// for conversations. If the folder lacks tokenizer_config.json, so that the
	// template may only be missing, the error is also an [io/fs.ErrNotExist].
	ErrNoChatTemplate = chat.ErrNoTemplate

	errNotBuilt = errors.New(`this program was built without libtokenizers; ` +
		`run 'eval "$(go run github.com/flangeway/flangeway/cmd/flangeway-setup)"', then build with '-tags native'`)
)

// A Tokenizer is a model's tokenizer with its chat template. It is safe for use
// by several goroutines.
type Tokenizer struct {
	encoder    *encoder
	vocabulary *constraint.Vocabulary
	start      []int // the tokens before a plain prompt
	chat       *chat.Format
}

var _ decode.Tokenizer = (*Tokenizer)(nil)

// Load reads the tokenizer in a model's folder. Only tokenizer.json has to be
// there; the chat template and the end tokens come from the files beside it.
func Load(dir string) (*Tokenizer, error) {
	t, err := load(dir)
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	return t, nil
}

func load(dir string) (*Tokenizer, error) {
	if !built {
		return nil, errNotBuilt
	}
	path := filepath.Join(dir, "tokenizer.json")
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	cfg, err := readConfig(dir)
	if err != nil {
		return nil, err
	}
	t, err := assemble(data, cfg)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// assemble builds a Tokenizer from the content of tokenizer.json.
func assemble(data []byte, cfg config) (*Tokenizer, error) {
	// Go and Rust each have megabytes to parse, so they do it side by side.
	parsed := sync.OnceValues(func() (*constraint.Vocabulary, error) { return constraint.ParseVocabulary(data) })
	go parsed()
	defer parsed() // Nothing outlives a failed load.

	def, err := parseDefinition(data)
	if err != nil {
		return nil, err
	}
	inFile, vocabulary := slices.Clone(def.added), parsed
	def.amend(cfg)
	if !slices.EqualFunc(inFile, def.added, func(a, b addedToken) bool { return a.Special == b.Special }) {
		amended, err := withAdded(data, def.added)
		if err != nil {
			return nil, err
		}
		vocabulary = func() (*constraint.Vocabulary, error) { return constraint.ParseVocabulary(amended) }
	}
	enc, err := newEncoder(def, vocabulary)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{encoder: enc}
	if t.start, err = def.startTokens(cfg, enc.vocabulary); err == nil {
		t.vocabulary, err = def.withEndTokens(cfg, enc.vocabulary)
	}
	if err != nil {
		enc.close()
		return nil, err
	}
	t.chat = chat.NewFormat(chat.Templates{Default: cfg.template, ToolUse: cfg.toolTemplate, File: cfg.templateFile}, cfg.named, def.controls())
	if cfg.templateErr != nil {
		t.chat = chat.Broken(cfg.templateErr)
	}
	return t, nil
}

// Vocabulary returns the bytes of each token, and the tokens that end a text.
// It stays valid after Close.
func (t *Tokenizer) Vocabulary() *constraint.Vocabulary {
	return t.vocabulary
}

// Encode tokenises a plain prompt, after the start token if the model wants
// one. The spelling of a control token stays text. Invalid UTF-8, a NUL, or a
// character that the vocabulary cannot spell is an error that gives its offset.
func (t *Tokenizer) Encode(text string) ([]int, error) {
	if err := t.encoder.check(text); err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	ids, err := t.encoder.encode(chat.Prompt{Runs: []string{text}})
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	return slices.Concat(t.start, ids), nil
}

// EncodeChat tokenises a conversation with the model's chat template, up to
// where the assistant's answer begins. Messages are held to the rules of Encode.
func (t *Tokenizer) EncodeChat(messages []decode.Message) ([]int, error) {
	return t.EncodePrompt(decode.Chat(messages...))
}

// EncodePrompt is EncodeChat for a [decode.Chat], which may also hold tools, their calls and
// results, and template variables. None of those can write a control token.
func (t *Tokenizer) EncodePrompt(prompt decode.Prompt) ([]int, error) {
	ids, err := t.encodeChat(prompt)
	if err != nil {
		return nil, fmt.Errorf("tokenizer: %w", err)
	}
	return ids, nil
}

func (t *Tokenizer) encodeChat(prompt decode.Prompt) ([]int, error) {
	p, err := t.chat.Render(prompt, t.encoder.check)
	if err != nil {
		return nil, err
	}
	return t.encoder.encode(p)
}

// Close frees the native memory, once calls in flight are done with it. Later
// calls return [ErrClosed]. Closing twice does no harm.
func (t *Tokenizer) Close() error {
	t.encoder.close()
	return nil
}
