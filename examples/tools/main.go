// Tools has a language model answer a question with the help of Go functions.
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

// answer prints each call that the model makes for a question, its result, and then the model's words.
func answer(ctx context.Context, w io.Writer, model decode.Model, question string) error {
	// A model this small was not trained on tools. It is told to call, in the plainest form.
	// For a larger one, drop both options.
	plain, err := tool.FormNamed("json")
	if err != nil {
		return err
	}
	tools, err := tool.NewSet([]tool.Tool{
		tool.Func("convert_length", "Convert a length from one unit to another.", convertLength),
		tool.Func("get_weekday", "Get the day of the week of a date.", weekday),
	}, tool.InForm(plain), tool.Required())
	if err != nil {
		return err
	}
	run, err := decode.RunTools[string](ctx, model, decode.Chat(decode.Message{Role: decode.User, Content: question}), tools)
	for _, ran := range run.Calls {
		fmt.Fprintf(w, "%s %s: %s\n", ran.Call.Name, ran.Call.Arguments, ran.Output)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, run.Value)
	return err
}
