package ktx2

import (
	"context"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/internal/alloc"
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

// compress makes one frame of a level's items, and looks at the context before each block.
func compress(ctx context.Context, encoder *zstd.Encoder, items [][]byte) (*frame, error) {
	f := new(frame)
	encoder.ResetContentSize(f, int64(len(items))*int64(len(items[0])))
	for _, item := range items {
		for block := range slices.Chunk(item, largestBlock) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if _, err := encoder.Write(block); err != nil {
				return nil, err
			}
		}
	}
	return f, encoder.Close()
}
