package dds

import (
	"fmt"
	"io"
	"math/bits"

	"github.com/texkiln/texkiln/codec/internal/habit"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A body is what follows a file's header and palette.
type body struct {
	file  *io.SectionReader
	start int64
}

// upTo returns its length, or n if that is less.
func (b body) upTo(n int64) int64 { return raster.Remain(b.file, b.start, n) }

func (b body) has(n int64) bool { return b.upTo(n) == n }
func (b body) is(n int64) bool  { return b.upTo(n+1) == n }

// A survey works out what a file holds. Where the header is ambiguous or
// impossible, the number of bytes that follow it decides.
type survey struct {
	*header
	storage  storage
	desc     texture.Desc
	itemSize int64 // the bytes from one item to the next
	body     body
	opts     texture.ReadOptions
	quirks   *quirk.List
}

// findShape takes the shape from the header.
func (s *survey) findShape() error {
	if s.size != headerSize-4 || s.formatSize != 32 {
		s.quirks.Add(quirk.HeaderSizes, s.size, s.formatSize)
	}
	s.desc = raster.Picture(s.storage.format, raster.Count(int64(s.width)), raster.Count(int64(s.height)))
	s.desc.Levels = max(raster.Count(int64(s.levels)), 1)
	if s.flags&flagsRequired != flagsRequired || s.levels > 1 && s.flags&flagLevels == 0 {
		s.quirks.Add(quirk.HeaderFlags)
	}
	if s.extended() {
		return s.extendedShape()
	}
	return s.legacyShape()
}

func (s *survey) run() error {
	if err := s.findShape(); err != nil {
		return err
	}
	s.dropImpossibleLevels()
	if err := s.opts.Limits.Check(s.desc); err != nil {
		return err
	}
	s.findOldLayouts()
	return s.findWholeLevels()
}

// holds reports whether the file has bytes enough for d.
func (s *survey) holds(d texture.Desc) bool {
	return s.opts.Limits.Check(d) == nil && s.body.has(s.storage.total(d))
}

// holdsOnly reports whether it has those and no others.
func (s *survey) holdsOnly(d texture.Desc) bool { return s.holds(d) && s.body.is(s.storage.total(d)) }

func (s *survey) asVolume() texture.Desc {
	d := s.desc
	d.Shape, d.Depth = texture.Volume, max(raster.Count(int64(s.depth)), 1)
	return d
}

func (s *survey) asCubes(n int64) texture.Desc {
	d := s.desc
	d.Shape, d.Items = texture.Cube, raster.Count(6*n)/6*6
	return d
}

func (s *survey) legacyShape() error {
	const wholeCube = caps2Cube | caps2Faces
	cube, guess := s.caps2&wholeCube, !habit.Of(s.opts).TrustDDSFlags
	switch {
	case s.flags&flagDepth != 0 && (!guess || s.depth > 1 || cube != wholeCube):
		s.desc = s.asVolume()
	case cube == wholeCube:
		s.desc = s.asCubes(1)
	case guess && (cube == caps2Cube || cube == caps2Faces) && s.holds(s.asCubes(1)):
		s.quirks.Add(quirk.HalfFlaggedCube)
		s.desc = s.asCubes(1)
	case cube&caps2Cube != 0:
		return texture.Unsupportedf("the cube has only %d of its six faces", bits.OnesCount32(cube&caps2Faces))
	case guess && s.caps2&caps2Volume != 0 && s.depth > 1:
		if !s.holdsOnly(s.desc) {
			s.quirks.Add(quirk.UnflaggedDepth)
			s.desc = s.asVolume()
		}
	}
	return nil
}

func (s *survey) extendedShape() error {
	s.desc.Premultiplied = s.misc2&alphaModeMask == alphaPremultiplied
	elements := max(int64(s.arraySize), 1)
	if s.arraySize == 0 {
		s.quirks.Add(quirk.ZeroArraySize)
	}
	dimension := s.dimension
	if dimension < dimension1D || dimension > dimension3D {
		s.quirks.Add(quirk.NoDimension, dimension)
		if dimension = dimension2D; s.depth > 1 && (s.flags&flagDepth != 0 || s.caps2&caps2Volume != 0) {
			dimension = dimension3D
		}
	}
	s.desc.Items = raster.Count(elements)
	cube, legacyCube := s.misc&miscCube != 0, s.caps2&caps2Cube != 0
	switch {
	case dimension == dimension3D && elements > 1:
		return texture.Unsupportedf("an array of %d volumes is not supported", elements)
	case dimension == dimension3D:
		s.desc = s.asVolume()
	case dimension == dimension1D && s.height <= 1:
		s.desc.Shape, s.desc.Height = texture.Line, 1
	case cube || legacyCube:
		if cube != legacyCube {
			s.quirks.Add(quirk.CubeInOneHeader)
		}
		if elements%6 == 0 && s.holdsOnly(s.desc) {
			s.quirks.Add(quirk.FacesAsArraySize)
			elements /= 6
		}
		if cube || s.holds(s.asCubes(elements)) || !s.holdsOnly(s.desc) {
			s.desc = s.asCubes(elements)
		}
	}
	return nil
}

// dropImpossibleLevels forgets the levels past 1x1, unless the file does hold them.
func (s *survey) dropImpossibleLevels() {
	full := s.desc
	full.Levels = texture.FullChain(full.Width, full.Height, full.Depth)
	if s.desc.Levels <= full.Levels {
		return
	}
	s.quirks.Add(quirk.SurplusLevels, s.levels, full.Levels)
	// With several items, spare bytes would leave it unclear where the second starts.
	if !s.holds(s.desc) && (full.Items == 1 || !s.holds(full) || s.holdsOnly(full) || s.desc.Levels > texture.MaxLevels) {
		s.desc = full
	}
}

// findOldLayouts recognises two layouts of early exporters, which no flag marks.
func (s *survey) findOldLayouts() {
	d := s.desc
	if s.extended() {
		return
	}
	aligned, tails := s.storage, s.storage
	aligned.aligned, tails.badTails = true, true
	// If the top level's rows need no padding, only the length tells of that in the others.
	_, pitch := aligned.row(d.Width)
	mayBePadded := s.pitch == uint32(pitch) && aligned.total(d) != s.storage.total(d)
	switch {
	case mayBePadded && s.holds(d) && !s.holdsOnly(d) && (s.claimsPadding() || s.body.is(aligned.total(d))):
		s.quirks.Add(quirk.PaddedRows)
		s.storage = aligned
	case s.mayHaveBadTails() && !s.holds(d) && s.body.is(tails.total(d)):
		s.quirks.Add(quirk.PartialTails)
		s.storage = tails
	}
}

// claimsPadding reports whether the header's pitch is that of rows padded to four bytes.
func (s *survey) claimsPadding() bool {
	size, _ := s.storage.row(s.desc.Width)
	return !s.extended() && size%4 != 0 && s.pitch == uint32(size+3)&^3
}

// mayHaveBadTails reports whether the header is just what the exporters with that
// fault wrote. An intact file that was cut short can have the same length, so it
// must be one of a single item, in which no level of 4x4 or more would be lost.
func (s *survey) mayHaveBadTails() bool {
	d := s.desc
	return d.Format >= pixel.BC1 && d.Format <= pixel.DXT4 && d.Shape == texture.Flat && !isTail(d, 0) &&
		d.Width&(d.Width-1)|d.Height&(d.Height-1) == 0 && !s.signed && s.depth == 0 &&
		s.flags == flagsRequired|flagLevels|flagLinearSize && int64(s.pitch) == s.storage.level(d, 0) &&
		s.caps == capsTexture|capsComplex|capsMipmap
}

// findWholeLevels keeps the levels that every item has. D3DX wants all that are claimed.
func (s *survey) findWholeLevels() error {
	d := s.desc
	if s.itemSize = s.storage.chain(d, d.Levels); s.holds(d) {
		return nil
	}
	length := s.body.upTo(s.storage.total(d))
	item, remain, level := length/s.itemSize, length%s.itemSize, 0
	for ; remain >= s.storage.level(d, level); level++ {
		remain -= s.storage.level(d, level)
	}
	// Either the writer left levels out of every item, which the length then says
	// exactly, or the file was cut in its last item.
	whole := 0
	unclearRows := s.claimsPadding() && !s.storage.aligned
	unclearItems := d.Items > 1 && s.quirks.Has(quirk.SurplusLevels)
	if item == int64(d.Items-1) && !unclearRows && !unclearItems {
		whole = level
	}
	for levels := 1; levels < d.Levels; levels++ {
		if size := s.storage.chain(d, levels); size*int64(d.Items) == length {
			whole, s.itemSize = levels, size
		}
	}
	need := s.storage.level(d, level)
	if whole > 0 && !habit.Of(s.opts).RefuseMissingLevels {
		s.quirks.Add(quirk.MissingLevels, d.Levels, whole)
		s.desc.Levels = whole
		return nil
	}
	part := fmt.Sprint("level ", level)
	if d.Items > 1 {
		part += fmt.Sprint(" of item ", item)
	}
	return &TexelsError{d, s.kind(), texture.Invalidf("the file is cut short: %s needs %d bytes but %d remain", part, need, remain)}
}

// A TexelsError is the refusal of a file whose header is whole, but whose texels are not.
type TexelsError struct {
	Desc   texture.Desc // what the header claims
	Header Header       // Legacy or DX10
	Err    error
}

func (e *TexelsError) Error() string { return e.Err.Error() }

// Unwrap returns e.Err.
func (e *TexelsError) Unwrap() error { return e.Err }
