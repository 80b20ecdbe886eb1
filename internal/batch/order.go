package batch

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Faces are the endings of the names of a cube's faces, in the cube's order.
var Faces = [6]string{"px", "nx", "py", "ny", "pz", "nz"}

// Order mends the order of names that a shell or a folder has sorted by the
// alphabet: 2 comes before 10, and six faces come as a cube has them. Names in any
// other order are as the user wants them, and stay so.
func Order(names []string) {
	if !slices.IsSorted(names) && !slices.IsSortedFunc(names, collate) {
		return
	}
	seen := 0
	for _, name := range names {
		seen |= 1 << faceOf(name)
	}
	if len(names) == 6 && seen == 1<<6-1 {
		slices.SortFunc(names, func(a, b string) int { return cmp.Compare(faceOf(a), faceOf(b)) })
		return
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(padNumbers(a), padNumbers(b)) })
}

// collate compares as most shells do outside the C locale, where case and punctuation hardly count.
func collate(a, b string) int {
	letters := func(name string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ", r) }), ""))
	}
	return strings.Compare(letters(a), letters(b))
}

// faceOf returns the face that a name ends in, or 6.
func faceOf(name string) int {
	stem := strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
	for face, short := range Faces {
		for _, sign := range [2][]string{{"p", "pos", "positive", "+"}, {"n", "neg", "negative", "-"}}[face%2] {
			if strings.HasSuffix(stem, sign+short[1:]) {
				return face
			}
		}
	}
	return len(Faces)
}

// padNumbers puts its length before each run of digits, so that longer numbers sort later.
func padNumbers(name string) string {
	var b strings.Builder
	for name != "" {
		rest := strings.TrimLeft(name, "0123456789")
		if len(rest) == len(name) {
			b.WriteByte(name[0])
			name = name[1:]
			continue
		}
		digits := strings.TrimLeft(name[:len(name)-len(rest)], "0")
		b.WriteString("0" + string(rune(len(digits))) + digits)
		name = rest
	}
	return b.String()
}
