package project

import (
	"bytes"
	"regexp"
)

// mostParts bounds one statement, of which the parser holds a whole tree.
const mostParts = 50_000

// scan makes a text ready for the parser. If a statement has too many parts, ok is false and the text ends there.
func scan(text []byte) (ready []byte, ok bool) {
	ready = make([]byte, 0, len(text))
	for depth, parts := 0, 0; len(text) > 0; {
		token := text[:tokenLength(text)]
		switch text = text[len(token):]; token[0] {
		case '"':
			token = keepBackslashes(token)
		case '[', '{':
			depth, parts = depth+1, parts+1
		case ']', '}':
			depth--
		case '.', ',', '=':
			parts++
		case '\n':
			if depth <= 0 {
				parts = 0
			}
		}
		if parts > mostParts {
			return ready, false
		}
		ready = append(ready, token...)
	}
	return ready, true
}

// tokenLength returns that of the comment or the quoted text at the start, or else 1.
// No backslash escapes a quote, since a path may end in one.
func tokenLength(text []byte) int {
	through := func(start int, end []byte) int {
		if at := bytes.Index(text[start:], end); at >= 0 {
			return start + at + len(end)
		}
		return len(text)
	}
	switch first := text[0]; {
	case first == '#':
		comment, _, _ := bytes.Cut(text, []byte{'\n'})
		return len(comment)
	case first != '"' && first != '\'':
		return 1
	case len(text) < 3 || text[1] != first || text[2] != first:
		return through(1, text[:1])
	}
	// A text in three quotes may end in quotes of its own.
	return len(text) - len(bytes.TrimLeft(text[through(3, text[:3]):], string(text[:1])))
}

var escape = regexp.MustCompile(`^\\(\\|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

// keepBackslashes doubles those in a quoted path such as "art\textures", which TOML would refuse, or
// read as a tab. No value has a use for escapes, except that programs write \\ and \u00e9.
func keepBackslashes(quoted []byte) []byte {
	for rest := quoted; ; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			return quoted
		}
		known := escape.Find(rest[at:])
		if known == nil {
			return bytes.ReplaceAll(quoted, []byte(`\`), []byte(`\\`))
		}
		rest = rest[at+len(known):]
	}
}
