package gosource

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

// toolLine matches the lines for tools that go/ast takes for prose: the markers of
// Kubernetes' generators, and directives that have a space or lack a colon.
var toolLine = regexp.MustCompile(`(?m)^[ \t]*(\+[a-z][\w-]*([:=].*)?|(nolint|#nosec)\b.*|(go|lint|swagger|flangeway):[a-z].*)$\n?`)

// description returns the text of the first comment that has any.
func description(comments ...*ast.CommentGroup) string {
	for _, comment := range comments {
		text := toolLine.ReplaceAllString(comment.Text(), "")
		if text = strings.TrimSpace(unframe(text)); text != "" {
			return text
		}
	}
	return ""
}

// unframe takes from the lines of a block comment the margin that they all have.
func unframe(text string) string {
	lines := strings.Split(strings.TrimPrefix(text, "*\n"), "\n")
	for _, margin := range []string{"\t", " ", "* "} {
		for hasMargin(lines, margin) {
			for i, line := range lines {
				lines[i] = line[min(len(margin), len(line)):]
			}
		}
	}
	return strings.Join(lines, "\n")
}

func hasMargin(lines []string, margin string) bool {
	lacks := func(line string) bool { return line != "" && !strings.HasPrefix(line+" ", margin) }
	return strings.Join(lines, "") != "" && !slices.ContainsFunc(lines, lacks)
}

// hasDirective reports whether a type's comments have the line //flangeway:name.
func hasDirective(spec *ast.TypeSpec, name string) bool {
	isIt := func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//flangeway:"+name }
	return spec.Doc != nil && slices.ContainsFunc(spec.Doc.List, isIt) ||
		spec.Comment != nil && slices.ContainsFunc(spec.Comment.List, isIt)
}
