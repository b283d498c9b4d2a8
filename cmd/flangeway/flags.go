package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseEmptyFlags keeps a shell variable that is not set from passing for a flag left
// out. Only a system message may be empty.
func refuseEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" && flag.Name != "system" {
			err = cmp.Or(err, usagef("--%s is empty", flag.Name))
		}
	})
	return err
}

// refuse returns an error if one of some flags is given, where it would have no effect.
func refuse(given func(flag string) bool, why string, flags ...string) error {
	if i := slices.IndexFunc(flags, given); i >= 0 {
		return usagef("--%s %s", flags[i], why)
	}
	return nil
}

// eitherNumber lets a command that counts samples take --sample and --samples alike.
func eitherNumber(own string) func(*pflag.FlagSet, string) pflag.NormalizedName {
	return func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "sample" || name == "samples" {
			name = own
		}
		return pflag.NormalizedName(name)
	}
}

// valueKinds describe pflag's types.
var valueKinds = map[string]string{
	"bool":    "true or false",
	"int":     "a whole number",
	"uint64":  "a whole number that is not negative",
	"float64": "a number",
}

// explainValue words pflag's complaint about a value without the functions that parsed it.
func explainValue(_ *cobra.Command, err error) error {
	e, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	reason := errors.Unwrap(e).Error()
	if errors.Is(err, strconv.ErrRange) {
		reason = "which is out of range"
	} else if kind, ok := valueKinds[e.GetFlag().Value.Type()]; ok {
		reason = "expected " + kind
	}
	return usagef("--%s is %q, %s", e.GetFlag().Name, e.GetValue(), reason)
}
