// Package scene is what the cube examples draw: a texture, vertices, indices and
// constants, made through texkiln in the same way on any device.
//
// It uses Direct3D's conventions: y is up in clip space, depth runs from 0 to 1,
// and front faces are clockwise. Culling the others makes a depth buffer needless.
package scene

import (
	"image/color"
	"math"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
)

// Size is the edge of the picture, in texels.
const Size = 512

// Background is what the picture is cleared to: red, green, blue and alpha.
var Background = [4]float32{0.1, 0.12, 0.16, 1}

// A Vertex is a corner of a face.
type Vertex struct {
	Position, Normal [3]float32
	UV               [2]float32
}

// The layout of the vertex and index buffers. Indices have 16 bits.
const (
	NormalOffset = 12
	UVOffset     = 24
	VertexStride = 32
	IndexCount   = 36
)

// Constants are the shaders' one constant buffer. A vertex goes to
// mul(Transform, position), and its texel is scaled by
// Ambient + (1 - Ambient) * max(dot(normal, Light), 0).
type Constants struct {
	Transform [4][4]float32 // columns
	Ambient   float32
	Light     [3]float32 // HLSL packs this beside Ambient; std140 does not
}

// A Scene is the resources on a device.
type Scene struct {
	Texture           *d3d11.Texture
	Vertices, Indices *d3d11.Buffer
	// Window holds the Constants, past the first 64 KiB of a buffer that is otherwise zero.
	Window d3d11.Window
}

// Upload makes the scene on a device, and flushes it. Closing the device frees it.
func Upload(backEnd gpu.Device, packing d3d11.Packing) (*Scene, error) {
	device := d3d11.NewDevice(backEnd, d3d11.Options{})
	var s Scene

	pixels, err := newTexture(backEnd)
	if err != nil {
		return nil, err
	}
	if s.Texture, err = device.CreateTexture2D(pixels, d3d11.TextureOptions{Usage: d3d11.UsageImmutable}); err != nil {
		return nil, err
	}

	vertices, indices := mesh()
	desc := d3d11.BufferDesc{Usage: d3d11.UsageImmutable, BindFlags: d3d11.BindVertexBuffer}
	if s.Vertices, err = d3d11.CreateBufferFrom(device, desc, vertices); err != nil {
		return nil, err
	}
	desc.BindFlags = d3d11.BindIndexBuffer
	if s.Indices, err = d3d11.CreateBufferFrom(device, desc, indices); err != nil {
		return nil, err
	}

	const firstConstant = 5008
	packed, err := d3d11.Pack(packing, constants())
	if err != nil {
		return nil, err
	}
	data := make([]byte, 128<<10)
	copy(data[firstConstant*d3d11.ConstantSize:], packed)
	buffer, err := device.CreateBuffer(d3d11.BufferDesc{ByteWidth: uint32(len(data)), BindFlags: d3d11.BindConstantBuffer}, data)
	if err != nil {
		return nil, err
	}
	if s.Window, err = d3d11.ConstantWindow(buffer, firstConstant, 16); err != nil {
		return nil, err
	}
	return &s, device.Flush()
}

// Release frees the resources. The GPU must have finished with them.
func (s *Scene) Release() {
	s.Texture.Release()
	s.Vertices.Release()
	s.Indices.Release()
	s.Window.Buffer.Release()
}

// faces gives each face's normal, and the directions of right and down on it.
var faces = [6]struct{ normal, right, down vector }{
	{vector{0, 0, -1}, vector{1, 0, 0}, vector{0, -1, 0}},
	{vector{1, 0, 0}, vector{0, 0, 1}, vector{0, -1, 0}},
	{vector{0, 0, 1}, vector{-1, 0, 0}, vector{0, -1, 0}},
	{vector{-1, 0, 0}, vector{0, 0, -1}, vector{0, -1, 0}},
	{vector{0, 1, 0}, vector{1, 0, 0}, vector{0, 0, -1}},
	{vector{0, -1, 0}, vector{1, 0, 0}, vector{0, 0, 1}},
}

func mesh() (vertices []Vertex, indices []uint16) {
	for _, f := range faces {
		first := uint16(len(vertices))
		for _, uv := range [4][2]float32{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
			vertices = append(vertices, Vertex{f.normal.plus(f.right, 2*uv[0]-1).plus(f.down, 2*uv[1]-1), f.normal, uv})
		}
		indices = append(indices, first, first+1, first+2, first, first+2, first+3)
	}
	return vertices, indices
}

// The camera looks at the origin. focal is the cotangent of half its field of view.
const focal, ambient = 2.8, 0.35

var eye, light = vector{3, 2.6, -4}, vector{0.3, 0.6, -0.75}

func camera() (right, up, forward vector) {
	forward = vector{}.plus(eye, -1).unit()
	right = vector{0, 1, 0}.cross(forward).unit()
	return right, forward.cross(right), forward
}

func constants() Constants {
	const near, far = 1, 10
	right, up, forward := camera()
	c := Constants{Ambient: ambient, Light: light.unit()}
	for i := range 3 {
		c.Transform[i] = [4]float32{focal * right[i], focal * up[i], forward[i] * far / (far - near), forward[i]}
	}
	distance := -forward.dot(eye)
	c.Transform[3] = [4]float32{0, 0, (distance - near) * far / (far - near), distance}
	return c
}

type vector [3]float32

func (v vector) plus(w vector, scale float32) vector {
	return vector{v[0] + w[0]*scale, v[1] + w[1]*scale, v[2] + w[2]*scale}
}

func (v vector) dot(w vector) float32 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

func (v vector) cross(w vector) vector {
	return vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

func (v vector) unit() vector { return vector{}.plus(v, 1/float32(math.Sqrt(float64(v.dot(v))))) }

// pattern is the picture on each face, a character to a cell. No turn or flip leaves it the same.
var pattern = [8]string{
	"rr----gg",
	"r.####.g",
	"-.#....-",
	"-.###..-",
	"-.#....-",
	"-.#....-",
	"b......y",
	"bb----yy",
}

var inks = [...]color.NRGBA{
	'r': {222, 56, 48, 255}, 'g': {64, 176, 80, 255}, 'b': {56, 104, 224, 255}, 'y': {240, 200, 48, 255},
	'-': {200, 120, 64, 255}, '.': {244, 232, 208, 255}, '#': {72, 40, 32, 255},
}

func paint(u, v float32) color.NRGBA {
	cell := func(t float32) int { return min(max(int(t*8), 0), 7) }
	return inks[pattern[cell(v)][cell(u)]]
}
