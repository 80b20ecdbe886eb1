package ktx2

import (
	"context"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

func newEncoder(level int) (*zstd.Encoder, error) {
	// Its window takes 16 MiB, and the tables of the best level 34 more.
	const mostMemory = 56 << 20
	if err := alloc.Check(mostMemory); err != nil {
		return nil, err
	}
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(level)), zstd.WithEncoderConcurrency(1))
}

// A frame is a compressed level, kept in the parts that it was written in.
type frame struct {
	parts [][]byte
	size  uint64
}

func (f *frame) Write(b []byte) (int, error) {
	part, err := alloc.Dirty(len(b))
	if err != nil {
		return 0, err
	}
	f.parts, f.size = append(f.parts, part), f.size+uint64(len(b))
	return copy(part, b), nil
}

// compressLevels makes a frame of each level. A frame is serial, and the first is
// three quarters of the work, so the others can use no more than one thread beside it.
func compressLevels(ctx context.Context, t *texture.Texture, levels, effort int) ([]frame, error) {
	const worthAThread = 1 << 20
	if err := work.Hold(ctx, t.Bytes()); err != nil { // which the frames come to at most
		return nil, err
	}
	threads := 1
	if t.Bytes() >= worthAThread {
		threads = 2
	}
	frames, encoders := make([]frame, levels), make([]*zstd.Encoder, threads)
	return frames, work.Each(ctx, threads, levels, func(w *work.Worker, level int) (err error) {
		if encoders[w.Index] == nil {
			if encoders[w.Index], err = newEncoder(effort); err != nil {
				return err
			}
		}
		return frames[level].compress(ctx, encoders[w.Index], itemsOf(t, level))
	})
}

// compress fills the frame with a level's items, and looks at the context before each block.
func (f *frame) compress(ctx context.Context, encoder *zstd.Encoder, items [][]byte) error {
	encoder.ResetContentSize(f, int64(len(items))*int64(len(items[0])))
	for _, item := range items {
		for block := range slices.Chunk(item, largestBlock) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if _, err := encoder.Write(block); err != nil {
				return err
			}
		}
	}
	return encoder.Close()
}
