// A server on the official Go SDK, before and after each remedy. ../../remedies.ts runs it.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type pointerInput struct {
	Region *string `json:"region,omitempty"`
}

type plainInput struct {
	Region string `json:"region,omitempty"`
}

type site struct {
	Zone string `json:"zone"`
}

type nestedInput struct {
	Site site `json:"site"`
}

func add[In any](server *mcp.Server, name string, annotate func(*jsonschema.Schema)) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		log.Fatal(err)
	}
	annotate(schema)
	mcp.AddTool(server, &mcp.Tool{Name: name, InputSchema: schema},
		func(context.Context, *mcp.CallToolRequest, In) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{}, nil, nil
		})
}

func region(schema *jsonschema.Schema) {
	schema.Properties["region"].Extra = map[string]any{"x-mcp-header": "Region"}
}

func zone(schema *jsonschema.Schema) {
	schema.Properties["site"].Properties["zone"].Extra = map[string]any{"x-mcp-header": "Zone"}
}

func zoneBehindRef(schema *jsonschema.Schema) {
	zone(schema)
	schema.Defs = map[string]*jsonschema.Schema{"Site": schema.Properties["site"]}
	schema.Properties["site"] = &jsonschema.Schema{Ref: "#/$defs/Site"}
}

// The SDK panics on an invalid annotation, so the server has only the tool that it is asked for.
func main() {
	name := os.Args[1]
	server := mcp.NewServer(&mcp.Implementation{Name: "remedies", Version: "0"}, nil)
	switch name {
	case "optional_before":
		add[pointerInput](server, name, region)
	case "optional_after":
		add[plainInput](server, name, region)
	case "nested_before":
		add[nestedInput](server, name, zoneBehindRef)
	case "nested_after":
		add[nestedInput](server, name, zone)
	}
	if len(os.Args) == 2 {
		if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
			log.Fatal(err)
		}
		return
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[2], handler))
}
