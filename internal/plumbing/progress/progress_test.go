package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func download(terminal bool, size int64, steps ...int64) string {
	var out strings.Builder
	d := Display{w: &out, terminal: terminal}.Download("w", size)
	for _, done := range steps {
		d.Set(done)
	}
	d.Close()
	return out.String()
}

func TestALogGetsALineForEachTenth(t *testing.T) {
	assert.Equal(t, "w:  10% of 50.0 MB\nw: 100% of 50.0 MB\n", download(false, 50e6, 6e6, 7e6, 7.1e6, 50e6))
}

func TestASmallFileGetsOneLine(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		assert.Equal(t, "w: 100% of 2.0 kB\n", download(terminal, 2000, 1000, 2000))
	}
}

func TestATerminalIsLeftWithALine(t *testing.T) {
	assert.Regexp(t, `^[^\n]*\rw, 50.0 MB +12% [^\n]* 14% [^\n]*\r +\rw: 100% of 50.0 MB\n$`, download(true, 50e6, 6e6, 7e6, 50e6))
	assert.Regexp(t, ` 50% [^\n]* 12% [^\n]*\r +\rw:  12% of 50.0 MB\n$`, download(true, 50e6, 25e6, 6e6), "it starts again, and fails")
	assert.Regexp(t, `100% of 50.0 MB\n[^\n]* 12% [^\n]*100% of 50.0 MB\n$`, download(true, 50e6, 25e6, 50e6, 6e6, 50e6), "the first copy was damaged")
}

func TestOnlyATerminalSeesACount(t *testing.T) {
	var log, screen strings.Builder
	for _, d := range []Display{New(nil), New(&log), {w: &screen, terminal: true}} {
		bar := d.Count(3)
		bar.Advance()
		bar.Hide()
	}
	assert.Empty(t, log.String())
	assert.Regexp(t, `\(0/3\).*\(1/3\).*\r +\r$`, screen.String())
}

func TestAHeartbeatLastsUntilItIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		stop := New(&log).Heartbeat("still here", 30*time.Second)
		time.Sleep(70 * time.Second)
		stop()
		time.Sleep(time.Hour)
		assert.Equal(t, "still here (30s)\nstill here (1m0s)\n", log.String())
	})
}
