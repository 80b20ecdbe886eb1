// Package blockwalk cuts a surface of 4x4 blocks, of any size and pitch, into the
// runs of whole vectors that kernels work on.
package blockwalk

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Run is N blocks side by side, and their four rows of texels. Both slices
// have room for N rounded up to cpu.MaxLanes. The blocks past N hold arbitrary
// values and may be overwritten.
type Run struct {
	Blocks, Texels []byte
	Pitch          int // the bytes from one row of texels to the next
	N              int
}

// Check reports why blocks and texels cannot be converted into each other.
// want is the format that the codec takes texels in.
func Check(blocks, texels *texture.Surface, want pixel.Format) error {
	if want == pixel.Unknown {
		return texture.Unsupportedf("%v is not a block format", blocks.Format)
	}
	if texels.Format.WithSRGB(false) != want {
		return texture.Unsupportedf("the texels of %v must be %v, not %v", blocks.Format, want, texels.Format)
	}
	if blocks.Width != texels.Width || blocks.Height != texels.Height || blocks.Depth != texels.Depth {
		return texture.Invalidf("the %v surface is %dx%dx%d but its texels are %dx%dx%d", blocks.Format,
			blocks.Width, blocks.Height, blocks.Depth, texels.Width, texels.Height, texels.Depth)
	}
	if err := blocks.Validate(); err != nil {
		return err
	}
	return texels.Validate()
}

const stageBlocks = 2 * cpu.MaxLanes

// A Walker gives the runs of a surface. Whole vectors of whole blocks are converted
// where they lie. The rest is collected from all rows and slices on a stage, so that
// narrow surfaces fill the lanes too. It takes no callback, which would move the stage to the heap.
//
//	for w.Next() {
//		convert(w.Run())
//	}
type Walker struct {
	encode                 bool
	blocks, texels         texture.Surface
	blockBytes, texelBytes int

	columns, rows int // of the blocks in each slice that are converted where they lie
	given         int // how many of those rows Next has given, in all slices
	column, row   int // the next block to go on the stage; row counts through all slices

	spans           [stageBlocks]span
	waiting, staged int // the spans and the blocks on the stage
	stagedBlocks    [stageBlocks * 16]byte
	stagedTexels    [stageBlocks * 16 * 8]byte
}

// Start readies a new Walker for runs whose blocks are to be filled, if encode is set,
// or else their texels. The surfaces must pass [Check].
func (w *Walker) Start(blocks, texels *texture.Surface, encode bool) {
	w.encode, w.blocks, w.texels = encode, *blocks, *texels
	w.blockBytes, w.texelBytes = blocks.Format.Pitch(1), texels.Format.Pitch(1)
	if w.columns = texels.Width / 4 &^ (cpu.MaxLanes - 1); w.columns > 0 {
		w.rows = texels.Height / 4
	}
}

// Next takes the result of the last run, and reports whether there is another.
func (w *Walker) Next() bool {
	if w.given < w.rows*w.texels.Depth {
		w.given++
		return true
	}
	if w.waiting > 0 {
		w.move(!w.encode, false)
	}
	if w.fillStage(); w.waiting == 0 {
		return false
	}
	w.move(w.encode, true)
	return true
}

// Run returns the run that Next came to.
func (w *Walker) Run() Run {
	if w.waiting > 0 {
		return Run{w.stagedBlocks[:], w.stagedTexels[:], stageBlocks * 4 * w.texelBytes, w.staged}
	}
	row, z := (w.given-1)%w.rows, (w.given-1)/w.rows
	return Run{w.blocksAt(0, row, z), w.texelsAt(0, row, z), w.texels.Pitch, w.columns}
}

// TakeRows extends the run down to the last whole row of blocks in its slice, and returns how many
// rows it now has. Next passes over them. A run of copied edge blocks stays one row.
func (w *Walker) TakeRows() int {
	if w.waiting > 0 {
		return 1
	}
	rows := w.rows - (w.given-1)%w.rows
	w.given += rows - 1
	return rows
}

func (w *Walker) blocksAt(column, row, z int) []byte {
	return w.blocks.Pix[z*w.blocks.SlicePitch+row*w.blocks.Pitch+column*w.blockBytes:]
}

func (w *Walker) texelsAt(column, row, z int) []byte {
	return w.texels.Pix[z*w.texels.SlicePitch+4*row*w.texels.Pitch+4*column*w.texelBytes:]
}

// A span is some blocks of one row that wait on the stage.
type span struct {
	blocks, texels []byte // where they start in the surfaces
	width, height  int    // in texels, without what lies past the edge
}

func (s *span) columns() int { return (s.width + 3) / 4 }

// fillStage chooses the next blocks of those outside the first columns of the first rows.
func (w *Walker) fillStage() {
	w.waiting, w.staged = 0, 0
	rows := (w.texels.Height + 3) / 4
	for w.row < rows*w.texels.Depth && w.staged < stageBlocks {
		row, z := w.row%rows, w.row/rows
		if row < w.rows {
			w.column = max(w.column, w.columns)
		}
		if 4*w.column >= w.texels.Width {
			w.column, w.row = 0, w.row+1
			continue
		}
		s := span{
			w.blocksAt(w.column, row, z), w.texelsAt(w.column, row, z),
			min(w.texels.Width-4*w.column, 4*(stageBlocks-w.staged)), min(w.texels.Height-4*row, 4),
		}
		w.spans[w.waiting] = s
		w.waiting, w.staged, w.column = w.waiting+1, w.staged+s.columns(), w.column+s.columns()
	}
}

// move copies the texels, or else the blocks, of the spans onto the stage or off it.
func (w *Walker) move(texels, onto bool) {
	r, column := w.Run(), 0
	for i := range w.waiting {
		s := &w.spans[i]
		switch at := column * w.blockBytes; {
		case texels && onto:
			w.stageTexels(r.Texels[4*column*w.texelBytes:], r.Pitch, s)
		case texels:
			for y := range s.height {
				copy(s.texels[y*w.texels.Pitch:][:s.width*w.texelBytes], r.Texels[y*r.Pitch+4*column*w.texelBytes:])
			}
		case onto:
			copy(r.Blocks[at:], s.blocks[:s.columns()*w.blockBytes])
		default:
			copy(s.blocks[:s.columns()*w.blockBytes], r.Blocks[at:])
		}
		column += s.columns()
	}
}

// repeat[n][i] is the texel that stands at position i of a block that has only
// n. Padding with a block's own texels, as evenly as can be, adds no colour
// for the encoder to reach; of three, the middle one pulls least.
var repeat = [5][4]int{1: {0, 0, 0, 0}, 2: {0, 1, 0, 1}, 3: {0, 1, 2, 1}, 4: {0, 1, 2, 3}}

// stageTexels copies a span's texels and pads them to whole blocks.
func (w *Walker) stageTexels(dst []byte, pitch int, s *span) {
	size, partial := w.texelBytes, s.width%4
	for y, from := range &repeat[s.height] {
		row := dst[y*pitch:]
		copy(row, s.texels[from*w.texels.Pitch:][:s.width*size])
		if partial > 0 {
			last := row[(s.width-partial)*size:]
			for x := partial; x < 4; x++ {
				copy(last[x*size:][:size], last[repeat[partial][x]*size:])
			}
		}
	}
}
