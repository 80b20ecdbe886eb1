// Package gpu is the small interface between texkiln and a graphics API.
//
// A back end reports what its device can do and moves bytes. It has no rules of its
// own: packages d3dx and d3d11 apply their APIs', and [Caps.CheckTexture] those that
// keep a driver from crashing.
package gpu

import (
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Device makes textures and buffers. Its methods, and those of its
// resources, may be called from any goroutine, and do their work on it.
type Device interface {
	Caps() Caps
	// Supports reports whether textures of a format, shape and usage can be made.
	Supports(format pixel.Format, shape texture.Shape, usage Usage) bool
	// NewTexture makes a texture from data laid out as [texture.Texture.Data],
	// which it may keep and change unless desc.CopyData is set. Nil data gives zeros.
	NewTexture(desc TextureDesc, data []byte) (Texture, error)
	// NewBuffer makes a buffer from a copy of desc.Size bytes. Nil data gives zeros.
	NewBuffer(desc BufferDesc, data []byte) (Buffer, error)
	// Flush hands all pending work to the GPU, so that what the caller submits
	// next sees its results.
	Flush() error
	// Close frees what the back end made. An adopted device stays open.
	Close() error
}

// Caps is what a device can do.
type Caps struct {
	Name string

	MaxWidth, MaxHeight int
	MaxCubeEdge         int // 0 if there are no cubes
	MaxVolumeEdge       int // 0 if there are no volumes
	MaxItems            int // 0 if there are no arrays
	MaxAspect           int // 0 if any ratio will do

	Pow2, CubePow2, VolumePow2 bool // sizes must be powers of two
	// NonPow2Conditional lifts Pow2 for an uncompressed texture of one level.
	NonPow2Conditional               bool
	SquareOnly                       bool
	NoMips, NoCubeMips, NoVolumeMips bool

	// FeatureLevel is a D3D_FEATURE_LEVEL, such as 0xb000 for 11_0.
	FeatureLevel uint32
	// Runtime is the minor version of Direct3D 11 that buffers follow: 1 for 11.1.
	Runtime int
	Options Options
}

// Options are the optional buffer features of Direct3D 11.
type Options struct {
	RawAndStructured               bool // at feature levels 10_0 and 10_1
	ConstantBufferOffsetting       bool
	ConstantBufferPartialUpdate    bool
	MapNoOverwriteOnConstantBuffer bool
	MapNoOverwriteOnShaderResource bool
	MapOnDefaultBuffers            bool
	TiledResourcesTier             int
}
