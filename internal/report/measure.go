package report

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Measure describes the output of a conversion, as it is on the disk, unless that failed.
func Measure(ctx context.Context, c *bake.Conversion, failure error) Row {
	defer c.Close()
	row := Row{Input: c.Inputs[0], Parts: len(c.Inputs), Output: c.Output}
	for _, input := range c.Inputs {
		stamp, _ := filestamp.Of(input)
		row.InputBytes += stamp.Size
	}
	if failure == nil {
		failure = row.measure(ctx, c)
	}
	if failure != nil {
		row.Error = failure.Error()
	}
	return row
}

func (r *Row) measure(ctx context.Context, c *bake.Conversion) error {
	if err := c.Predict(ctx); err != nil {
		return err
	}
	if c.IsModel() {
		stamp, _ := filestamp.Of(c.Output)
		r.Source, r.Result, r.Format, r.OutputBytes = "a glTF model", bake.DescribeImages(c.Images), "glTF", stamp.Size
		var err error
		r.CompressedBytes, err = inspect.CompressedSize(ctx, c.Output, c.Options.Threads)
		return err
	}
	r.Source, r.Kind, r.KindReason = c.Report.Source.String(), c.Report.Kind.String(), cmp.Or(c.Report.KindReason, "the project says so")
	r.FormatReason = c.Report.FormatReason
	for _, warning := range c.Report.Warnings {
		r.Warnings = append(r.Warnings, warning.Text)
	}

	var made *texture.Texture
	read := texture.ReadOptions{Limits: c.Options.Limits, KeepZeroAlpha: true}
	err := bake.Opener(bake.Files{}.Open).With(ctx, c.Output, read, func(src texture.Source) (err error) {
		made, err = texture.ReadAll(ctx, src)
		return err
	})
	if err != nil {
		return err
	}
	stamp, _ := filestamp.Of(c.Output)
	r.Result, r.Format, r.OutputBytes = made.String(), made.Format.String(), stamp.Size
	if r.CompressedBytes, err = inspect.CompressedSize(ctx, c.Output, 0); err != nil {
		return err
	}

	kind := c.Report.Kind
	if r.Thumbnail, err = thumbnail(ctx, made, kind); err != nil {
		return err
	}
	exact, err := uncompressed(ctx, c, made.Desc)
	if err != nil {
		return err
	}
	// Colour that alpha hides is no loss.
	if kind == recipe.Color && exact.Format.HasAlpha() && made.Format.HasAlpha() {
		if exact, err = weighted(ctx, exact); err == nil {
			made, err = weighted(ctx, made)
		}
		if err != nil {
			return err
		}
	}
	result, err := inspect.Compare(ctx, exact, made, inspect.CompareOptions{})
	score := result.All
	if !made.Format.HasAlpha() && kind != recipe.Color {
		score = result.Color
	}
	if err == nil && !math.IsInf(score.PSNR, 0) && !math.IsNaN(score.PSNR) {
		r.PSNR = &score.PSNR
	}
	return err
}

// uncompressed returns the top level that the conversion would make in a format that loses nothing.
func uncompressed(ctx context.Context, c *bake.Conversion, made texture.Desc) (*texture.Texture, error) {
	o := &c.Options
	o.Format, o.AutoFormat, o.FormatTag, o.Tag = planner.FourChannels(made.Format), false, recipe.TagOfFormat, recipe.TagOfFormat
	o.Kind, o.MipLevels, o.RXGB, o.Dither = c.Report.Kind, 1, false, recipe.NoDither
	if made.Shape != texture.Volume {
		o.Width, o.Height, o.Scale = made.Width, made.Height, 0
	}
	return c.Texture(ctx)
}

// weighted returns colour times alpha. It is not marked so, since comparing would undo that.
func weighted(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	opts := texkiln.Options{Format: planner.FourChannels(t.Format).WithSRGB(false), Kind: texkiln.Data, Alpha: texkiln.Premultiply, MipLevels: 1}
	t, err := texkiln.Convert(ctx, &texture.Texture{Desc: t.Desc, Data: t.Data}, opts)
	if err == nil {
		t.Premultiplied = false
	}
	return t, err
}

// thumbnail returns a JPEG of the first picture, with a colour's alpha over a checkerboard.
func thumbnail(ctx context.Context, t *texture.Texture, kind recipe.Kind) ([]byte, error) {
	const side, square = 96, 8
	level := 0
	for level+1 < t.Levels && max(t.Width, t.Height)>>(level+1) >= side {
		level++
	}
	opts := texkiln.Options{Format: pixel.RGBA8, For: "png", MaxSize: side, Filter: texkiln.Box, Kind: kind}
	if kind != recipe.Color && t.Format.ColorChannels() == 3 {
		opts.Swizzle = "rgb1"
	} else if t.Format.ColorChannels() == 1 {
		opts.Swizzle = "r"
	}
	small, err := assemble.Extract(t, 0, level, 0)
	if err == nil {
		small, err = texkiln.Convert(ctx, small, opts)
	}
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, small.Width, small.Height)
	picture := image.NewRGBA(bounds)
	for i := range small.Width * small.Height {
		x, y := i%small.Width, i/small.Width
		grey := uint8(110 + (x/square+y/square)%2*40)
		picture.SetRGBA(x, y, color.RGBA{grey, grey, grey, 255})
	}
	draw.Draw(picture, bounds, &image.NRGBA{Pix: small.Data, Stride: 4 * small.Width, Rect: bounds}, image.Point{}, draw.Over)
	var file bytes.Buffer
	err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 70})
	return file.Bytes(), err
}
