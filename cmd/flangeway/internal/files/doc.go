// Package files reads the files that a user names, and saves a command's results.
//
// Text is read as editors and shells save it, and a fault is placed in the form that
// editors can jump to. A result is saved whole or not at all: a draft is written beside
// the file, and then takes its name. Links are followed, and devices and pipes written to.
package files
