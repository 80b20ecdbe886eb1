package bc

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/texture"
)

const (
	stageBlocks   = 2 * cpu.MaxLanes
	maxBlockBytes = 16
	maxTexelBytes = 8
)

// A walker cuts a surface into runs. Whole vectors of whole blocks are
// converted where they lie. The rest is collected from all rows and slices on
// a stage, so that narrow surfaces fill the lanes too.
type walker struct {
	task
	blocks, texels         *texture.Surface
	blockBytes, texelBytes int
}

func walk(blocks, texels *texture.Surface, t task) error {
	if err := check(blocks, texels); err != nil {
		return err
	}
	t.format = blocks.Format.WithSRGB(false)
	w := walker{t, blocks, texels, blocks.Format.Pitch(1), texels.Format.Pitch(1)}
	columns, rows := texels.Width/4&^(cpu.MaxLanes-1), texels.Height/4
	if columns > 0 {
		for z := range texels.Depth {
			for row := range rows {
				t.do(run{w.blocksAt(0, row, z), w.texelsAt(0, row, z), texels.Pitch, columns})
			}
		}
	}
	if 4*columns < texels.Width || 4*rows < texels.Height {
		w.walkEdges(columns, rows)
	}
	return nil
}

func (w *walker) blocksAt(column, row, z int) []byte {
	return w.blocks.Pix[z*w.blocks.SlicePitch+row*w.blocks.Pitch+column*w.blockBytes:]
}

func (w *walker) texelsAt(column, row, z int) []byte {
	return w.texels.Pix[z*w.texels.SlicePitch+4*row*w.texels.Pitch+4*column*w.texelBytes:]
}

// A span is some blocks of one row that wait on the stage.
type span struct {
	blocks, texels []byte // where they start in the surfaces
	width, height  int    // in texels, without what lies past the edge
}

func (s *span) columns() int { return (s.width + 3) / 4 }

// walkEdges converts the blocks outside the first columns of the first rows.
func (w *walker) walkEdges(columns, rows int) {
	var spans [stageBlocks]span
	count, room := 0, stageBlocks
	for z := range w.texels.Depth {
		for row := range (w.texels.Height + 3) / 4 {
			column := 0
			if row < rows {
				column = columns
			}
			for 4*column < w.texels.Width {
				s := span{
					w.blocksAt(column, row, z), w.texelsAt(column, row, z),
					min(w.texels.Width-4*column, 4*room), min(w.texels.Height-4*row, 4),
				}
				spans[count] = s
				count, room, column = count+1, room-s.columns(), column+s.columns()
				if room == 0 {
					w.stage(spans[:count], stageBlocks)
					count, room = 0, stageBlocks
				}
			}
		}
	}
	if count > 0 {
		w.stage(spans[:count], stageBlocks-room)
	}
}

// stage converts spans that have n blocks in all as one run.
func (w *walker) stage(spans []span, n int) {
	var blocks [stageBlocks * maxBlockBytes]byte
	var texels [stageBlocks * 16 * maxTexelBytes]byte
	r := run{blocks[:], texels[:], stageBlocks * 4 * w.texelBytes, n}
	w.move(r, spans, w.encode, true)
	w.do(r)
	w.move(r, spans, !w.encode, false)
}

// move copies the texels, or else the blocks, of spans onto the stage or off it.
func (w *walker) move(stage run, spans []span, texels, onto bool) {
	column := 0
	for i := range spans {
		s := &spans[i]
		switch at := column * w.blockBytes; {
		case texels && onto:
			w.stageTexels(stage.texels[4*column*w.texelBytes:], stage.pitch, s)
		case texels:
			for y := range s.height {
				copy(s.texels[y*w.texels.Pitch:][:s.width*w.texelBytes], stage.texels[y*stage.pitch+4*column*w.texelBytes:])
			}
		case onto:
			copy(stage.blocks[at:], s.blocks[:s.columns()*w.blockBytes])
		default:
			copy(s.blocks[:s.columns()*w.blockBytes], stage.blocks[at:])
		}
		column += s.columns()
	}
}

// repeat[n][i] is the texel that stands at position i of a block that has only
// n. Padding with a block's own texels, as evenly as can be, adds no colour
// for the encoder to reach; of three, the middle one pulls least.
var repeat = [5][4]int{1: {0, 0, 0, 0}, 2: {0, 1, 0, 1}, 3: {0, 1, 2, 1}, 4: {0, 1, 2, 3}}

// stageTexels copies a span's texels and pads them to whole blocks.
func (w *walker) stageTexels(dst []byte, pitch int, s *span) {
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
