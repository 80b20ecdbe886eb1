// Package habit names the ways in which D3DX reads a file otherwise than we do.
package habit

import "github.com/texkiln/texkiln/texture"

// A Set says which of them a reader is to follow.
type Set struct {
	// IgnoreTGAFooter takes no notice of the extension area, and so of what it says of alpha.
	IgnoreTGAFooter bool
	// SkipUnusedTGAMap steps over a colour map that the header describes but says is absent.
	SkipUnusedTGAMap bool
	// KeepXYZ delivers an XYZE picture's values as if they were red, green and blue.
	KeepXYZ bool
	// IgnoreDDSToolMarks takes no notice of NVIDIA's sRGB flag or of GIMP's encodings.
	IgnoreDDSToolMarks bool
	// TrustDDSFlags takes a shape from the header's flags, and never from the file's length.
	TrustDDSFlags bool
	// RefuseMissingLevels refuses a DDS that lacks some of the levels that it declares.
	RefuseMissingLevels bool
}

// Of returns the habits that options ask for.
func Of(opts texture.ReadOptions) Set {
	if !opts.D3DX {
		return Set{}
	}
	return Set{IgnoreTGAFooter: true, SkipUnusedTGAMap: true, KeepXYZ: true, IgnoreDDSToolMarks: true, TrustDDSFlags: true, RefuseMissingLevels: true}
}
