package texkiln

import (
	"context"
	"fmt"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// A Report says what a conversion found and chose.
type Report struct {
	Source texture.Desc
	Kind   Kind // never [Auto]
	// KindReason and FormatReason say why, and are empty if the options decided.
	KindReason, FormatReason string
	// Quirks are the faults of the file that [Load] forgave. Those that may mean
	// wrong texels are among the warnings too.
	Quirks   []string
	Warnings []Warning
}

// A Warning is about a use for which the result is not fit, or a doubt about its source.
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
	// DoubtfulSource is a quirk of the file, such that texels may be wrong or missing.
	DoubtfulSource
)

// A fileSource is a [*codec.Reader], or a view of one.
type fileSource interface {
	Finish(context.Context) error
	Forgiven() quirk.List
}

// finish checks the rest of a file that has been converted, and sends the report.
func (c *conversion) finish(ctx context.Context, src texture.Source) error {
	var quirks quirk.List
	if file, ok := src.(fileSource); ok {
		if err := file.Finish(ctx); err != nil {
			return err
		}
		quirks = file.Forgiven()
	}
	if c.Report != nil {
		c.report.Quirks, c.report.Warnings = quirks.Texts(), c.warnings(quirks)
		c.Report(c.report)
	}
	return nil
}

func (c *conversion) warnings(quirks quirk.List) (warnings []Warning) {
	warn := func(cause Cause, text string) { warnings = append(warnings, Warning{cause, text}) }
	for _, q := range quirks {
		if q.Kind.Doubtful() {
			warn(DoubtfulSource, "in the source, "+q.Text)
		}
	}
	if info := c.out.Format.Info(); c.file.HoldsTextures() && (c.out.Width%info.BlockWidth != 0 || c.out.Height%info.BlockHeight != 0) {
		warn(PartBlocks, fmt.Sprintf("%dx%d is not a whole number of %dx%d blocks, so Direct3D will refuse this %v texture",
			c.out.Width, c.out.Height, info.BlockWidth, info.BlockHeight, c.out.Format))
	}
	if !c.file.HoldsTextures() && c.in.Items*c.in.Depth > 1 {
		warn(PicturesLeftOut, fmt.Sprintf("a %v file holds one picture, so only the first of %d is kept", c.file, c.in.Items*c.in.Depth))
	}
	return warnings
}
