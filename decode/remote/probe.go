package remote

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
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
