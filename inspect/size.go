package inspect

import (
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
)

// pieceBytes is the encoder's window, so little is lost by compressing such pieces apart.
const pieceBytes = 8 << 20

// encoders holds encoders, whose tables take longer to make than a small file takes to compress.
var encoders sync.Pool

// CompressedSize returns about how many bytes a download of a file takes: its size after
// Zstandard at a high level, or its own if that is less. Zero threads means one a core.
func CompressedSize(ctx context.Context, path string, threads int) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, err
	}
	var total atomic.Int64
	err = work.Each(ctx, threads, int((size+pieceBytes-1)/pieceBytes), func(_ *work.Worker, i int) error {
		at := int64(i) * pieceBytes
		n, err := compressPiece(file, at, int(min(size-at, pieceBytes)))
		total.Add(int64(n))
		return err
	})
	return min(total.Load(), size), err
}

func compressPiece(file io.ReaderAt, at int64, n int) (int, error) {
	memory, err := alloc.Borrow(2 * n)
	if err != nil {
		return 0, err
	}
	defer alloc.Return(memory)
	piece, room := (*memory)[:n], (*memory)[n:n:2*n]
	if _, err := io.ReadFull(io.NewSectionReader(file, at, int64(n)), piece); err != nil {
		return 0, err
	}
	encoder, ok := encoders.Get().(*zstd.Encoder)
	if !ok {
		if encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1)); err != nil {
			return 0, err
		}
	}
	defer encoders.Put(encoder)
	return len(encoder.EncodeAll(piece, room)), nil
}
