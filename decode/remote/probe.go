package remote

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
)

// probe reads what a server says of itself at a path beside its API. It reports false if it says nothing that fits v.
func (s *Server) probe(ctx context.Context, path string, v any) bool {
	r, err := s.send(ctx, http.MethodGet, "../"+path, nil)
	if err != nil {
		return false
	}
	defer r.close()
	data, err := io.ReadAll(r)
	return err == nil && json.Unmarshal(data, v) == nil
}

// hasOllamaAPI reports whether Ollama's own API can be reached. A gateway passes on only OpenAI's.
func (s *Server) hasOllamaAPI(ctx context.Context) bool {
	var about struct{ Version string }
	return s.dialect == Ollama && s.probe(ctx, "api/version", &about) && about.Version != ""
}

// usesOurPlugin reports whether the server says that it is SGLang under --grammar-backend flangeway.
func (s *Server) usesOurPlugin(ctx context.Context) bool {
	var about struct {
		Backend string `json:"grammar_backend"`
	}
	return s.dialect == SGLang && s.probe(ctx, "server_info", &about) && about.Backend == "flangeway"
}

// knowledge is what a server has shown of itself since [Connect].
type knowledge struct {
	refused sync.Map    // the names of the fields that it does not take
	probed  atomic.Bool // it has been asked whether it takes tools
}

func (k *knowledge) refuses(field string) bool {
	_, refused := k.refused.Load(field)
	return refused
}

// takesTools reports whether the server can offer tools to its model, as far as is known. llama.cpp
// and SGLang have to be asked, since they would leave them out without a word.
func (s *Server) takesTools(ctx context.Context) bool {
	if s.isDirect && !s.known.probed.Load() {
		var about struct {
			Template struct {
				Tools *bool `json:"supports_tools"`
			} `json:"chat_template_caps"`
			Parser json.RawMessage `json:"tool_call_parser"`
		}
		if s.dialect == LlamaCpp && s.probe(ctx, "props", &about) && about.Template.Tools != nil && !*about.Template.Tools ||
			s.dialect == SGLang && s.probe(ctx, "model_info", &about) && string(about.Parser) == "null" {
			s.known.refused.Store("tools", true)
		}
		s.known.probed.Store(ctx.Err() == nil)
	}
	return !s.known.refuses("tools")
}

// noTools is how Ollama, llama.cpp and vLLM say that the model or their own flags rule tools out.
var noTools = regexp.MustCompile(`does not support tools|requires --(jinja|enable-auto-tool-choice|tool-call-parser)`)

// learnsOfNoTools reports whether a failure says that the server takes no tools, and remembers that.
func (s *Server) learnsOfNoTools(err error) bool {
	status, ok := errors.AsType[*StatusError](err)
	if ok = ok && noTools.MatchString(status.Message); ok {
		s.known.refused.Store("tools", true)
	}
	return ok
}
