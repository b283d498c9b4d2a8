package main

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/internal/profile"
)

// reportFlags say where a profile's report goes, beside the table.
type reportFlags struct {
	json, svg string
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.json, "json", "", "write the report, with every output, as JSON to `FILE`; - replaces the table")
	flags.StringVar(&f.svg, "svg", "", "plot speed-up against quality in `FILE`; - replaces the table")
}

// check makes sure that the files can be written, and that they are none of the
// inputs. It leaves them as they were.
func (f *reportFlags) check(inputs ...string) error {
	if f.json == "-" && f.svg == "-" {
		return usagef("standard output can take only one of --json and --svg")
	}
	for _, path := range []string{f.json, f.svg} {
		if path == "" || path == "-" {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			continue // to open a pipe and close it would end its reader
		}
		create := 0
		if errors.Is(err, fs.ErrNotExist) {
			create = os.O_CREATE | os.O_EXCL
		}
		probe, err := os.OpenFile(path, os.O_WRONLY|create, 0o666)
		if err != nil {
			return readError(path, err)
		}
		if create != 0 {
			defer os.Remove(path) // not before the other output is compared with it
		}
		if err := probe.Close(); err != nil {
			return readError(path, err)
		}
		for _, input := range inputs {
			if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
				return usagef("writing %s would overwrite %s", path, input)
			}
		}
		inputs = append(inputs, path)
	}
	return nil
}

// write tries every output, whichever of them fails.
func (f *reportFlags) write(stdout io.Writer, r profile.Report) error {
	document, err := r.JSON()
	errs, shown := []error{err}, r.Table()
	for _, output := range []struct {
		path string
		data []byte
	}{{f.json, document}, {f.svg, r.SVG()}} {
		if output.path == "-" {
			shown = output.data
		} else if output.path != "" && len(output.data) > 0 {
			errs = append(errs, os.WriteFile(output.path, output.data, 0o666))
		}
	}
	_, err = stdout.Write(shown)
	return errors.Join(append(errs, err)...)
}
