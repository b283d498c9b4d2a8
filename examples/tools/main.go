// Tools has a language model choose a Go function and its arguments, and runs it.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/tool"
)

const (
	defaultModel    = "HuggingFaceTB/SmolLM2-360M-Instruct"
	defaultQuestion = "How many kilometers are 26.2 miles?"
)

func main() {
	name := flag.String("model", defaultModel, "a model on the Hugging Face hub, or a folder")
	flag.Parse()
	question := defaultQuestion
	if flag.NArg() > 0 {
		question = strings.Join(flag.Args(), " ")
	}

	ctx := context.Background()
	model, err := torch.Load(ctx, *name, torch.Progress(log.Writer()))
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	if err := answer(ctx, os.Stdout, model, question); err != nil {
		log.Fatal(err)
	}
}

// answer prints the call that the model makes for a question, and its result.
func answer(ctx context.Context, w io.Writer, model decode.Model, question string) error {
	// A model this small was not trained on tools, and left to choose would answer in
	// words. For Qwen or Hermes, add tool.Tagged.
	tools, err := tool.NewSet([]tool.Tool{
		tool.For[Conversion]("convert_length", "Convert a length from one unit to another."),
		tool.For[Date]("get_weekday", "Get the day of the week of a date."),
	}, tool.Required())
	if err != nil {
		return err
	}
	reply, err := decode.CallTools(ctx, model, decode.Chat(decode.Message{Role: decode.User, Content: question}), tools)
	if err != nil {
		return err
	}

	call := reply.Calls[0] // a call was required
	var result string
	switch call.Name {
	case "convert_length":
		result, err = run(call, convertLength)
	case "get_weekday":
		result, err = run(call, weekday)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s %s\n%s\n", call.Name, call.Arguments, result)
	return err
}

func run[T any](call tool.Call, function func(T) (string, error)) (string, error) {
	var arguments T
	if err := call.Unmarshal(&arguments); err != nil {
		return "", err
	}
	return function(arguments)
}
