package project

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Setting is a key and its value, or each of its values, as the command line would spell them.
type Setting struct {
	Key    string
	Values []string
	Line   int
}

// A table is some settings in the order of the file. The name of the top one is empty.
type table struct {
	name     []string
	listed   bool // it is an element of an array, as [[rule]] is
	line     int
	settings []Setting
}

// These are far above what a project has. They keep the cost of a file in step with its length.
const mostDepth, mostKeys, mostTables, mostValues = 8, 256, 50_000, 100_000

// A tableName is a table's name as a key.
type tableName struct {
	parts [mostDepth]string
	depth int
}

// A reader turns TOML into tables. It uses the library's parser and not its decoder, which
// keeps neither the order of the keys nor their lines.
type reader struct {
	unstable.Parser
	project *Project
	tables  []*table
	// named has the tables that are not listed.
	named map[tableName]*table
	// stopped says that a limit has been passed, so that no more is read.
	stopped bool
	values  int
	// line is that of an offset, which moves on through the text.
	offset, line int
}

// readTables returns the top table, and then the others.
func (p *Project) readTables(data []byte) []*table {
	// Bytes that are no text become U+FFFD, so this cannot fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	text, ok := scan(text)
	if !ok {
		p.fail(1+bytes.Count(text, []byte{'\n'}), "this is past the limit of %d keys and values in a statement", mostParts)
		return nil
	}
	r := reader{project: p, tables: []*table{{}}, named: map[tableName]*table{}, line: 1}
	r.Reset(text)
	for current := r.tables[0]; !r.stopped && len(p.faults) < mostFaults && r.NextExpression(); {
		switch node := r.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			name, line := r.key(node)
			current = r.open(name, node.Kind == unstable.ArrayTable, line)
		case unstable.KeyValue:
			r.set(current, node)
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](r.Error()); ok {
		at := r.Range(err.Highlight)
		line := r.lineAt(at)
		rest, _, _ := bytes.Cut(r.Data()[bytes.LastIndexByte(r.Data()[:at.Offset], '\n')+1:], []byte{'\n'})
		source := string(bytes.TrimSpace(rest))
		p.fail(line, "this is not TOML (%s): %.80s%s", err.Message, source, advise(source))
	}
	return r.tables
}

// advise names what a web page or a word processor does to a line, or a first try at TOML.
func advise(line string) string {
	if strings.Contains(line, "\u00a0") {
		return "; it has a no-break space, where a plain one should be"
	}
	if strings.Contains(line, "=") && !strings.ContainsAny(line, `"'`) || strings.ContainsAny(line, "“”‘’") {
		return `; text goes in straight quotes, as in format = "bc7"`
	}
	return ""
}

func (r *reader) lineAt(at unstable.Range) int {
	if int(at.Offset) < r.offset {
		r.offset, r.line = 0, 1
	}
	r.line += bytes.Count(r.Data()[r.offset:at.Offset], []byte{'\n'})
	r.offset = int(at.Offset)
	return r.line
}

func (r *reader) key(node *unstable.Node) (parts []string, line int) {
	for keys := node.Key(); len(parts) <= mostDepth && keys.Next(); {
		parts, line = append(parts, string(keys.Node().Data)), r.lineAt(keys.Node().Raw)
	}
	return parts, line
}

// past reports whether a count is past its limit, or an earlier one was.
func (r *reader) past(line, count, most int, what string) bool {
	if !r.stopped && count > most {
		r.project.fail(line, "this is past the limit of %d %s", most, what)
		r.stopped = true
	}
	return r.stopped
}

// open returns the table with a name, which is new if it is listed.
func (r *reader) open(name []string, listed bool, line int) *table {
	key := tableName{depth: len(name)}
	copy(key.parts[:], name)
	if known := r.named[key]; known != nil && !listed {
		return known
	}
	t := &table{name: name, listed: listed, line: line}
	if r.past(line, len(name), mostDepth, "parts in a name") || r.past(line, len(r.tables), mostTables, "tables") {
		return t
	}
	if r.tables = append(r.tables, t); !listed {
		r.named[key] = t
	}
	return t
}

// set adds a key and its value to a table, or to one that dots or braces put inside it.
func (r *reader) set(in *table, pair *unstable.Node) {
	key, line := r.key(pair)
	name, value := slices.Concat(in.name, key), pair.Value()
	if r.past(line, len(name), mostDepth, "parts in a name") {
		return
	}
	fill := func(t *table, inline *unstable.Node) {
		for pairs := inline.Children(); !r.stopped && pairs.Next(); {
			r.set(t, pairs.Node())
		}
	}
	switch {
	case value.Kind == unstable.InlineTable:
		fill(r.open(name, false, line), value)
		return
	case value.Kind == unstable.Array && value.Child().Valid() && value.Child().Kind == unstable.InlineTable:
		for elements := value.Children(); !r.stopped && elements.Next(); {
			if element := elements.Node(); element.Kind == unstable.InlineTable {
				fill(r.open(name, true, r.lineAt(element.Raw)), element)
			} else {
				r.project.fail(line, "%s mixes tables and values", strings.Join(key, "."))
			}
		}
		return
	case len(key) > 1:
		in = r.open(name[:len(name)-1], false, line)
	}
	s := Setting{Key: key[len(key)-1], Line: line}
	if value.Kind != unstable.Array {
		s.Values = []string{spell(value)}
	}
	for elements := value.Children(); elements.Next(); {
		s.Values = append(s.Values, spell(elements.Node()))
	}
	if at := slices.IndexFunc(in.settings, func(earlier Setting) bool { return earlier.Key == s.Key }); at >= 0 {
		r.project.fail(line, "%s is set already, on line %d", s.Key, in.settings[at].Line)
		return
	}
	r.values += max(len(s.Values), 1)
	if !r.past(line, len(in.settings)+1, mostKeys, "keys in a table") && !r.past(line, r.values, mostValues, "values") {
		in.settings = append(in.settings, s)
	}
}

func spell(value *unstable.Node) string {
	if value.Kind == unstable.Integer || value.Kind == unstable.Float {
		return strings.ReplaceAll(string(value.Data), "_", "")
	}
	return string(value.Data)
}
