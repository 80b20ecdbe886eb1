package ktx2

import (
	"cmp"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/codec/internal/raster"
)

// The blocks of a Zstandard frame (RFC 8878, 3.1.1.2).
const (
	runBlock, compressedBlock = 1, 2
	blockHeadSize             = 3
	largestBlock              = 128 << 10
	checksumSize              = 4
)

// frameBounds returns the least and the most that some Zstandard frames can
// decompress to, from their headers alone.
func frameBounds(r *io.SectionReader) (least, most int64, err error) {
	in := raster.NewWindow(r, 0)
	for in.Fill(1) {
		var h zstd.Header
		in.Fill(zstd.HeaderMaxSize)
		if err := h.Decode(in.Data); err != nil {
			return 0, 0, err
		}
		in.Skip(int64(h.HeaderSize) + int64(h.SkippableSize))
		var known, unknown int64
		for last := h.Skippable; !last; {
			if !in.Fill(blockHeadSize) {
				return 0, 0, cmp.Or(in.Err(), io.ErrUnexpectedEOF)
			}
			head := int64(le.Uint16(in.Data)) | int64(in.Data[2])<<16
			kind, size, stored := head>>1&3, head>>3, head>>3
			switch last = head&1 != 0; kind {
			case compressedBlock:
				size, unknown = 0, unknown+largestBlock
			case runBlock:
				stored = 1
			}
			known += size
			in.Skip(blockHeadSize + stored)
		}
		if h.HasCheckSum {
			in.Skip(checksumSize)
		}
		if stated := int64(h.FrameContentSize); h.HasFCS && stated >= known && stated <= known+unknown {
			known, unknown = stated, 0
		}
		least, most = least+known, most+known+unknown
	}
	if in.Offset() > r.Size() {
		return 0, 0, io.ErrUnexpectedEOF
	}
	return least, most, in.Err()
}
