package main

import (
	"context"
	"fmt"
	"time"
)

// A Unit is a unit of length.
type Unit string

// JSONSchema leaves the model only the units that meters has.
func (Unit) JSONSchema() string { return `{"enum": ["meters", "kilometers", "feet", "miles"]}` }

var meters = map[Unit]float64{"meters": 1, "kilometers": 1000, "feet": 0.3048, "miles": 1609.344}

// A Conversion is the arguments of convert_length.
type Conversion struct {
	Value float64 `json:"value" jsonschema:"minimum=0"`
	From  Unit    `json:"from"`
	To    Unit    `json:"to"`
}

func convertLength(_ context.Context, c Conversion) (string, error) {
	return fmt.Sprintf("%g %s are %.6g %s", c.Value, c.From, c.Value*meters[c.From]/meters[c.To], c.To), nil
}

// A Date is the arguments of get_weekday.
type Date struct {
	Date string `json:"date" jsonschema:"format=date"`
}

func weekday(_ context.Context, d Date) (string, error) {
	day, err := time.Parse(time.DateOnly, d.Date)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s is a %s", d.Date, day.Weekday()), nil
}
