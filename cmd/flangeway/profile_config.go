package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A configuration is one way to run the prompts of a profile.
type configuration struct {
	name                    string
	model                   modelFlags
	unforced, unconstrained bool
}

var defaultConfigurations = []string{"grammar=on", "forced=off", "grammar=off"}

// parseConfigurations reads the values of --config, and gives each a name of its own.
func parseConfigurations(values []string, model modelFlags) ([]configuration, error) {
	if len(values) == 0 {
		values = defaultConfigurations
	}
	configs := make([]configuration, len(values))
	for i, value := range values {
		configs[i].model = model
		if err := configs[i].parse(value); err != nil {
			return nil, usagef("--config %q: %v", value, err)
		}
		if err := configs[i].model.check(); err != nil {
			return nil, err
		}
	}
	taken := map[string]bool{}
	for i, c := range configs {
		stem := cmp.Or(c.name, c.describe())
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s #%d", stem, n)
		}
		configs[i].name, taken[name] = name, true
	}
	return configs, nil
}

func (c *configuration) parse(settings string) error {
	if !isPrintable(settings) {
		return errors.New("it has a character that cannot be printed")
	}
	given := map[string]bool{}
	for setting := range strings.SplitSeq(settings, ",") {
		key, value, _ := strings.Cut(setting, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if value == "" {
			return fmt.Errorf("found %q, expected a setting with its value, such as model=NAME or forced=off", setting)
		} else if given[key] {
			return fmt.Errorf("%s is given twice", key)
		} else if err := c.set(key, value); err != nil {
			return err
		}
		given[key] = true
	}
	if c.unconstrained && given["forced"] && !c.unforced {
		return errors.New("forced=on needs grammar=on, since it is the grammar that forces tokens")
	}
	return nil
}

func isPrintable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r == unicode.ReplacementChar || unicode.IsControl(r) })
}

func (c *configuration) set(key, value string) (err error) {
	choose := func(choices ...string) int {
		i := slices.Index(choices, value)
		if i < 0 {
			err = fmt.Errorf("%s is %q, expected one of %s", key, value, strings.Join(choices, ", "))
		}
		return i
	}
	switch key {
	case "name":
		c.name = value
	case "model":
		c.model.name = value
	case "device":
		c.model.device = value
	case "precision":
		c.model.precision = precision(choose(precisionNames...))
	case "forced":
		c.unforced = choose("on", "off") == 1
	case "grammar":
		c.unconstrained = choose("on", "off") == 1
	default:
		err = fmt.Errorf("unknown setting %q, expected model, device, precision, forced, grammar or name", key)
	}
	return err
}

// describe names the model, and what is not as usual.
func (c configuration) describe() string {
	parts := []string{filepath.Base(c.model.name)}
	if c.model.device != anyDevice {
		parts = append(parts, c.model.device)
	}
	if name := c.model.precision.String(); name != "auto" {
		parts = append(parts, name)
	}
	if c.unconstrained {
		parts = append(parts, "grammar off")
	} else if c.unforced {
		parts = append(parts, "forced off")
	}
	return strings.Join(parts, ", ")
}
