package texkiln

import (
	"fmt"

	"github.com/texkiln/texkiln/texture"
)

// A Report says what a conversion found and chose.
type Report struct {
	Source texture.Desc
	Kind   Kind // never [Auto]
	// KindReason and FormatReason say why, and are empty if the options decided.
	KindReason, FormatReason string
	// Quirks are the faults of the file that [Load] forgave.
	Quirks   []string
	Warnings []Warning
}

// A Warning is about a use for which the result is not fit.
type Warning struct {
	Cause Cause
	Text  string
}

// A Cause is a kind of warning.
type Cause uint8

// The causes.
const (
	// PartBlocks is a top level that Direct3D refuses. [Options.WholeBlocks] fixes it.
	PartBlocks Cause = iota + 1
	// PicturesLeftOut is faces, elements or slices that the kind of file cannot hold.
	PicturesLeftOut
)

func (c *conversion) warnings() (warnings []Warning) {
	warn := func(cause Cause, text string) { warnings = append(warnings, Warning{cause, text}) }
	if info := c.out.Format.Info(); c.file.HoldsTextures() && (c.out.Width%info.BlockWidth != 0 || c.out.Height%info.BlockHeight != 0) {
		warn(PartBlocks, fmt.Sprintf("%dx%d is not a whole number of %dx%d blocks, so Direct3D will refuse this %v texture",
			c.out.Width, c.out.Height, info.BlockWidth, info.BlockHeight, c.out.Format))
	}
	if !c.file.HoldsTextures() && c.in.Items*c.in.Depth > 1 {
		warn(PicturesLeftOut, fmt.Sprintf("a %v file holds one picture, so only the first of %d is kept", c.file, c.in.Items*c.in.Depth))
	}
	return warnings
}
