package dds

import (
	"math/bits"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A survey works out what a file holds. Where the header is ambiguous or
// impossible, the number of bytes that follow it decides.
type survey struct {
	*header
	storage storage
	desc    texture.Desc
	remain  int64
	opts    texture.ReadOptions
	quirks  *raster.Quirks
}

func (s *survey) run() error {
	if s.size != headerSize-4 || s.formatSize != 32 {
		s.quirks.Addf("the header's size fields are %d and %d, not 124 and 32", s.size, s.formatSize)
	}
	s.desc = raster.Picture(s.storage.format, raster.Count(int64(s.width)), raster.Count(int64(s.height)))
	s.desc.Levels = max(raster.Count(int64(s.levels)), 1)
	if s.flags&flagsRequired != flagsRequired || s.levels > 1 && s.flags&flagLevels == 0 {
		s.quirks.Addf("the header lacks some of the flags that mark its fields as valid")
	}
	shape := s.legacyShape
	if s.extended() {
		shape = s.extendedShape
	}
	if err := shape(); err != nil {
		return err
	}
	s.dropImpossibleLevels()
	if err := s.opts.Limits.Check(s.desc); err != nil {
		return err
	}
	s.findOldLayouts()
	return s.checkLength()
}

// spare returns how many bytes would be left over if the file held d. It is
// negative if they are too few.
func (s *survey) spare(d texture.Desc) int64 {
	if s.opts.Limits.Check(d) != nil {
		return -1
	}
	return s.remain - s.storage.total(d)
}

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
	cube, guess := s.caps2&wholeCube, !s.opts.D3DX
	switch {
	case s.flags&flagDepth != 0 && (!guess || s.depth > 1 || cube != wholeCube):
		s.desc = s.asVolume()
	case cube == wholeCube:
		s.desc = s.asCubes(1)
	case guess && (cube == caps2Cube || cube == caps2Faces) && s.spare(s.asCubes(1)) >= 0:
		s.quirks.Addf("the cube is only half flagged, but all six faces are there")
		s.desc = s.asCubes(1)
	case cube&caps2Cube != 0:
		return texture.Unsupportedf("the cube has only %d of its six faces", bits.OnesCount32(cube&caps2Faces))
	case guess && s.caps2&caps2Volume != 0 && s.depth > 1:
		if s.spare(s.desc) != 0 {
			s.quirks.Addf("the volume's depth is not flagged")
			s.desc = s.asVolume()
		}
	}
	return nil
}

func (s *survey) extendedShape() error {
	s.desc.Premultiplied = s.misc2&alphaModeMask == alphaPremultiplied
	elements := max(int64(s.arraySize), 1)
	if s.arraySize == 0 {
		s.quirks.Addf("the DX10 array size is zero")
	}
	dimension := s.dimension
	if dimension < dimension1D || dimension > dimension3D {
		s.quirks.Addf("the DX10 resource dimension is %d, so the legacy header decides", dimension)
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
			s.quirks.Addf("only one of the two headers marks a cube")
		}
		if elements%6 == 0 && s.spare(s.desc) == 0 {
			s.quirks.Addf("the DX10 array size counts faces, not cubes")
			elements /= 6
		}
		if cube || s.spare(s.asCubes(elements)) >= 0 || s.spare(s.desc) != 0 {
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
	s.quirks.Addf("the header claims %d levels, but %d reach one texel", s.levels, full.Levels)
	// With several items, spare bytes would leave it unclear where the second starts.
	if s.spare(s.desc) < 0 && (full.Items == 1 || s.spare(full) <= 0 || s.desc.Levels > texture.MaxLevels) {
		s.desc = full
	}
}

// findOldLayouts recognises two layouts of early exporters, which no flag marks.
func (s *survey) findOldLayouts() {
	d, spare := s.desc, s.spare(s.desc)
	if s.extended() || spare == 0 {
		return
	}
	aligned, tails := s.storage, s.storage
	aligned.aligned, tails.badTails = true, true
	size, pitch := aligned.row(d.Width)
	switch {
	case spare > 0 && s.pitch == uint32(pitch) && (aligned.total(d) == s.remain || size != pitch):
		s.quirks.Addf("rows are padded to four bytes")
		s.storage = aligned
	case s.mayHaveBadTails() && tails.total(d) == s.remain:
		s.quirks.Addf("levels under 4x4 were not stored whole, and are taken from the level above")
		s.storage = tails
	}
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

func (s *survey) checkLength() error {
	d := s.desc
	if s.spare(d) >= 0 {
		return nil
	}
	chain := s.storage.chain(d, d.Levels)
	item, remain, level := s.remain/chain, s.remain%chain, 0
	for ; remain >= s.storage.level(d, level); level++ {
		remain -= s.storage.level(d, level)
	}
	need := s.storage.level(d, level)
	if d.Items > 1 {
		return texture.Invalidf("the file is cut short: level %d of item %d needs %d bytes but %d remain", level, item, need, remain)
	}
	return texture.Invalidf("the file is cut short: level %d needs %d bytes but %d remain", level, need, remain)
}
