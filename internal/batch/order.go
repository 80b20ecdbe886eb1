package batch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Faces are the endings of the names of a cube's faces, in the cube's order.
var Faces = [6]string{"px", "nx", "py", "ny", "pz", "nz"}

// A naming gives the endings by which each face is known, in the cube's order.
type naming [6][]string

var (
	byAxis = naming{
		{"px", "posx", "positivex", "+x"}, {"nx", "negx", "negativex", "-x"},
		{"py", "posy", "positivey", "+y"}, {"ny", "negy", "negativey", "-y"},
		{"pz", "posz", "positivez", "+z"}, {"nz", "negz", "negativez", "-z"},
	}
	// bySide is the habit of OpenGL programs.
	bySide = naming{{"right"}, {"left"}, {"top", "up"}, {"bottom", "down"}, {"front"}, {"back"}}
	// byQuake gives no order, since engines differ on the axes of these faces and on how they are turned.
	byQuake = naming{{"rt"}, {"lf"}, {"up"}, {"dn"}, {"ft"}, {"bk"}}
)

// Order mends the order of names that a shell or a folder has sorted by the
// alphabet: 2 comes before 10, and six faces come as a cube has them. Names in any
// other order are as the user wants them, and stay so.
func Order(names []string) {
	if alphabetical(names) && !byAxis.sort(names) {
		sortByNumber(names)
	}
}

// OrderFaces is [Order] for the faces of one or more cubes, which may also be named
// for their sides. It fails if only the alphabet has put six of them in order.
// Unless they were found by a search, the user may have meant that.
func OrderFaces(names []string, found bool) error {
	sorted := alphabetical(names)
	if sorted {
		sortByNumber(names)
	}
	for cube := range slices.Chunk(names, len(Faces)) {
		if len(cube) < len(Faces) || !sorted && !alphabetical(cube) {
			continue
		}
		sortByNumber(cube)
		switch {
		case byAxis.sort(cube), numbered(cube), bySide.sort(cube):
		case byQuake.fits(cube):
			return errors.New("engines differ on the axes and turns of faces named rt, lf, up, dn, ft and bk")
		case found:
			return fmt.Errorf("the names %s to %s do not say which face each is", cube[0], cube[len(cube)-1])
		}
	}
	return nil
}

func alphabetical(names []string) bool {
	return slices.IsSorted(names) || slices.IsSortedFunc(names, collate)
}

func sortByNumber(names []string) {
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(padNumbers(a), padNumbers(b)) })
}

// numbered reports whether the numbers in the names rise from each to the next.
func numbered(names []string) bool {
	var last []string
	for _, name := range names {
		numbers := strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' })
		for i := range numbers {
			numbers[i] = padNumbers(numbers[i])
		}
		if slices.Compare(last, numbers) >= 0 {
			return false
		}
		last = numbers
	}
	return true
}

// collate compares as most shells do outside the C locale, where case and punctuation hardly count.
func collate(a, b string) int {
	letters := func(name string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ", r) }), ""))
	}
	return strings.Compare(letters(a), letters(b))
}

// faceOf returns the face that a name ends in, or -1.
func (n *naming) faceOf(name string) int {
	stem := strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
	return slices.IndexFunc(n[:], func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(stem, ending) })
	})
}

// fits reports whether there is one name for each face.
func (n *naming) fits(names []string) bool {
	for face := range n {
		if len(names) != len(n) || !slices.ContainsFunc(names, func(name string) bool { return n.faceOf(name) == face }) {
			return false
		}
	}
	return true
}

// sort puts names that fit in the cube's order, and reports whether they do.
func (n *naming) sort(names []string) bool {
	fits := n.fits(names)
	if fits {
		slices.SortFunc(names, func(a, b string) int { return cmp.Compare(n.faceOf(a), n.faceOf(b)) })
	}
	return fits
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
