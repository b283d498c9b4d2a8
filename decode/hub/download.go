package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// download brings a file to path, which the caller has locked. Bytes gather in
// a file beside it that outlives an interruption, and get their final name only
// when they are on the disk and match the checksum.
func (c *client) download(ctx context.Context, file remoteFile, path string, report func(done int64)) error {
	part, err := os.OpenFile(path+".incomplete", os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer part.Close()

	t := transfer{client: c, file: file, part: part, report: report}
	if t.done, err = part.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	if err := c.retry(ctx, func() error { return t.attempt(ctx) }); err != nil {
		return err
	}
	if err := errors.Join(part.Sync(), part.Close()); err != nil {
		return err
	}
	return os.Rename(part.Name(), path)
}

// A transfer is a download under way.
type transfer struct {
	client *client
	file   remoteFile
	part   *os.File
	report func(done int64)

	done     int64 // the length of part
	furthest int64 // the greatest length at which an attempt has failed
}

// attempt fetches what part lacks and checks the whole.
func (t *transfer) attempt(ctx context.Context) error {
	if t.done < t.file.size || t.file.size == unknownSize {
		if err := t.fetchRest(ctx); err != nil {
			return err
		}
	}
	err := t.file.sum.check(ctx, t.part.Name())
	if errors.Is(err, errDamaged) {
		return t.restartAfter(err)
	}
	return err
}

func (t *transfer) fetchRest(ctx context.Context) error {
	// A large file may take hours, so the time-out is on silence.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := t.client.stallTimeout
	watchdog := time.AfterFunc(patience, func() {
		cancel(fmt.Errorf("no data for %v (HF_HUB_DOWNLOAD_TIMEOUT)", patience))
	})
	defer watchdog.Stop()

	resp, err := t.client.request(ctx, http.MethodGet, t.file.commit, t.file.name, t.done)
	if status(err) == http.StatusRequestedRangeNotSatisfiable {
		return t.restartAfter(err)
	}
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	if resp.StatusCode != http.StatusPartialContent {
		if err := t.restart(); err != nil {
			return err
		}
	} else if !strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", t.done)) {
		return t.restartAfter(errors.New("the server sent another range than was asked for"))
	}

	size := t.file.size
	if size == unknownSize {
		size = math.MaxInt64
	}
	body := io.LimitReader(resp.Body, size-t.done)
	buffer := make([]byte, 256<<10)
	for {
		n, readErr := body.Read(buffer)
		if _, err := t.part.WriteAt(buffer[:n], t.done); err != nil {
			return err
		}
		t.done += int64(n)
		t.report(t.done)
		watchdog.Reset(patience)

		if t.done == size || t.file.size == unknownSize && readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			advanced := t.done > t.furthest
			t.furthest = max(t.furthest, t.done)
			return retry.Transient{
				Err:      fmt.Errorf("the download broke off at %s: %w", t.position(), readErr),
				Advanced: advanced,
			}
		}
	}
}

func (t *transfer) position() string {
	if t.file.size == unknownSize {
		return fmt.Sprintf("byte %d", t.done)
	}
	return fmt.Sprintf("byte %d of %d", t.done, t.file.size)
}

func (t *transfer) restart() error {
	t.done = 0
	return t.part.Truncate(0)
}

// restartAfter discards the bytes so far and asks for another attempt.
func (t *transfer) restartAfter(cause error) error {
	if err := t.restart(); err != nil {
		return err
	}
	return retry.Transient{Err: cause}
}
