package gpu

import (
	"errors"
	"io"
	"iter"

	"github.com/texkiln/texkiln/texture"
)

// An Uploader is a [Device] that takes a texture's bytes a piece at a time, straight into its
// staging memory. Any other device is given the whole texture, through NewTexture.
type Uploader interface {
	// BeginTexture starts what NewTexture does. If the device has no better way to
	// make this texture than NewTexture, the error is [ErrNeedsWhole].
	BeginTexture(desc TextureDesc) (Upload, error)
}

// ErrNeedsWhole is how an [Uploader] asks for a call of NewTexture.
var ErrNeedsWhole = errors.New("the device takes this texture only whole")

// An Upload is a texture that is being made. It ends with Finish or Cancel, once no Fill is under way.
type Upload interface {
	// Fill reads size bytes of the texture from src, in which they have the same offset as in
	// [texture.Texture.Data]. They are whole rows of blocks, of any levels and items. Each row is
	// filled once, in any order, and several goroutines may fill at once.
	//
	// src is called on the caller's goroutine, with no lock held, and must not use the device.
	// It must only write to the memory that it is given, which may be very slow to read.
	Fill(offset, size int64, src io.ReaderAt) error
	// Wait returns when the GPU has all of the bytes, so that a frame which uses the
	// texture will not wait for them. It may be left out.
	Wait() error
	// Finish returns the texture. If it fails, as when rows are missing, it cancels.
	Finish() (Texture, error)
	// Cancel frees everything. After Finish it does nothing.
	Cancel()
}

// A Band is some whole rows of blocks of one slice, or some whole slices.
type Band struct {
	// Surface has its size and unpadded pitches, and no bytes.
	texture.Surface
	Item, Level int
	Y, Z        int   // of its first texel
	Offset      int64 // of its first byte in [texture.Texture.Data]
}

// Bytes returns the size of the band.
func (b Band) Bytes() int { return b.SlicePitch * b.Depth }

// CheckFill returns an [ErrInvalidCall] unless a range of bytes is whole rows of the texture. Back ends call it in Fill.
func (d TextureDesc) CheckFill(offset, size int64) error {
	if all := d.Bytes(); offset < 0 || size < 0 || size > all-offset || !d.startsRow(offset, all) || !d.startsRow(offset+size, all) {
		return ErrInvalidCall.Errorf("%d bytes at %d are not whole rows of %v", size, offset, d.Desc)
	}
	return nil
}

func (d TextureDesc) startsRow(offset, all int64) bool {
	offset %= all / int64(d.Items)
	for level := 0; offset > 0; level++ {
		s := d.Layout(level)
		size := int64(s.SlicePitch) * int64(s.Depth)
		if offset < size {
			return offset%int64(s.Pitch) == 0
		}
		offset -= size
	}
	return true
}

// CheckFilled returns an [ErrInvalidCall] unless so many bytes are all of the texture's. Back ends call it in Finish.
func (d TextureDesc) CheckFilled(filled int64) error {
	if all := d.Bytes(); filled != all {
		return ErrInvalidCall.Errorf("%v has %d bytes, but %d were filled", d.Desc, all, filled)
	}
	return nil
}

// Bands cuts a range that has passed [TextureDesc.CheckFill] into bands of at most so many bytes, or else of one row.
func (d TextureDesc) Bands(offset, size int64, most int) iter.Seq[Band] {
	return func(yield func(Band) bool) {
		chain, blockHeight := d.Offset(1, 0), d.Format.Info().BlockHeight
		item, level := int(offset/chain), 0
		start := int64(item) * chain // of the level
		for end := offset + size; offset < end; {
			b := Band{Surface: d.Layout(level), Item: item, Level: level, Offset: offset}
			pitch, slice := int64(b.Pitch), int64(b.SlicePitch)
			inLevel := offset - start
			if whole := slice * int64(b.Depth); inLevel >= whole {
				if start, level = start+whole, level+1; level == d.Levels {
					item, level = item+1, 0
				}
				continue
			}
			room, inSlice := min(end-offset, int64(most)), inLevel%slice
			b.Y, b.Z = int(inSlice/pitch)*blockHeight, int(inLevel/slice)
			if inSlice == 0 && room >= slice {
				b.Depth = min(b.Depth-b.Z, int(room/slice))
			} else {
				rows := int(max(min(room, slice-inSlice)/pitch, 1))
				b.Height, b.Depth, b.SlicePitch = min(rows*blockHeight, b.Height-b.Y), 1, rows*b.Pitch
			}
			if !yield(b) {
				return
			}
			offset += int64(b.Bytes())
		}
	}
}

// ReadFull fills dst from an offset of src. Back ends call it in Fill.
func ReadFull(src io.ReaderAt, dst []byte, offset int64) error {
	n, err := src.ReadAt(dst, offset)
	if n == len(dst) {
		return nil // a reader may report its end with its last bytes
	}
	return err
}

// Zeros fills a texture with zeros.
type Zeros struct{}

// ReadAt implements [io.ReaderAt].
func (Zeros) ReadAt(dst []byte, _ int64) (int, error) {
	clear(dst)
	return len(dst), nil
}
