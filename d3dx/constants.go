package d3dx

import (
	"fmt"

	"github.com/texkiln/texkiln/gpu"
)

// The special arguments. They have no type, so that each can be given for a
// size, a level count, a [Format] or a [Filter], as in C.
const (
	Default        = 0xFFFFFFFF // D3DX_DEFAULT
	DefaultNonPow2 = 0xFFFFFFFE // D3DX_DEFAULT_NONPOW2: the file's size, unless the device needs another
	FromFile       = 0xFFFFFFFD // D3DX_FROM_FILE, D3DFMT_FROM_FILE: the file's value, or [ErrNotAvailable]
)

// Usage is a set of D3DUSAGE flags.
type Usage = gpu.Usage

// The usages of a texture.
const (
	UsageRenderTarget        = gpu.UsageRenderTarget
	UsageDepthStencil        = gpu.UsageDepthStencil
	UsageDynamic             = gpu.UsageDynamic
	UsageAutoGenMipmap       = gpu.UsageAutoGenMipmap
	UsageDMap          Usage = 0x4000
)

// bufferUsages are WRITEONLY, DONOTCLIP, POINTS, RTPATCHES and NPATCHES.
const bufferUsages Usage = 0x8 | 0x20 | 0x40 | 0x80 | 0x100

// A Pool is a D3DPOOL.
type Pool = gpu.Pool

// The pools.
const (
	PoolDefault   = gpu.PoolDefault
	PoolManaged   = gpu.PoolManaged
	PoolSystemMem = gpu.PoolSystemMem
	PoolScratch   = gpu.PoolScratch
)

// A ResourceType is a D3DRESOURCETYPE.
type ResourceType uint32

// The types of resource that a file can hold.
const (
	ResourceTexture ResourceType = iota + 3
	ResourceVolumeTexture
	ResourceCubeTexture
)

// String returns Microsoft's name, without "D3DRTYPE_".
func (t ResourceType) String() string {
	if t < ResourceTexture || t > ResourceCubeTexture {
		return fmt.Sprintf("ResourceType(%d)", uint32(t))
	}
	return [...]string{"TEXTURE", "VOLUMETEXTURE", "CUBETEXTURE"}[t-ResourceTexture]
}

// An ImageFileFormat is a D3DXIMAGE_FILEFORMAT.
type ImageFileFormat uint32

// The file formats.
const (
	FileBMP ImageFileFormat = iota
	FileJPG
	FileTGA
	FilePNG
	FileDDS
	FilePPM // also PGM and PBM
	FileDIB
	FileHDR
	FilePFM

	// FileOther is any format that texkiln reads and D3DX does not, such as
	// KTX2. It cannot be saved.
	FileOther ImageFileFormat = 0x7FFFFFFF
)

// String returns Microsoft's name, without "D3DXIFF_".
func (f ImageFileFormat) String() string {
	switch {
	case f == FileOther:
		return "other"
	case f > FilePFM:
		return fmt.Sprintf("ImageFileFormat(%d)", uint32(f))
	}
	return [...]string{"BMP", "JPG", "TGA", "PNG", "DDS", "PPM", "DIB", "HDR", "PFM"}[f]
}
