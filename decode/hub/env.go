package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultTimeout  = 30 * time.Second
	longestTimeout  = 24 * time.Hour
)

// home is the folder that holds the cache and the token file, before it is expanded. Python uses
// ~/.cache on every platform, so os.UserCacheDir would miss its files on macOS and Windows.
func home() string {
	return cmp.Or(os.Getenv("HF_HOME"), cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache")+"/huggingface")
}

// cacheRoot returns the cache in which a model is, or is to be.
func cacheRoot(repo string) (string, error) {
	literal, err := expandTilde(cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), home()+"/hub"))
	if err != nil {
		return "", err
	}
	root := expandVariables(literal)
	// A release that expanded no variables may have left the model in a folder called "$HOME".
	if !exists(newCache(root, repo).dir) && exists(newCache(literal, repo).dir) {
		root = literal
	}
	return filepath.Clean(root), nil
}

// expandTilde is Python's expanduser.
func expandTilde(path string) (string, error) {
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	name, ok := strings.CutPrefix(first, "~")
	if !ok {
		return path, nil
	}
	if name != "" {
		if owner, err := user.Lookup(name); err == nil {
			return owner.HomeDir + path[len(first):], nil
		}
		return path, nil
	}
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot place %s; set HF_HOME to an absolute path: %w", path, err)
	}
	return dir + path[len(first):], nil
}

var variablePattern = regexp.MustCompile(`\$(\w+|\{[^}]*\})`)

// expandVariables is Python's expandvars. Unlike os.ExpandEnv, it leaves a variable that is not set as it is.
func expandVariables(path string) string {
	return variablePattern.ReplaceAllStringFunc(path, func(variable string) string {
		if value, ok := os.LookupEnv(strings.Trim(variable, "${}")); ok {
			return value
		}
		return variable
	})
}

const noTokenVariable = "HF_HUB_DISABLE_IMPLICIT_TOKEN"

// token returns the user's access token, or "" if they have none or want none sent.
func token() (string, error) {
	if isOn(noTokenVariable) {
		return "", nil
	}
	if token := cleanToken(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token, nil
	}
	path, err := expandTilde(cmp.Or(os.Getenv("HF_TOKEN_PATH"), home()+"/token"))
	if err != nil {
		return "", nil // A user without a home folder has no token file.
	}
	data, err := os.ReadFile(expandVariables(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("reading the token file: %w", err)
	}
	return cleanToken(string(data)), nil
}

func cleanToken(token string) string {
	return strings.TrimSpace(strings.NewReplacer("\r", "", "\n", "").Replace(token))
}

func endpoint() (*url.URL, error) {
	u, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value may hold a password, so it is not repeated.
		return nil, errors.New("HF_ENDPOINT is not an http or https URL")
	}
	return u, nil
}

// offlineVariable names the variable that decides whether the network may be used.
func offlineVariable() string {
	if os.Getenv("HF_HUB_OFFLINE") != "" {
		return "HF_HUB_OFFLINE"
	}
	return "TRANSFORMERS_OFFLINE"
}

func offline() bool { return isOn(offlineVariable()) }

func isOn(variable string) bool {
	switch strings.ToLower(os.Getenv(variable)) {
	case "1", "on", "yes", "true":
		return true
	}
	return false
}

// timeout reads a variable that holds a number of seconds.
func timeout(variable string) (time.Duration, error) {
	value := os.Getenv(variable)
	if value == "" || value == "0" {
		return defaultTimeout, nil
	}
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || !(seconds > 0) {
		return 0, fmt.Errorf("%s is %q, not a positive number of seconds", variable, value)
	}
	return time.Duration(min(seconds, longestTimeout.Seconds()) * float64(time.Second)), nil
}
