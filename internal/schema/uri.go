package schema

import (
	"net/url"
	"strings"
)

// anonymous is the base URI of a schema that has none. It lies deep in made-up
// folders, so that references that start with ../ stay apart.
var anonymous = &url.URL{Scheme: "schema", Path: strings.Repeat(madeUpFolder, madeUpDepth) + "/"}

const madeUpFolder, madeUpDepth = "/~", 32

// stripAnonymous undoes resolving a URI against anonymous.
func stripAnonymous(uri string) string {
	path, ok := strings.CutPrefix(uri, anonymous.Scheme+":")
	if !ok {
		return uri
	}
	if strings.HasPrefix(path, "///") {
		path = path[len("//"):]
	}
	up := madeUpDepth
	for ; up > 0 && strings.HasPrefix(path, madeUpFolder+"/"); up-- {
		path = path[len(madeUpFolder):]
	}
	if up == madeUpDepth {
		return path
	}
	// Each made-up folder that is missing was left by one "../".
	return strings.Repeat("../", up) + path[len("/"):]
}

// absolute resolves a URI without a fragment against the scope.
func (s *scope) absolute(uri string) *url.URL {
	if s == nil {
		return join(anonymous, uri)
	}
	if s.base == nil {
		s.base = s.parent.absolute(s.id)
	}
	return join(s.base, uri)
}

func join(base *url.URL, uri string) *url.URL {
	if uri == "" {
		return base
	}
	ref, err := url.Parse(uri)
	if err != nil {
		ref = &url.URL{Path: uri}
	}
	return base.ResolveReference(ref)
}
