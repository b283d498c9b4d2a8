package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// A checksum is the hub's name for a file's content, in hexadecimal: the
// SHA-256 of a large file, or git's SHA-1 object id for a small one.
type checksum string

var (
	checksumPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	errDamaged      = errors.New("checksum mismatch")
)

func parseETag(etag string) (checksum, bool) {
	sum := strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	return checksum(sum), checksumPattern.MatchString(sum)
}

// check returns errDamaged unless the file at path has this checksum.
func (sum checksum) check(ctx context.Context, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()

	hash := sha256.New()
	if len(sum) == hex.EncodedLen(sha1.Size) {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", info.Size())
	}
	// Weights take many seconds to hash; closing the file ends that early.
	defer context.AfterFunc(ctx, func() { f.Close() })()
	if _, err := io.Copy(hash, f); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != string(sum) {
		return fmt.Errorf("%w: got %s, want %s", errDamaged, got, sum)
	}
	return nil
}
