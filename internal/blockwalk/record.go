package blockwalk

import (
	"iter"

	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/texture"
)

// A Recording is an encoder as a GPU runs it. Its items are blocks, numbered through all rows and slices.
type Recording struct {
	*script.Script
	// Stage fills the script's input with n blocks of src. Several goroutines may call it at once.
	Stage func(input []byte, src texture.Surface, first, n int)
}

// RecordedTexelBytes is how many a script's input should hold at most.
const RecordedTexelBytes = 16 << 20

// A Stretch is N blocks of one row.
type Stretch struct {
	Column, Row, Z int
	Done, N        int // Done is how many blocks came before it
}

// Stretches cuts n blocks from first on at the ends of rows, in slices of so many columns and rows.
func Stretches(columns, rows, first, n int) iter.Seq[Stretch] {
	return func(yield func(Stretch) bool) {
		for done := 0; done < n; {
			column, row := (first+done)%columns, (first+done)/columns
			s := Stretch{column, row % rows, row / rows, done, min(columns-column, n-done)}
			if done += s.N; !yield(s) {
				return
			}
		}
	}
}

// StageRows lays n blocks of 4x4 texels side by side as the four rows of a [Run].
func StageRows(dst []byte, pitch int, src texture.Surface, first, n int) {
	w := Walker{texels: src, texelBytes: src.Format.Pitch(1)}
	for s := range Stretches((src.Width+3)/4, (src.Height+3)/4, first, n) {
		w.stageTexels(dst[4*s.Done*w.texelBytes:], pitch, &span{
			texels: w.texelsAt(s.Column, s.Row, s.Z), width: min(src.Width-4*s.Column, 4*s.N), height: min(src.Height-4*s.Row, 4),
		})
	}
}
