package dx11

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage says how the device holds a format. Direct3D 11's views have no
// swizzle, so one that a format needs is applied to the texels.
// Only whole bytes move, so reading gives back exactly what was written.
type storage struct {
	format pixel.Format
	move   *swizzle.Move // nil if the texels are stored as they are
}

// storageOf returns how a format is held.
func storageOf(format pixel.Format, sampling gpu.Sampling) storage {
	stored, through := format, pixel.Swizzle("")
	switch {
	case format == pixel.RGBX8: // DXGI has this order alone, and it keeps the unused byte
		return storage{pixel.BGRX8, swizzle.NewMove(pixel.RGBA8, "bgra")}
	case format == pixel.D24X8:
		stored = pixel.D24S8
	case format.Info().DXGI == 0:
		stored, through = swizzle.StandIn(format)
	case sampling == gpu.MissingIsOne:
		through = swizzle.Direct3D9(format)
	}
	if through == "" {
		return storage{format: stored}
	}
	if move := swizzle.NewMove(stored, through); move != nil {
		return storage{move.To, move}
	}
	return storage{format: format}
}

// store fills a surface in the stored format from one in the given format.
func (s storage) store(stored, given texture.Surface) {
	if s.move == nil {
		stored.CopyFrom(given)
		return
	}
	eachRow(stored, given, s.move.Apply)
}

// load is the reverse of store.
func (s storage) load(stored, given texture.Surface) {
	if s.move == nil {
		given.CopyFrom(stored)
		return
	}
	eachRow(stored, given, s.move.Undo)
}

func eachRow(a, b texture.Surface, do func(rowA, rowB []byte)) {
	for z := range a.Depth {
		for y := range a.Height {
			do(a.Row(y, z), b.Row(y, z))
		}
	}
}
