package constraint_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/fixture"
)

var (
	fullSize = flag.String("attacks", "", "mount the attacks that match this `regexp` at full size, and print their costs")
	alone    = flag.String("attack", "", "be the process that mounts the attack of this `name`")
)

// TestAttacksAtFullSize gives each attack a process with one thread and 1 GiB of memory.
func TestAttacksAtFullSize(t *testing.T) {
	if *fullSize == "" && *alone == "" {
		t.Skip("needs -attacks")
	}
	mounted := 0
	for _, a := range slices.Concat(large, attacks) {
		if a.name == *alone {
			mounted++
			a.measure(t)
		} else if *alone == "" && regexp.MustCompile(*fullSize).MatchString(a.name) {
			mounted++
			child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=20s", "-attack="+a.name)
			child.Env = append(os.Environ(), "GOMAXPROCS=1")
			out, err := child.CombinedOutput()
			if assert.NoError(t, err, "%s: %.1500s", a.name, out) {
				fmt.Print(strings.TrimSuffix(string(out), "PASS\n"))
			}
		}
	}
	assert.Positive(t, mounted, "no attack has such a name")
}

func (a attack) measure(t *testing.T) {
	_, err := fixture.Llama3()
	require.NoError(t, err)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 1 << 30, Max: 1 << 30}))
	usage := func() (cpu time.Duration, peakMiB int64) {
		var u syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
		return time.Duration(u.Utime.Nano() + u.Stime.Nano()), int64(u.Maxrss) >> 10
	}
	var slowest string
	var most, total time.Duration
	o := a.mount(t, 1, func(call string, f func()) {
		before, _ := usage()
		f()
		after, _ := usage()
		if total += after - before; after-before > most {
			slowest, most = call, after-before
		}
	})
	_, peak := usage()
	fmt.Printf("%-30s %-14s %-10s slowest %-10s %5.2f s, all %5.2f s, peak %4d MiB\n", a.name, o.limit, o.where, slowest, most.Seconds(), total.Seconds(), peak)
	assert.Equal(t, a.limit, o.limit)
}
