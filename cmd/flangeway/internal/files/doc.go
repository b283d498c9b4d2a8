// Package files reads the files that a user names, and saves a command's results.
//
// Text is read as editors and shells save it (read.go), whatever its line ends (lines.go).
// A fault is placed in the form that editors can jump to (place.go), and shown under its
// line (position.go). A result is saved whole or not at all (save.go): a draft is written
// beside the file, and then takes its name. Links are followed, and devices and pipes
// written to.
package files
