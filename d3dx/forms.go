package d3dx

import (
	"io/fs"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// CreateTextureFromFileEx makes a 2D texture from an image file, and describes
// the file. It takes face +X of a cube, and the first slice of a volume.
func CreateTextureFromFileEx(dev gpu.Device, path string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromPath(path), texture.Flat)
}

// CreateTextureFromFile is [CreateTextureFromFileEx] with the defaults, in [PoolManaged].
func CreateTextureFromFile(dev gpu.Device, path string) (gpu.Texture, error) {
	return createManaged(dev, fromPath(path), texture.Flat)
}

// CreateTextureFromFileInMemoryEx is [CreateTextureFromFileEx] for the bytes of a file.
func CreateTextureFromFileInMemoryEx(dev gpu.Device, data []byte, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromMemory(data), texture.Flat)
}

// CreateTextureFromFileInMemory is [CreateTextureFromFileInMemoryEx] with the defaults, in [PoolManaged].
func CreateTextureFromFileInMemory(dev gpu.Device, data []byte) (gpu.Texture, error) {
	return createManaged(dev, fromMemory(data), texture.Flat)
}

// CreateTextureFromFSEx is [CreateTextureFromFileEx] for a file of a file system.
func CreateTextureFromFSEx(dev gpu.Device, fsys fs.FS, name string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromFS(fsys, name), texture.Flat)
}

// CreateTextureFromFS is [CreateTextureFromFSEx] with the defaults, in [PoolManaged].
func CreateTextureFromFS(dev gpu.Device, fsys fs.FS, name string) (gpu.Texture, error) {
	return createManaged(dev, fromFS(fsys, name), texture.Flat)
}

// CreateCubeTextureFromFileEx makes a cube from a file that holds one. Any other
// image is [ErrFail].
func CreateCubeTextureFromFileEx(dev gpu.Device, path string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromPath(path), texture.Cube)
}

// CreateCubeTextureFromFile is [CreateCubeTextureFromFileEx] with the defaults, in [PoolManaged].
func CreateCubeTextureFromFile(dev gpu.Device, path string) (gpu.Texture, error) {
	return createManaged(dev, fromPath(path), texture.Cube)
}

// CreateCubeTextureFromFileInMemoryEx is [CreateCubeTextureFromFileEx] for the bytes of a file.
func CreateCubeTextureFromFileInMemoryEx(dev gpu.Device, data []byte, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromMemory(data), texture.Cube)
}

// CreateCubeTextureFromFileInMemory is [CreateCubeTextureFromFileInMemoryEx] with the defaults, in [PoolManaged].
func CreateCubeTextureFromFileInMemory(dev gpu.Device, data []byte) (gpu.Texture, error) {
	return createManaged(dev, fromMemory(data), texture.Cube)
}

// CreateCubeTextureFromFSEx is [CreateCubeTextureFromFileEx] for a file of a file system.
func CreateCubeTextureFromFSEx(dev gpu.Device, fsys fs.FS, name string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromFS(fsys, name), texture.Cube)
}

// CreateCubeTextureFromFS is [CreateCubeTextureFromFSEx] with the defaults, in [PoolManaged].
func CreateCubeTextureFromFS(dev gpu.Device, fsys fs.FS, name string) (gpu.Texture, error) {
	return createManaged(dev, fromFS(fsys, name), texture.Cube)
}

// CreateVolumeTextureFromFileEx makes a volume from an image file. A picture is
// one slice deep.
func CreateVolumeTextureFromFileEx(dev gpu.Device, path string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromPath(path), texture.Volume)
}

// CreateVolumeTextureFromFile is [CreateVolumeTextureFromFileEx] with the defaults, in [PoolManaged].
func CreateVolumeTextureFromFile(dev gpu.Device, path string) (gpu.Texture, error) {
	return createManaged(dev, fromPath(path), texture.Volume)
}

// CreateVolumeTextureFromFileInMemoryEx is [CreateVolumeTextureFromFileEx] for the bytes of a file.
func CreateVolumeTextureFromFileInMemoryEx(dev gpu.Device, data []byte, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromMemory(data), texture.Volume)
}

// CreateVolumeTextureFromFileInMemory is [CreateVolumeTextureFromFileInMemoryEx] with the defaults, in [PoolManaged].
func CreateVolumeTextureFromFileInMemory(dev gpu.Device, data []byte) (gpu.Texture, error) {
	return createManaged(dev, fromMemory(data), texture.Volume)
}

// CreateVolumeTextureFromFSEx is [CreateVolumeTextureFromFileEx] for a file of a file system.
func CreateVolumeTextureFromFSEx(dev gpu.Device, fsys fs.FS, name string, p TextureParams) (gpu.Texture, ImageInfo, error) {
	return p.create(dev, fromFS(fsys, name), texture.Volume)
}

// CreateVolumeTextureFromFS is [CreateVolumeTextureFromFSEx] with the defaults, in [PoolManaged].
func CreateVolumeTextureFromFS(dev gpu.Device, fsys fs.FS, name string) (gpu.Texture, error) {
	return createManaged(dev, fromFS(fsys, name), texture.Volume)
}
