package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/flangeway/flangeway/tool"
)

// toolsOf returns a server's tools, each with a function that calls it there.
func toolsOf(ctx context.Context, session *mcp.ClientSession) (tools []tool.Tool, err error) {
	for listed, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("listing the tools: %w", err)
		}
		schema, err := json.Marshal(listed.InputSchema)
		if err != nil {
			return nil, fmt.Errorf("the schema of %q: %w", listed.Name, err)
		}
		call := func(ctx context.Context, arguments json.RawMessage) (string, error) {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: listed.Name, Arguments: arguments})
			if err != nil {
				return "", err
			}
			return textOf(result)
		}
		tools = append(tools, tool.New(listed.Name, listed.Description, schema).WithFunc(call))
	}
	return tools, nil
}

// textOf returns what a language model can read of a result.
func textOf(result *mcp.CallToolResult) (string, error) {
	var parts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			parts = append(parts, text.Text)
		} else {
			parts = append(parts, "[content that is not text]")
		}
	}
	text := strings.Join(parts, "\n")
	switch {
	case result.IsError:
		return "", errors.New(text)
	case text == "" && result.StructuredContent != nil:
		data, err := json.Marshal(result.StructuredContent)
		return string(data), err
	}
	return text, nil
}
