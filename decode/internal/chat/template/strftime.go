package template

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	timeField = regexp.MustCompile(`%([-_0^]?)([a-zA-Z%])`)

	// timeLayouts has the fields that are no plain numbers. Python's now() has no zone.
	timeLayouts = map[string]string{
		"a": "Mon", "A": "Monday", "b": "Jan", "h": "Jan", "B": "January", "p": "PM", "P": "pm",
		"c": time.ANSIC, "D": "01/02/06", "x": "01/02/06", "F": time.DateOnly,
		"T": time.TimeOnly, "X": time.TimeOnly, "R": "15:04", "r": "03:04:05 PM",
		"z": "", "Z": "", "n": "\n", "t": "\t", "%": "%",
	}
)

// strftime is Python's on Linux, in the C locale.
func strftime(t time.Time, format string) string {
	weekday, day := int(t.Weekday()), t.YearDay()
	sinceMonday, hour := (weekday+6)%7, cmp.Or(t.Hour()%12, 12)
	isoYear, isoWeek := t.ISOWeek()
	numbers := map[string]struct {
		n, width int
		fill     string
	}{
		"Y": {t.Year(), 1, "0"}, "y": {t.Year() % 100, 2, "0"}, "C": {t.Year() / 100, 2, "0"}, "m": {int(t.Month()), 2, "0"},
		"d": {t.Day(), 2, "0"}, "e": {t.Day(), 2, " "}, "j": {day, 3, "0"}, "w": {weekday, 1, "0"}, "u": {sinceMonday + 1, 1, "0"},
		"U": {(day + 6 - weekday) / 7, 2, "0"}, "W": {(day + 6 - sinceMonday) / 7, 2, "0"}, "V": {isoWeek, 2, "0"}, "G": {isoYear, 1, "0"},
		"H": {t.Hour(), 2, "0"}, "k": {t.Hour(), 2, " "}, "I": {hour, 2, "0"}, "l": {hour, 2, " "},
		"M": {t.Minute(), 2, "0"}, "S": {t.Second(), 2, "0"}, "f": {t.Nanosecond() / 1000, 6, "0"}, "s": {int(t.Unix()), 1, "0"},
	}
	return replaceFields(timeField, format, func(groups []string) string {
		flag, letter := groups[1], groups[2]
		if layout, ok := timeLayouts[letter]; ok && flag == "^" {
			return strings.ToUpper(t.Format(layout))
		} else if ok {
			return t.Format(layout)
		}
		number, ok := numbers[letter]
		if !ok {
			return groups[0]
		}
		fill := map[string]string{"": number.fill, "^": number.fill, "-": "", "_": " ", "0": "0"}[flag]
		return spec{fill: fill, width: number.width}.pad(strconv.Itoa(number.n))
	})
}
