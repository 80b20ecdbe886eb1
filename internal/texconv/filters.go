package texconv

import (
	"math/bits"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// filtersWithWindows reports whether texconv leaves the filtering of a format to Windows. It does
// for plain 8-bit formats, if Windows has the filter with the edge rule, and may be used.
func (c *Command) filtersWithWindows(format pixel.Format) bool {
	filter, wraps, mirrors := c.Base.Filter, c.given["-wrap"], c.given["-mirror"]
	lacking := filter == texkiln.Triangle || filter == texkiln.Linear && wraps || filter == texkiln.Cubic && (wraps || mirrors)
	info := format.Info()
	return !lacking && !c.given["-nowic"] && !info.SRGB && info.Channels[0].Bits <= 8
}

// filteredAs returns the format in which texconv makes mips.
func filteredAs(loaded, target pixel.Format) pixel.Format {
	if target.Compressed() {
		return loaded
	}
	return target
}

// chooseFilters picks those that give what Windows' would, or texconv's own, which have the same names.
func (c *Command) chooseFilters(o *texkiln.Options, in texture.Desc, loaded pixel.Format) {
	switch {
	case !c.filtersWithWindows(loaded):
		// Its default is a box for an exact half, and there the linear filter is one too.
		o.Filter = ownFilter(o.Filter, o.Width*2 == in.Width && o.Height*2 == in.Height)
	case o.Filter == texkiln.DefaultFilter && o.Width <= in.Width && o.Height <= in.Height:
		o.Filter = texkiln.Box // Fant's filter is a box on the way down, and interpolates on the way up
	}
	powersOfTwo := bits.OnesCount(uint(o.Width))+bits.OnesCount(uint(o.Height))+bits.OnesCount(uint(in.Depth)) == 3
	switch volume := in.Shape == texture.Volume; {
	case volume && !powersOfTwo:
		o.MipFilter = texkiln.Triangle
	case volume || !c.filtersWithWindows(filteredAs(loaded, o.Format)):
		o.MipFilter = ownFilter(o.MipFilter, powersOfTwo)
	}
}

// ownFilter returns our name for one of texconv's own filters.
func ownFilter(named texkiln.Filter, halves bool) texkiln.Filter {
	switch {
	case named == texkiln.Point:
		return texkiln.Corner
	case named == texkiln.Cubic:
		return texkiln.Lagrange
	case named != texkiln.DefaultFilter:
		return named
	case halves:
		return texkiln.Box
	}
	return texkiln.Linear
}
