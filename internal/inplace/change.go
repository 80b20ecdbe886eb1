package inplace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// passive lists the options that only say what size, format and levels to have, and how to get
// there. Any other changes the texels of every file. "rdo" changes those of some formats.
var passive = []string{
	"format", "auto-format", "format-tag", "target", "tag", "quality", "channel-weights", "alpha-weight", "rdo", "kind", "for", "layer",
	"width", "height", "scale", "max-size", "pow2", "whole-blocks", "filter", "edge", "mip-levels", "mip-filter", "weld-edges",
	"alpha-threshold", "separate-alpha", "keep-zero-alpha", "dither",
}

func changesTexels(r recipe.Recipe) bool {
	for line := range strings.Lines(r.String()) {
		if key, _, _ := strings.Cut(line, " "); !slices.Contains(passive, key) {
			return true
		}
	}
	return false
}

// suits reports whether a file's name is that of a kind that the run is for. A run
// that asks for what only a texture file holds leaves the pictures beside them.
func (r *Run) suits(path string) bool {
	kind, _ := codec.TypeOf(filepath.Ext(path))
	return r.suitsType(kind)
}

func (r *Run) suitsType(kind codec.Type) bool {
	o := &r.Options
	forTextures := o.AutoFormat || o.Target != recipe.NoTarget || o.Format != pixel.Unknown && codec.Nearest(kind, o.Format) != o.Format
	// Our TIFF has one uncompressed page, which is too little to replace an artist's.
	return kind.Writable() && kind != codec.TIFF && (kind.HoldsTextures() || !forTextures)
}

// A change is what is to become of one file.
type change struct {
	Result
	conversion bake.Conversion
	file       *os.File
	// keepsFormat says that the file is a texture, and no other format is asked for.
	keepsFormat bool
	// original is nil unless the file is a DDS whose header can stay.
	original *dds.Reader
	// firstLevel is the one that becomes the top, or -1 if the levels are not just copied.
	firstLevel int
	// mendsTails says that the levels are copied by a conversion, since the smallest are not whole blocks.
	mendsTails bool
}

func (c *change) close() {
	c.conversion.Close()
	c.file.Close()
}

// consider works out a file's change, from as little of it as will do.
func (r *Run) consider(ctx context.Context, path string) (c *change, err error) {
	c = &change{firstLevel: -1, conversion: bake.Conversion{Settings: r.Settings, Open: bake.Files{}.Open, Inputs: []string{path}, Output: path}}
	if c.file, err = os.Open(path); err != nil {
		return nil, bake.InFile(path, err)
	}
	if err = c.keepForm(ctx, r); err != nil {
		err = bake.InFile(path, err)
	} else if err = c.keepLevels(ctx); err == nil {
		err = bake.InFile(path, c.settle(r))
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// keepForm sets the options that keep the file's type, format, tag and header, but for those that were asked for.
func (c *change) keepForm(ctx context.Context, r *Run) error {
	size, err := c.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	o, file := &c.conversion.Options, &c.conversion.File
	section, read := io.NewSectionReader(c.file, 0, size), bake.ReadOptions(*o)
	reader, err := codec.NewReaderContext(ctx, section, read)
	if err != nil {
		return err
	}
	defer reader.Close()
	kind := reader.Type()
	if !r.suitsType(kind) {
		return fmt.Errorf("a %v file cannot be written, or cannot hold what is asked for", kind)
	}
	c.Before, o.For = reader.Describe(), "."+kind.Extension()
	if !kind.HoldsTextures() {
		return nil
	}

	// Compressing blocks anew only loses detail, so "auto" leaves a format that will load.
	format, reads := c.Before.Format, target.Of(o.Target).Reads
	loads := reads == nil || reads(format.WithSRGB(false))
	c.keepsFormat = o.Format == pixel.Unknown && (!o.AutoFormat || format.Compressed() && loads) && !o.DXT5nm && !o.RXGB
	if tagIsOpen := o.Format == pixel.Unknown || o.FormatTag == recipe.TagAuto && !o.Format.Info().SRGB; tagIsOpen && o.Tag == recipe.TagOfFormat {
		if o.Tag = recipe.TagLinear; format.Info().SRGB {
			o.Tag = recipe.TagSRGB
		}
	}
	if c.keepsFormat && format.Class() != pixel.Indexed { // no palette can be asked for
		o.Format, o.AutoFormat = format, false
	}

	switch kind {
	case codec.DDS:
		if c.original, err = dds.NewReader(section, read); err == nil && c.original.Header() == dds.DX10 && !file.DDS.RXGB {
			file.DDS.Header = cmp.Or(file.DDS.Header, dds.DX10)
		}
	case codec.KTX2:
		const usualLevel = 9 // a file does not say which level made it
		var k *ktx2.Reader
		if k, err = ktx2.NewReader(section, read); err == nil {
			defer k.Close()
			if !k.Supercompressed() {
				file.NoZstd = file.NoZstd || c.keepsFormat
			} else if !file.NoZstd {
				file.Zstd = cmp.Or(file.Zstd, usualLevel)
			}
		}
	}
	return err
}

func fullChain(d texture.Desc) int { return texture.FullChain(d.Width, d.Height, d.Depth) }

// keepLevels predicts the result. Unless levels are asked for, a file with none gets none,
// and a chain that stops early stops at the same size.
func (c *change) keepLevels(ctx context.Context) error {
	o, before := &c.conversion.Options, c.Before
	if o.MipLevels == 0 && before.Levels == 1 {
		o.MipLevels = 1
	}
	if err := c.conversion.Predict(ctx); err != nil {
		return err
	}
	c.Outcome = c.conversion.Outcome
	if missing := fullChain(before) - before.Levels; o.MipLevels == 0 && missing > 0 {
		o.MipLevels = max(fullChain(c.Stored)-missing, 2)
		c.Stored.Levels = min(c.Stored.Levels, o.MipLevels)
	}
	return nil
}

// settle decides whether the file needs changing, and how it is to be written.
func (c *change) settle(r *Run) error {
	o, before := &c.conversion.Options, c.Before
	// The file's own header can name formats that our writer would replace.
	if c.keepsFormat && c.original != nil && r.File == (codec.WriteOptions{}) {
		c.Stored.Format = before.Format.WithSRGB(c.Stored.Format.Info().SRGB)
	}
	after := c.Stored
	if !bake.IsTexture(o.For) {
		before = c.Report.Source // which is upright
		if o.Format == pixel.Unknown {
			after.Format, after.Premultiplied = before.Format, before.Premultiplied
		}
	}
	sameTexels := !changesTexels(r.Options.Recipe()) && (o.RDO == 0 || !planner.TakesRDO(after.Format))
	sameForm := after.Format == before.Format && after.Shape == before.Shape && after.IsPremultiplied() == before.IsPremultiplied() && r.File == codec.WriteOptions{}
	if r.Options.Format.Valid() && c.original != nil && !c.original.StoresAsRead() {
		sameForm = false // the file is only read as the format that was named
	}
	level := levelOfSize(before, after)
	c.Changed = !sameTexels || !sameForm || level != 0 || after.Levels != min(before.Levels, fullChain(before))
	if !sameForm {
		c.original = nil
	}
	copies := sameTexels && level >= 0 && level+after.Levels <= before.Levels && (level == 0 || o.Filter == recipe.DefaultFilter)
	switch {
	case !c.Changed:
		c.Report.Warnings = slices.DeleteFunc(c.Report.Warnings, func(w texkiln.Warning) bool { return w.Cause != texkiln.IgnoredRDO })
	case c.original != nil && copies && c.original.CanTrim():
		stored := c.original.StoredFormat()
		c.firstLevel, c.Before.Format, c.Stored.Format, c.Asked = level, stored, stored, pixel.Unknown
	case c.original != nil && copies && c.original.StoresAsRead():
		c.mendsTails = true
		c.dropTarget()
	case c.keepsFormat && (before.Format.Class() == pixel.Indexed || c.original != nil && !c.original.StoresAsRead()):
		return errors.New("its layout can be read but not written, so it can only lose levels; -f names a format for it")
	default:
		if c.original != nil && !c.original.StoresAsRead() {
			c.original = nil
		}
		c.dropTarget()
		return r.refuseDoubts(c.Report)
	}
	return nil
}

// dropTarget keeps the format and the size that a target has picked, but not its direction of
// green. A file that is changed in place is in the game already, and would be flipped at each change.
func (c *change) dropTarget() {
	if o := &c.conversion.Options; o.Target != recipe.NoTarget && c.Stored.Shape != texture.Volume {
		o.Target, o.Format, o.AutoFormat, o.Tag, o.FormatTag = recipe.NoTarget, c.Stored.Format, false, recipe.TagOfFormat, recipe.TagOfFormat
		o.Width, o.Height, o.Scale, o.Kind = c.Stored.Width, c.Stored.Height, 0, c.Report.Kind
	}
}

// levelOfSize returns the level of a texture that is as large as another, or -1.
func levelOfSize(d, other texture.Desc) int {
	for level := range d.Levels {
		if width, height, depth := d.Size(level); width == other.Width && height == other.Height && depth == other.Depth {
			return level
		}
	}
	return -1
}

// refuseDoubts keeps the only copy of a file that may not have been read rightly, or wholly.
func (r *Run) refuseDoubts(report texkiln.Report) error {
	for _, warning := range report.Warnings {
		if warning.Cause == texkiln.DoubtfulSource && !r.Force {
			return fmt.Errorf("not changed, since %s; --force changes it", warning.Text)
		}
	}
	return nil
}

func (c *change) write(ctx context.Context, r *Run, w io.Writer) (err error) {
	if c.firstLevel >= 0 {
		return c.original.Trim(w, c.firstLevel, c.Stored.Levels)
	}
	var fill func(io.Writer) error
	if c.original == nil {
		fill, err = c.conversion.Begin(ctx)
	} else {
		var t *texture.Texture
		t, err = c.conversion.Texture(ctx)
		fill = func(w io.Writer) error { return c.original.Rewrite(w, t) }
	}
	if err == nil {
		err = fill(w)
	}
	if c.Report = c.conversion.Report; c.mendsTails {
		return err
	}
	return cmp.Or(err, r.refuseDoubts(c.Report))
}
