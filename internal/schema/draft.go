package schema

import "strings"

// A Draft is a version of JSON Schema. Later ones are greater.
type Draft int

// The drafts that can be read.
const (
	Draft4    Draft = 4
	Draft6    Draft = 6
	Draft7    Draft = 7
	Draft2019 Draft = 2019
	Draft2020 Draft = 2020
)

// tooOld stands for the drafts that are recognised only to be refused.
const tooOld Draft = 3

var draftByPath = map[string]Draft{
	"draft-00": tooOld, "draft-01": tooOld, "draft-02": tooOld, "draft-03": tooOld,
	"draft-04": Draft4, "draft-05": Draft4, "draft-06": Draft6, "draft-07": Draft7,
	"draft/2019-09": Draft2019, "draft/2020-12": Draft2020,
}

// draftOf recognises a standard meta-schema, however its scheme and end are spelt.
func draftOf(uri string) (Draft, bool) {
	_, path, _ := strings.Cut(uri, "json-schema.org/")
	draft, ok := draftByPath[path[:max(strings.LastIndexByte(path, '/'), 0)]]
	return draft, ok
}
