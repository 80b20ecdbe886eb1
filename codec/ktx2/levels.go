package ktx2

import (
	"context"
	"encoding/binary"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

// levels delivers the rows as they are stored.
type levels struct {
	file      *io.SectionReader
	scheme    uint32
	desc      texture.Desc
	texel     int // the bytes in a stored one, if it is converted
	index     []level
	inflaters []*inflater
	rows      raster.Plain
}

func (l *levels) Describe() texture.Desc { return l.desc }
func (l *levels) RandomAccess() bool     { return l.scheme == schemeNone }

// layout returns the bytes in a stored row of a level, and in one item of it.
func (l *levels) layout(level int) (pitch int, item int64) {
	s := l.desc.Layout(level)
	if pitch = s.Pitch; l.texel != 0 {
		pitch = l.texel * s.Width
	}
	return pitch, int64(pitch) * int64(s.Format.Rows(s.Height)) * int64(s.Depth)
}

func (l *levels) readIndex() error {
	b := make([]byte, levelSize*l.desc.Levels)
	if err := raster.ReadPart(l.file, "the level index", b, headerSize); err != nil {
		return err
	}
	l.index = make([]level, l.desc.Levels)
	if _, err := binary.Decode(b, le, l.index); err != nil {
		return err
	}
	clamp := func(n uint64) int64 { return int64(min(n, math.MaxInt64)) }
	for i, at := range l.index {
		offset, size := clamp(at.Offset), clamp(at.Size)
		if remain := raster.Remain(l.file, offset, size); size > remain {
			return texture.Invalidf("the file is cut short: level %d needs %d bytes but %d remain", i, size, remain)
		}
		if l.scheme == schemeBasisLZ { // whose global data says what a level holds
			continue
		}
		_, need := l.layout(i)
		need *= int64(l.desc.Items)
		has := size
		if l.scheme != schemeNone {
			has = clamp(at.PlainSize)
			file := &raster.Watched{File: l.file}
			l.inflaters = append(l.inflaters, &inflater{level: i, scheme: l.scheme, stored: io.NewSectionReader(file, offset, size), file: file, size: need})
		}
		if has != need {
			return texture.Invalidf("level %d needs %d bytes but the index gives it %d", i, need, has)
		}
	}
	for _, in := range l.inflaters {
		if err := in.check(); err != nil {
			return err
		}
	}
	return nil
}

func (l *levels) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return l.find(item, level).Read(ctx, row, dst)
}

// find returns the rows of a level, from an item on.
func (l *levels) find(item, level int) *raster.Plain {
	pitch, size := l.layout(level)
	rows := new(l.rows)
	rows.Size, rows.Pitch, rows.Out, rows.Offset = pitch, pitch, l.desc.Layout(level).Pitch, int64(item)*size
	if l.scheme == schemeNone {
		rows.File, rows.Offset = l.file, rows.Offset+int64(l.index[level].Offset)
	} else {
		rows.File = l.inflaters[level]
	}
	return rows
}

// anyBlack reports whether some texel of a BC1 picks the fourth colour of a block that has three.
func (l *levels) anyBlack() (bool, error) {
	for level := range l.desc.Levels {
		pitch, size := l.layout(level)
		found, err := raster.Any(l.find(0, level), pitch, int(size)/pitch*l.desc.Items, false, gpufile.HasBlack)
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}
