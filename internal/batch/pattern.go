package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// everything is the pattern of a whole tree.
const everything Pattern = "**"

// A Pattern is in doublestar's syntax, in lower case and with forward slashes.
type Pattern string

// NewPattern returns a pattern that ignores letter case.
func NewPattern(text string) Pattern { return Pattern(fold(filepath.Clean(text))) }

// Valid reports whether the pattern's brackets and braces are whole.
func (p Pattern) Valid() bool { return doublestar.ValidatePattern(string(p)) }

func fold(path string) string { return strings.ToLower(filepath.ToSlash(path)) }

// Match reports whether a path fits a pattern, in any letter case.
func Match(pattern, name string) bool { return NewPattern(pattern).Matches(filepath.Clean(name)) }

// Matches reports whether a clean path fits. It also takes the pattern as a plain name, since a file's may have brackets in it.
func (p Pattern) Matches(path string) bool {
	if p == everything {
		return true
	}
	path = fold(path)
	matches, _ := doublestar.Match(string(p), path)
	return matches || string(p) == path
}

// reaches reports whether anything below a folder could match, so that a search leaves out the rest of a tree.
func (p Pattern) reaches(folder string) bool {
	rest := string(p)
	for name := range strings.SplitSeq(filepath.ToSlash(folder), "/") {
		element, after, more := strings.Cut(rest, "/")
		if spansFolders := strings.Contains(element, "**") || strings.Count(element, "{") > strings.Count(element, "}"); spansFolders {
			return true
		}
		if rest = after; !more || !Pattern(element).Matches(name) {
			return false
		}
	}
	return true
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[{") }

// splitPattern returns the longest folder that needs no matching, and the pattern below it.
func splitPattern(arg string) (root string, below Pattern) {
	var elements []string
	for root = filepath.Clean(arg); isPattern(root) && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(root); err == nil {
			break
		}
		elements = slices.Insert(elements, 0, filepath.Base(root))
	}
	return root, NewPattern(filepath.Join(elements...))
}
