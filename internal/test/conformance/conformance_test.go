package conformance

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

var (
	data      = flag.String("data", "", "the `folder` with the corpora")
	parts     = flag.String("parts", "maskbench,suite,walks,masks,finish", "the parts to run")
	match     = flag.String("match", "", "run only the cases whose names match this `regexp`")
	sample    = flag.Int("sample", 0, "run only this many MaskBench schemas")
	walks     = flag.Int("walks", 2, "the walks for each schema and set of options")
	seed      = flag.Uint64("seed", 1, "the seed of the sample and the walks")
	tokenizer = flag.String("tokenizer", "", "a tokenizer.json `file` whose masks to check too")
	record    = flag.Bool("record", false, "write the counts to "+ledgerFile+", unless one is worse")
	strict    = flag.Bool("strict", false, "fail if the recorded counts are for another input")
)

const ledgerFile = "counts.json"

func TestConformance(t *testing.T) {
	if *data == "" {
		t.Skip("needs the corpora: run make conformance")
	}
	whole := *match == "" && *sample == 0
	require.True(t, whole || !*record, "only a whole corpus can be recorded")
	counts, err := readLedger(ledgerFile)
	require.NoError(t, err)

	reports := runParts(t, whole)
	require.True(t, slices.ContainsFunc(reports, (*report).countsAnything), "no case was chosen")
	for _, r := range reports {
		r.printMisses(os.Stdout)
	}
	for _, r := range reports {
		r.printTable(os.Stdout)
	}
	fmt.Println()
	for _, r := range reports {
		worse, better := counts.compare(r)
		if !counts.covers(r) {
			worse, better = nil, nil
			fmt.Printf("%s: not compared, since the recorded counts are for another input\n", r.title)
			assert.False(t, *strict, "%s must be compared", r.title)
		}
		for _, change := range better {
			fmt.Println("better:", change)
		}
		for _, change := range worse {
			t.Error("worse:", change)
		}
		for _, fault := range r.faults {
			t.Error(fault)
		}
		if len(worse) == 0 {
			counts.record(r)
		}
	}
	if *record {
		assert.NoError(t, counts.write(ledgerFile))
	}
}

func runParts(t *testing.T, whole bool) (reports []*report) {
	names, err := regexp.Compile(*match)
	require.NoError(t, err)
	maskBench := sync.OnceValue(func() []corpus.Case {
		cases, err := corpus.MaskBench(*data, names)
		require.NoError(t, err)
		return corpus.Sample(cases, *sample, *seed)
	})
	for part := range strings.SplitSeq(*parts, ",") {
		switch part {
		case "maskbench":
			reports = append(reports, checkMaskBench(maskBench(), whole))
		case "suite":
			suite, err := corpus.ReadSuite(*data, names)
			require.NoError(t, err)
			reports = append(reports, checkSuite(suite, metaSchemas(t), *match == ""))
		case "walks":
			reports = append(reports, newSurvey(t, *walks, *seed).check(maskBench(), whole))
		case "masks":
			reports = append(reports, checkMasks(maskBench(), vocabularies(t), *seed))
		case "finish":
			reports = append(reports, newSurvey(t, *walks, *seed).checkFinishing(maskBench()))
		default:
			t.Fatalf("there is no part %q", part)
		}
	}
	return reports
}

func vocabularies(t *testing.T) []namedVocabulary {
	llama3, err := fixture.Llama3()
	require.NoError(t, err)
	sentencePiece, err := fixture.SentencePiece(llama3, 32_000)
	require.NoError(t, err)
	list := []namedVocabulary{{"Llama 3", llama3}, {"SentencePiece style", sentencePiece}}
	if *tokenizer != "" {
		data, err := os.ReadFile(*tokenizer)
		require.NoError(t, err)
		own, err := constraint.ParseVocabulary(data)
		require.NoError(t, err)
		list = append(list, namedVocabulary{"TOKENIZER", own})
	}
	return list
}

func newSurvey(t *testing.T, walks int, seed uint64) *survey {
	vocabulary, err := fixture.Llama3()
	require.NoError(t, err)
	return &survey{newSpeller(vocabulary), walks, seed, newValidator}
}
