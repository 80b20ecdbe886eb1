package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// everything is the pattern of a whole tree.
const everything pattern = "**"

// A pattern is in doublestar's syntax, in lower case and with forward slashes.
type pattern string

func newPattern(text string) pattern { return pattern(fold(filepath.Clean(text))) }

func fold(path string) string { return strings.ToLower(filepath.ToSlash(path)) }

// Match reports whether a path fits a pattern, in any letter case.
func Match(pattern, name string) bool { return newPattern(pattern).matches(filepath.Clean(name)) }

// matches also takes the pattern as a plain name, since a file's may have brackets in it.
func (p pattern) matches(path string) bool {
	if p == everything {
		return true
	}
	path = fold(path)
	matches, _ := doublestar.Match(string(p), path)
	return matches || string(p) == path
}

// reaches reports whether anything below a folder could match, so that a search leaves out the rest of a tree.
func (p pattern) reaches(folder string) bool {
	rest := string(p)
	for name := range strings.SplitSeq(filepath.ToSlash(folder), "/") {
		element, after, more := strings.Cut(rest, "/")
		if spansFolders := strings.Contains(element, "**") || strings.Count(element, "{") > strings.Count(element, "}"); spansFolders {
			return true
		}
		if rest = after; !more || !pattern(element).matches(name) {
			return false
		}
	}
	return true
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[{") }

// splitPattern returns the longest folder that needs no matching, and the pattern below it.
func splitPattern(arg string) (root string, below pattern) {
	var elements []string
	for root = filepath.Clean(arg); isPattern(root) && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(root); err == nil {
			break
		}
		elements = slices.Insert(elements, 0, filepath.Base(root))
	}
	return root, newPattern(filepath.Join(elements...))
}
