package toolform

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Write returns a reply's words and calls as a model would write them. Calls that cannot share a
// reply follow each other on lines of their own. It fails for arguments that the form cannot spell.
func (f Form) Write(reply Reply) (string, error) {
	if len(reply.Calls) == 0 {
		return f.Answer.write(reply.Text), nil
	}
	calls := make([]string, len(reply.Calls))
	for i, call := range reply.Calls {
		spelled, err := arguments.Write(f.Style, string(call.Arguments))
		if err != nil {
			return "", fmt.Errorf("the arguments of %q, in the form %s: %w", call.Name, f.Name, err)
		}
		calls[i] = fill(f.Calls[0], f.spellName(call.Name), spelled, f.ID(call.ID, i), i)
	}
	f.Parallel = f.Parallel || len(calls) > 1
	separator := f.Separator
	if f.Single {
		separator = "\n"
	}
	switch all := f.enclose(strings.Join(calls, separator)); {
	case reply.Text == "":
		return all, nil
	case f.Preamble.Open != "":
		return f.Preamble.write(reply.Text) + all, nil
	case f.layout().trigger == "":
		return all, nil // there is no place for words before a call
	default:
		return reply.Text + "\n" + all, nil
	}
}

func (b Block) write(text string) string { return b.Open + text + b.Close + b.Then }

func (f Form) enclose(calls string) string {
	open, close := f.around()
	return open + calls + close
}

func fill(call, name, spelled, id string, index int) string {
	if spelled == "" {
		call = strings.Replace(call, string(argumentsSlot)+"\n", string(argumentsSlot), 1)
	}
	return strings.NewReplacer(
		string(nameSlot), name, string(argumentsSlot), spelled, string(idSlot), id, string(indexSlot), strconv.Itoa(index),
	).Replace(call)
}

// ID returns a call's id if the form can write it, and otherwise one that is made of a number.
func (f Form) ID(id string, number int) string {
	if id == "" || f.ShortIDs && (len(id) != shortID || strings.Trim(id, shortIDChars) != "") {
		return fmt.Sprintf("call%05d", number)
	}
	return id
}

// WriteResult returns a call's result as words of the user's, for a template that has no place for it.
func (f Form) WriteResult(name, result string) string {
	return strings.NewReplacer(string(nameSlot), name, "$result", result).Replace(cmp.Or(f.Result, plainResult))
}

// Openings returns the ways to start a call of a tool, up to its arguments. With no name they
// end where the name would start. They stand at the start of a reply, or after its thought.
func (f Form) Openings(name string) (openings []string) {
	open, _ := f.around()
	for _, call := range f.Calls {
		end := argumentsSlot
		if name == "" {
			end = nameSlot
		}
		call, _, _ = strings.Cut(call, string(end))
		if opening := open + fill(call, f.spellName(name), "", f.ID("", 0), 0); !slices.Contains(openings, opening) {
			openings = append(openings, opening)
		}
	}
	return openings
}

// HowToCall returns the sentence and the outline that show a model the form.
func (f Form) HowToCall() string {
	outline, spelled := f.Calls[0], "<JSON object>"
	if f.isJSON() {
		outline = strings.Replace(outline, jsonvalue.Quote(string(nameSlot)), string(nameSlot), 1)
	}
	if f.Style != nil {
		spelled, _ = arguments.Write(f.Style, `{"key": "value"}`) // every style can spell that
	}
	call := fill(outline, "<function name>", spelled, f.ID("", 1), 0)
	open, _ := f.around()
	isBare := f.Answer.Open == "" && f.layout().trigger == ""
	switch {
	case isBare && open != "":
		return "Write the calls as one JSON array, with nothing around it:\n" + f.enclose(call+f.Separator+"...")
	case isBare:
		return "Write the call as JSON, with nothing around it:\n" + call
	case open != "" && f.Parallel:
		return "Write the calls like this:\n" + f.enclose(call+f.Separator+"...")
	}
	return "Write each call like this:\n" + f.enclose(call)
}
