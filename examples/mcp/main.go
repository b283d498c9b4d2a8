// Mcp answers a question with the tools of an MCP server, which it starts and speaks to on stdio.
//
//	go run . -model smollm2-1.7b-instruct-q8_0.gguf "How many lamps are in stock?" go run ./server
//
// It is a module of its own, so that the library does not depend on the MCP SDK.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/local"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/tool"
)

func main() {
	log.SetFlags(0)
	name := flag.String("model", "", "a GGUF file, a folder, a name on the Hugging Face hub, or one of the server's models")
	url := flag.String("server", "", "the URL of a server that runs the model")
	flag.Parse()
	if flag.NArg() < 2 || *name == "" && *url == "" {
		log.Fatal("usage: mcp [-server URL] -model NAME QUESTION COMMAND [ARGUMENT...]")
	}
	if err := run(*name, *url, flag.Arg(0), exec.Command(flag.Arg(1), flag.Args()[2:]...)); err != nil {
		log.Fatal(err)
	}
}

func run(name, url, question string, command *exec.Cmd) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command.Stderr = os.Stderr
	if url != "" {
		server, err := remote.Connect(ctx, url, remote.Model(name))
		if err != nil {
			return err
		}
		return answer(ctx, os.Stdout, server, command, question)
	}
	model, err := local.Load(ctx, name, local.Progress(os.Stderr))
	if err != nil {
		return err
	}
	defer model.Close()
	return answer(ctx, os.Stdout, model, command, question)
}

// answer starts an MCP server, and prints each call that the model makes of it, and then the model's words.
func answer(ctx context.Context, w io.Writer, model decode.Model, command *exec.Cmd, question string) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "flangeway-example", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return fmt.Errorf("starting the MCP server: %w", err)
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	listed, err := toolsOf(ctx, session)
	if err != nil {
		return err
	}
	tools, err := tool.NewSet(listed, tool.Parallel())
	if err != nil {
		return err
	}
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: question})
	for event, err := range decode.RunToolsStream[string](ctx, model, prompt, tools) {
		switch {
		case err == decode.ErrRestart: // no part of a reply is printed, so there is none to take back
		case err != nil:
			return err
		case event.Ran != nil:
			fmt.Fprintf(w, "%s %s: %s\n", event.Ran.Call.Name, event.Ran.Call.Arguments, event.Ran.Output)
		case event.Run != nil:
			fmt.Fprintln(w, event.Run.Value)
		}
	}
	return nil
}
