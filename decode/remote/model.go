package remote

import (
	"context"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/tool"
)

var _ decode.Model = (*Server)(nil)

// Logits is [errors.ErrUnsupported]: a server gives only texts.
func (s *Server) Logits(context.Context, [][]int) ([][]float32, error) {
	return nil, unsupportedf("remote: a server does not give the model's logits")
}

// ContextLength is 0. The server itself refuses a prompt that is too long.
func (s *Server) ContextLength() int { return 0 }

// Tokenizer stands in for the server's, which cannot be reached. It has no vocabulary, and
// to encode is [errors.ErrUnsupported].
func (s *Server) Tokenizer() decode.Tokenizer { return backend{s} }

// A backend is what package decode finds in place of a tokenizer, and hands its calls to.
// decode/server.go has the interface.
type backend struct{ server *Server }

var errNoTokenizer = unsupportedf("remote: a server does not give the model's tokenizer")

func (backend) Vocabulary() *constraint.Vocabulary         { return nil }
func (backend) Encode(string) ([]int, error)               { return nil, errNoTokenizer }
func (backend) EncodeChat([]decode.Message) ([]int, error) { return nil, errNoTokenizer }

func (b backend) Generate(ctx context.Context, r decode.Request, watch func(string) bool) (decode.Result, error) {
	g, err := newGeneration(b.server, r)
	if err != nil {
		return decode.Result{}, err
	}
	g.watch = watch
	return g.generate(ctx)
}

func (b backend) CallTools(ctx context.Context, p decode.Prompt, set *tool.Set, opts []decode.Option, watch func(tool.Reply, error) bool) (tool.Reply, decode.Result, error) {
	t, err := newTurn(b.server, p, set, opts)
	if err != nil {
		return tool.Reply{}, decode.Result{}, err
	}
	t.watch = watch
	return t.take(ctx)
}

func (b backend) Conceal(err error) error {
	if e, ok := errors.AsType[*typed.Unreadable](err); ok {
		return fmt.Errorf("remote: %v refuses a text that its schema allows: %w", e.Type, b.server.conceal(e.Err))
	}
	return err
}
