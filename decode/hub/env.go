package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultTimeout  = 30 * time.Second
	longestTimeout  = 24 * time.Hour
)

// home is the folder that holds the cache and the token file. Python uses
// ~/.cache on every platform, so os.UserCacheDir would miss its files on macOS
// and Windows.
func home() (string, error) {
	if dir := os.Getenv("HF_HOME"); dir != "" {
		return expandTilde(dir)
	}
	return expandTilde(filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
}

func cacheRoot() (string, error) {
	if dir := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE")); dir != "" {
		return expandTilde(dir)
	}
	dir, err := home()
	return filepath.Join(dir, "hub"), err
}

func expandTilde(path string) (string, error) {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path, nil
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot place %s; set HF_HOME to an absolute path: %w", path, err)
	}
	return filepath.Join(dir, rest), nil
}

// token returns the user's access token, or "" if they have none.
func token() (string, error) {
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" {
		return token, nil
	}
	path, err := expandTilde(os.Getenv("HF_TOKEN_PATH"))
	if err != nil {
		return "", err
	}
	if path == "" {
		dir, err := home()
		if err != nil {
			return "", nil // A user without a home folder has no token file.
		}
		path = filepath.Join(dir, "token")
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("reading the token file: %w", err)
	}
	return strings.TrimSpace(string(data)), nil
}

func endpoint() (*url.URL, error) {
	u, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value may hold a password, so it is not repeated.
		return nil, errors.New("HF_ENDPOINT is not an http or https URL")
	}
	return u, nil
}

func offline() bool {
	switch strings.ToLower(os.Getenv("HF_HUB_OFFLINE")) {
	case "1", "on", "yes", "true":
		return true
	}
	return false
}

// timeout reads a variable that holds a number of seconds.
func timeout(variable string) (time.Duration, error) {
	value := os.Getenv(variable)
	if value == "" {
		return defaultTimeout, nil
	}
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || !(seconds > 0) {
		return 0, fmt.Errorf("%s is %q, not a positive number of seconds", variable, value)
	}
	return time.Duration(min(seconds, longestTimeout.Seconds()) * float64(time.Second)), nil
}
