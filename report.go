package texkiln

import (
	"context"
	"fmt"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Report says what a conversion found and chose.
type Report struct {
	Source texture.Desc
	Kind   Kind // never [Auto]
	// KindReason and FormatReason say why, and are empty if the options decided.
	KindReason, FormatReason string
	// Compressor names the [Options.Compressor] if it made the blocks, and is empty if the CPU did.
	// Mips of up to 64x64 texels are always the CPU's.
	Compressor string
	// Quirks are the faults of the file that its reader forgave. Those that may mean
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
	// PartBlocks is a top level that Direct3D refuses, or that was left uncompressed for that reason.
	// [Options.WholeBlocks] fixes it.
	PartBlocks Cause = iota + 1
	// PicturesLeftOut is faces, elements or slices that the kind of file cannot hold.
	PicturesLeftOut
	// DoubtfulSource is a quirk of the file, such that texels may be wrong or missing.
	DoubtfulSource
	// Loss is alpha, range or precision that the source has and the result lacks.
	Loss
	// IgnoredProfile is a colour space of the source that is not converted to sRGB.
	IgnoredProfile
	// IgnoredRDO is an [Options.RDO] with a format that cannot trade error for size.
	IgnoredRDO
	// CompressorFailed is an [Options.Compressor] whose work the CPU had to finish. The result is the same.
	CompressorFailed
)

// finish checks the rest of a file that has been converted, and sends the report.
func (o *Options) finish(ctx context.Context, src texture.Source, plan *planner.Plan) error {
	if file, ok := src.(interface{ Finish(context.Context) error }); ok {
		if err := file.Finish(ctx); err != nil {
			return err
		}
	}
	o.report(src, plan)
	return nil
}

func (o *Options) report(src texture.Source, plan *planner.Plan) {
	if o.Report == nil {
		return
	}
	quirks := texture.NotesOf(src).Quirks
	report := Report{
		Source: plan.Source, Kind: plan.FoundKind, KindReason: plan.KindReason, FormatReason: plan.FormatReason,
		Quirks: quirks.Texts(), Warnings: warnings(plan, quirks),
	}
	if made, failure := plan.Offload.Outcome(); made {
		report.Compressor = o.Compressor.Name()
	} else if failure != nil {
		report.Warnings = append(report.Warnings, Warning{CompressorFailed, "the CPU made the same blocks in place of the GPU: " + failure.Error()})
	}
	o.Report(report)
}

func warnings(plan *planner.Plan, quirks quirk.List) (warnings []Warning) {
	in, out, file := plan.Source, plan.Out, plan.File
	warn := func(cause Cause, text string) { warnings = append(warnings, Warning{cause, text}) }
	for _, q := range quirks {
		if q.Kind.Doubtful() {
			warn(DoubtfulSource, "in the source, "+q.Text)
		}
	}
	if plan.Ignored != "" {
		warn(IgnoredProfile, "the source's colour is taken as sRGB, since it cannot be converted from "+plan.Ignored)
	}
	for _, loss := range plan.Losses {
		warn(Loss, loss)
	}
	if plan.RDO > 0 && !planner.TakesRDO(out.Format) {
		warn(IgnoredRDO, fmt.Sprintf("rdo has no effect on %v: it is for BC1, BC3, BC4, BC5, BC7, UASTC and ETC1S", out.Format))
	}
	if f := plan.LeftUncompressed; f != pixel.Unknown {
		warn(PartBlocks, fmt.Sprintf("%dx%d is not a whole number of blocks, and would not load in %v, so it is left uncompressed", out.Width, out.Height, f))
	}
	if info := out.Format.Info(); file.HoldsTextures() && !planner.Loads(out.Format, out.Width, out.Height) {
		refuser := "Direct3D"
		if out.Format.IsBasis() {
			refuser = "glTF and WebGL"
		}
		warn(PartBlocks, fmt.Sprintf("%dx%d is not a whole number of %dx%d blocks, so %s will refuse this %v texture",
			out.Width, out.Height, info.BlockWidth, info.BlockHeight, refuser, out.Format))
	}
	if !file.HoldsTextures() && in.Items*in.Depth > 1 {
		warn(PicturesLeftOut, fmt.Sprintf("a %v file holds one picture, so only the first of %d is kept", file, in.Items*in.Depth))
	}
	return warnings
}
