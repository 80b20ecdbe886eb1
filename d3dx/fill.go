package d3dx

import (
	"encoding/binary"
	"math"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Vector2 is a D3DXVECTOR2.
type Vector2 struct{ X, Y float32 }

// A Vector3 is a D3DXVECTOR3.
type Vector3 struct{ X, Y, Z float32 }

// A Vector4 is a D3DXVECTOR4. As a colour it is red, green, blue and alpha.
type Vector4 struct{ X, Y, Z, W float32 }

// FillTexture sets every texel of every level to what fill returns for its
// centre and size, both in texture coordinates. The calls come one at a time,
// level by level and row by row.
func FillTexture(tex gpu.Texture, fill func(centre, texelSize Vector2) Vector4, opts Options) error {
	if fill == nil {
		return errNil("fill function")
	}
	return fillRows(tex, texture.Flat, opts, func(row []byte, at rowPlace) {
		for i, x := range at.xs {
			putTexel(row[i*texelBytes:], fill(Vector2{x, at.y}, Vector2{at.size.X, at.size.Y}))
		}
	})
}

// FillVolumeTexture is [FillTexture] for a volume.
func FillVolumeTexture(tex gpu.Texture, fill func(centre, texelSize Vector3) Vector4, opts Options) error {
	if fill == nil {
		return errNil("fill function")
	}
	return fillRows(tex, texture.Volume, opts, func(row []byte, at rowPlace) {
		for i, x := range at.xs {
			putTexel(row[i*texelBytes:], fill(Vector3{x, at.y, at.z}, at.size))
		}
	})
}

// cubeFaces give each face's middle, and the ways in which its rows and columns run.
var cubeFaces = [6]struct{ middle, right, down Vector3 }{
	{Vector3{1, 0, 0}, Vector3{0, 0, -1}, Vector3{0, -1, 0}},
	{Vector3{-1, 0, 0}, Vector3{0, 0, 1}, Vector3{0, -1, 0}},
	{Vector3{0, 1, 0}, Vector3{1, 0, 0}, Vector3{0, 0, 1}},
	{Vector3{0, -1, 0}, Vector3{1, 0, 0}, Vector3{0, 0, -1}},
	{Vector3{0, 0, 1}, Vector3{1, 0, 0}, Vector3{0, -1, 0}},
	{Vector3{0, 0, -1}, Vector3{-1, 0, 0}, Vector3{0, -1, 0}},
}

// FillCubeTexture is [FillTexture] for a cube. A texel's centre lies on the
// cube from -1 to 1, and its size is zero along the axis of its face.
func FillCubeTexture(tex gpu.Texture, fill func(centre, texelSize Vector3) Vector4, opts Options) error {
	if fill == nil {
		return errNil("fill function")
	}
	return fillRows(tex, texture.Cube, opts, func(row []byte, at rowPlace) {
		face, edge := cubeFaces[at.item%len(cubeFaces)], 2*at.size.X
		m := face.middle
		size := Vector3{edge, edge, edge}.plus(-edge, Vector3{m.X * m.X, m.Y * m.Y, m.Z * m.Z})
		start := m.plus(2*at.y-1, face.down)
		for i, x := range at.xs {
			putTexel(row[i*texelBytes:], fill(start.plus(2*x-1, face.right), size))
		}
	})
}

// plus returns v + times*step.
func (v Vector3) plus(times float32, step Vector3) Vector3 {
	return Vector3{v.X + times*step.X, v.Y + times*step.Y, v.Z + times*step.Z}
}

const (
	texelBytes = 16        // of RGBA32F
	stripBytes = 256 << 10 // keeps a strip in the cache until it is converted
)

func putTexel(b []byte, v Vector4) {
	b = b[:texelBytes]
	binary.LittleEndian.PutUint32(b, math.Float32bits(v.X))
	binary.LittleEndian.PutUint32(b[4:], math.Float32bits(v.Y))
	binary.LittleEndian.PutUint32(b[8:], math.Float32bits(v.Z))
	binary.LittleEndian.PutUint32(b[12:], math.Float32bits(v.W))
}

// A rowPlace says where the centres of a row's texels lie, from 0 to 1.
type rowPlace struct {
	item int
	xs   []float32
	y, z float32
	size Vector3
}

func centre(i, n int) float32 { return (float32(i) + 0.5) / float32(n) }

func fillRows(tex gpu.Texture, shape texture.Shape, opts Options, fill func([]byte, rowPlace)) error {
	desc, err := describeTexture(tex, nil)
	switch {
	case err != nil:
		return err
	case desc.Shape != shape:
		return ErrInvalidCall.Errorf("the texture is %v, not %v", desc.Shape, shape)
	case desc.Format.Class() == pixel.Depth && desc.Format != pixel.D16Lockable && desc.Format != pixel.D32F:
		return ErrInvalidCall.Errorf("a texture of %v cannot be filled", FormatOf(desc.Format))
	}
	opts.Threads = 1 // a strip is too small to share
	// A strip holds whole blocks.
	unit := desc.Format.Info().BlockHeight
	rows := min(max(stripBytes/texelBytes/desc.Width/unit, 1)*unit, desc.Height)
	strip, err := dirtyLevel(texture.Desc{Format: pixel.RGBA32F, Width: desc.Width, Height: rows}, opts)
	if err != nil {
		return err
	}
	for item := range desc.Items {
		for level := range desc.Levels {
			err := replaceLevel(tex, item, level, nil, opts, func(dst texture.Surface) error { return fillLevel(dst, strip, item, opts, fill) })
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// fillLevel has fill make rows of floats in a strip, and converts them.
func fillLevel(dst, strip texture.Surface, item int, opts Options, fill func([]byte, rowPlace)) error {
	at := rowPlace{item: item, xs: make([]float32, dst.Width), size: Vector3{1 / float32(dst.Width), 1 / float32(dst.Height), 1 / float32(dst.Depth)}}
	for x := range at.xs {
		at.xs[x] = centre(x, dst.Width)
	}
	for z := range dst.Depth {
		at.z = centre(z, dst.Depth)
		for top := 0; top < dst.Height; top += strip.Height {
			rows := min(strip.Height, dst.Height-top)
			for y := range rows {
				at.y = centre(top+y, dst.Height)
				fill(strip.Row(y, 0), at)
			}
			if err := blit(dst.Box(0, top, z, dst.Width, rows, 1), strip.Box(0, 0, 0, dst.Width, rows, 1), FilterNone.pass(), opts); err != nil {
				return err
			}
		}
	}
	return nil
}
