// The probe for the official Go client. ../probes.ts describes its input and output.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type job struct {
	URL       string         `json:"url"`
	Arguments map[string]any `json:"arguments"`
}

func probe(ctx context.Context, j job) (string, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "probe", Version: "0"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: j.URL}, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()

	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return "rejected", nil
	}
	if len(list.Tools) == 0 {
		return "dropped", nil
	}
	_, err = session.CallTool(ctx, &mcp.CallToolParams{Name: list.Tools[0].Name, Arguments: j.Arguments})
	return "kept", err
}

func main() {
	var jobs []job
	if err := json.NewDecoder(os.Stdin).Decode(&jobs); err != nil {
		log.Fatal(err)
	}
	for _, j := range jobs {
		outcome, err := probe(context.Background(), j)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome)
	}
}
