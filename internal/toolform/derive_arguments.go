package toolform

import (
	"regexp"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

var (
	// These match sampleArguments as a whole, whatever their spacing.
	sampleAsJSON  = regexp.MustCompile(`(?s)\{\s*"qza"\s*:\s*"Qzfirst".*?"Qz<\\nlast"\s*\}`)
	sampleAsGemma = regexp.MustCompile(`(?s)\{\s*qza\s*:\s*<\|"\|>Qzfirst.*?Qz<\nlast<\|"\|>\s*\}`)
	// This has a group for what stands before each value, and one for what follows the first. A template may
	// leave out a null, and print a container as Python does; its model still gets JSON there.
	sampleAsTags = regexp.MustCompile(`(?s)qza(.*?)Qzfirst(.*?)qzb(.*?)7314.*?qzc(.*?)(true|True).*?(?:qzd(.*?)(?:null|None).*?)?` +
		`qze(.*?)\[7315\].*?qzf(.*?)\{.qzg.*?qzh.*?Qz<\nlast`)
	// A key's closing tag and a value's opening one may have any whitespace between them.
	twoTags = regexp.MustCompile(`^(</[^<>]+>)(\s*)(<[^<>]+>\s*)$`)
)

// deriveArguments returns the style of the sample's arguments in a text, and how they are spelled there.
// The latter is empty if the style is unknown.
func deriveArguments(text string) (_ *arguments.Style, spelled string) {
	if json := sampleAsJSON.FindString(text); json != "" {
		if withoutSpace(json) != withoutSpace(sampleArguments) {
			return nil, ""
		}
		return nil, json
	}
	if spelled := sampleAsGemma.FindString(text); spelled != "" {
		return gemma, spelled
	}
	at := sampleAsTags.FindStringIndex(text)
	if at == nil {
		return nil, ""
	}
	groups := sampleAsTags.FindStringSubmatch(text)
	before, between, after := text[:at[0]], groups[2], text[at[1]:]
	s := arguments.Style{BeforeKey: strings.TrimLeft(commonSuffix(before, between), spaceChars), Python: groups[5] == "True"}
	between = strings.TrimSuffix(between, s.BeforeKey)
	s.End = strings.TrimRight(between, spaceChars)
	s.Gap = between[len(s.End):]

	s.Labels = [...]string{
		jsonvalue.String: groups[1], jsonvalue.Number: groups[3], jsonvalue.Bool: groups[4],
		jsonvalue.Null: groups[6], jsonvalue.Array: groups[7], jsonvalue.Object: groups[8],
	}
	if null := &s.Labels[jsonvalue.Null]; *null == "" || strings.Contains(*null, "qz") {
		*null = s.Labels[jsonvalue.Number]
	}
	s.AfterKey = s.Labels[jsonvalue.String]
	for _, label := range s.Labels {
		s.AfterKey = commonPrefix(s.AfterKey, label)
	}
	for kind, label := range s.Labels {
		s.Labels[kind] = label[len(s.AfterKey):]
	}
	if parts := twoTags.FindStringSubmatch(s.AfterKey); parts != nil {
		s.AfterKey, s.BeforeValue = parts[1], parts[3]
	}
	all := s.BeforeKey + s.AfterKey + s.BeforeValue + strings.Join(s.Labels[:], "") + s.End
	areTags := strings.Contains(s.BeforeKey, "<") && s.AfterKey != "" && strings.Contains(s.End, "<") && arguments.Overlap(s.End[1:], s.End) == 0
	if !areTags || !strings.HasPrefix(after, s.End) || !isMarkup(all) {
		return nil, ""
	}
	return tags(s), s.BeforeKey + groups[0] + s.End
}
