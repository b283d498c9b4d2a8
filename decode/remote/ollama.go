package remote

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
)

// Under /v1, Ollama cuts a prompt that is too long without a word, and penalises repetition, so that a model
// avoids the very names that it is to copy. Only its own API has fields against those. So where that can be
// reached, a request is reworded for it, and its answers are reworded as OpenAI's.

// ollamaOptions has the names of the sampling fields in Ollama's own API.
var ollamaOptions = map[string]string{
	"max_tokens": "num_predict", "seed": "seed", "temperature": "temperature", "top_k": "top_k", "top_p": "top_p", "min_p": "min_p",
	"presence_penalty": "presence_penalty", "frequency_penalty": "frequency_penalty",
}

// forOllama returns the path and the body of a request in Ollama's own API.
func forOllama(body fields) (path string, own fields) {
	options := fields{"repeat_penalty": 1}
	path, own = "../api/chat", fields{"options": options, "truncate": false, "shift": false}
	for name, value := range body {
		switch name {
		case "model", "stream", "tools", "top_logprobs":
			own[name] = value
		case "prompt":
			path, own["prompt"], own["raw"] = "../api/generate", value, true
		case "messages":
			own[name] = ollamaMessages(value.([]chatMessage))
		case "response_format":
			own["format"] = value.(fields)["json_schema"].(fields)["schema"]
		case "logprobs":
			own["logprobs"], own["top_logprobs"] = true, topTokens
		case "reasoning_effort":
			if own["think"] = value; string(value.(json.RawMessage)) == noEffort {
				own["think"] = false
			}
		default:
			if option, ok := ollamaOptions[name]; ok {
				options[option] = value
			}
		}
	}
	return path, own
}

func ollamaMessages(messages []chatMessage) (own []fields) {
	for _, m := range messages {
		var calls []fields
		for _, c := range m.Calls {
			calls = append(calls, fields{"id": c.ID, "function": fields{"name": c.Function.Name, "arguments": json.RawMessage(c.Function.Arguments)}})
		}
		own = append(own, fields{
			"role": m.Role, "content": m.Content, "thinking": m.Reasoning, "tool_calls": calls, "tool_name": m.Name, "tool_call_id": m.CallID,
		})
	}
	return own
}

// ollamaEvents reads the lines of JSON in which Ollama's own API streams.
func ollamaEvents(body io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		for lines := (lineReader{in: bufio.NewReader(body)}); ; {
			line, err := lines.next()
			if err != nil && err != io.EOF {
				yield(event{}, err)
				return
			}
			if len(bytes.TrimSpace(line)) > 0 && !yield(event{data: fromOllama(line)}, nil) || err == io.EOF {
				return
			}
		}
	}
}

// fromOllama rewords a line as an [update]. A failure or a malformed line stays as it is, to be reported.
func fromOllama(line []byte) []byte {
	var own struct {
		Error, Response, LogProbs json.RawMessage
		Message                   struct {
			Content  json.RawMessage
			Thinking string
			Calls    json.RawMessage `json:"tool_calls"`
		}
		Reason string `json:"done_reason"`
		Prompt int    `json:"prompt_eval_count"`
		Output int    `json:"eval_count"`
	}
	if json.Unmarshal(line, &own) != nil || isGiven(own.Error) {
		return line
	}
	data, _ := json.Marshal(fields{"usage": usage{own.Prompt, own.Output}, "choices": []fields{{ // its parts were just read as JSON
		"text": own.Response, "finish_reason": own.Reason, "logprobs": fields{"content": own.LogProbs},
		"delta": fields{"content": own.Message.Content, "reasoning": own.Message.Thinking, "tool_calls": own.Message.Calls},
	}}})
	return data
}
