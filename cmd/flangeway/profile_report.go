package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
)

// reportFlags say where a profile's report goes, beside the table.
type reportFlags struct {
	json, svg output
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	f.json.flag, f.svg.flag = "json", "svg"
	flags.StringVar(&f.json.path, f.json.flag, "", "write the report, with every output, as JSON to `FILE`; - replaces the table")
	flags.StringVar(&f.svg.path, f.svg.flag, "", "plot speed-up against quality in `FILE`; - replaces the table")
}

// write tries every output, whichever of them fails. Standard output comes last, so
// that a closed pipe cannot lose a file.
func (f *reportFlags) write(c *console, r profile.Report) error {
	document, err := r.JSON()
	if err != nil {
		return err
	}
	shown := r.Table()
	write := func(o output, data []byte) error {
		if o.path == "-" {
			shown = data
			return nil
		}
		return c.write(o, data)
	}
	unsaved := errors.Join(write(f.json, document), write(f.svg, r.SVG()))
	_, err = c.stdout.Write(shown)
	return errors.Join(unsaved, err)
}
