// Server is a small MCP server on stdio, which knows a shop's stock and prices.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type query struct {
	Item string `json:"item" jsonschema:"the name of one item, such as chair"`
}

// lookUp returns a tool that finds an item in a table, and gives its number under a key.
func lookUp(key string, table map[string]int) mcp.ToolHandlerFor[query, map[string]int] {
	return func(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, map[string]int, error) {
		number, ok := table[strings.TrimSuffix(strings.ToLower(q.Item), "s")]
		if !ok {
			return nil, nil, fmt.Errorf("there is no item %q; the items are %s", q.Item, strings.Join(slices.Sorted(maps.Keys(table)), ", "))
		}
		return nil, map[string]int{key: number}, nil
	}
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "get_stock", Description: "Get how many of an item are in stock."},
		lookUp("in_stock", map[string]int{"chair": 12, "desk": 0, "lamp": 31}))
	mcp.AddTool(server, &mcp.Tool{Name: "get_price", Description: "Get the price of an item."},
		lookUp("euros", map[string]int{"chair": 85, "desk": 240, "lamp": 39}))
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
