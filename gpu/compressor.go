package gpu

import (
	"context"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Compressor can leave its blocks on the device that made them, so that nothing is read back.
type Compressor interface {
	texture.Compressor
	// Device is the one that it works on.
	Device() Device
	// CompressInto is Compress, and then [Upload.Fill] from an offset on, for an upload of that
	// device. After an error those rows are still to be filled.
	CompressInto(ctx context.Context, up Upload, offset int64, format pixel.Format, src texture.Surface, how texture.Encoding) error
}
