package constraint_test

import (
	"flag"
	"log"
	"testing"

	"github.com/flangeway/flangeway/constraint"
)

var noCache = flag.Bool("no-cache", false, "run the tests with the smallest cache limit")

func TestMain(m *testing.M) {
	if flag.Parse(); *noCache {
		if _, err := constraint.SetCacheLimit(0); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
