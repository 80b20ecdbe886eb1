// Package quirk names the ways in which a file may depart from its specification,
// or be ambiguous, and still be read.
package quirk

import (
	"fmt"
	"slices"
)

// A Kind is one thing that a reader forgives.
type Kind uint8

// Doubtful reports whether texels of a file with this quirk may be wrong or missing.
func (k Kind) Doubtful() bool { return k < kindCount && table[k].doubtful }

// A Quirk is something that a reader forgave.
type Quirk struct {
	Kind Kind
	Text string // with the file's own numbers
}

// A List holds the quirks of one file, each kind once.
type List []Quirk

// Add notes a quirk, with the values that its text shows, unless its kind is there already.
func (l *List) Add(kind Kind, values ...any) {
	if !l.Has(kind) {
		*l = append(*l, Quirk{kind, fmt.Sprintf(table[kind].text, values...)})
	}
}

// Has reports whether the list holds a quirk of a kind.
func (l List) Has(kind Kind) bool {
	return slices.ContainsFunc(l, func(q Quirk) bool { return q.Kind == kind })
}

// Texts returns the text of each quirk.
func (l List) Texts() (texts []string) {
	for _, q := range l {
		texts = append(texts, q.Text)
	}
	return texts
}
