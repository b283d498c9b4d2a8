package remote

import (
	"errors"
	"net/http"
	"regexp"
)

// Some of OpenAI's models refuse fields that the others take. Their names tell which, and under
// another name, such as a deployment's on Azure, the first refusal does.
var (
	openAIModel   = regexp.MustCompile(`^(ft:)?(gpt-[4-9]|chatgpt-|o[1-9]\b)`)
	newerModel    = regexp.MustCompile(`^(ft:)?(gpt-[5-9]|o[1-9]\b)`)
	alwaysReasons = regexp.MustCompile(`^(ft:)?(gpt-5(-mini|-nano|-pro)?(-[0-9-]+)?$|o[1-9]\b)`)
	oSeries       = regexp.MustCompile(`^(ft:)?o[1-9]\b`)

	refusedField = regexp.MustCompile(`(?i)\b(max_tokens|temperature|top_p|parallel_tool_calls|logprobs)\b`)
	isRefused    = regexp.MustCompile(`(?i)unsupported|not support`)
)

// isOpenAIs reports whether the model is one of OpenAI's own chat models, and not just behind its API.
func (s *Server) isOpenAIs() bool { return s.dialect == OpenAI && openAIModel.MatchString(s.model) }

// takes reports whether the model takes a field of a request, as far as is known.
func (s *Server) takes(field string) bool {
	refused := s.known.refuses(field)
	switch field {
	case "max_tokens":
		return !refused && !newerModel.MatchString(s.model)
	case "parallel_tool_calls":
		return !refused && !oSeries.MatchString(s.model)
	}
	// The rest are of sampling, which a model takes only while it does not reason.
	return !refused && !alwaysReasons.MatchString(s.model)
}

// suitModel takes the fields that the model refuses out of a request. It is an error if the caller has asked for one.
func (s *Server) suitModel(body fields) error {
	if s.dialect != OpenAI {
		return nil
	}
	for _, field := range []string{"max_tokens", "temperature", "top_p", "parallel_tool_calls", "logprobs"} {
		value, given := body[field]
		if !given || s.takes(field) {
			continue
		}
		switch delete(body, field); {
		case field == "max_tokens":
			body["max_completion_tokens"] = value
		case field == "logprobs":
			return unsupportedf("the model %s gives no probabilities, which Classify needs; Ask can choose from an enum", s.model)
		case field == "temperature" && value != 0.0 && value != 1.0: // 0 is our default, and 1 the model's
			return unsupportedf("the model %s takes no Temperature while it reasons", s.model)
		case field == "top_p" && value != 1.0:
			return unsupportedf("the model %s takes no TopP while it reasons", s.model)
		}
	}
	return nil
}

// learnFrom reports whether a failure names a field of the request that [Server.suitModel] will see to from now on.
func (s *Server) learnFrom(err error, body fields) bool {
	status, ok := errors.AsType[*StatusError](err)
	if !ok || s.dialect != OpenAI || status.Code != http.StatusBadRequest || !isRefused.MatchString(status.Message) {
		return false
	}
	field := refusedField.FindString(status.Message)
	_, sent := body[field]
	if sent {
		s.known.refused.Store(field, true)
	}
	return sent
}
