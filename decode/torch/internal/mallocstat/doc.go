// Package mallocstat lets tests, which cannot use cgo themselves, watch the C
// heap. It needs the build tag "native" and glibc 2.33 or later.
package mallocstat
