package assemble

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// commonSize returns the size that inputs are brought to, and whether they differ.
func (o Options) commonSize(inputs []*texture.Texture, square bool) (width, height int, differ bool) {
	for _, t := range inputs {
		width, height = max(width, t.Width), max(height, t.Height)
		differ = differ || t.Width != inputs[0].Width || t.Height != inputs[0].Height
	}
	if square {
		differ = differ || width != height && o.Width+o.Height > 0 // so a size says that faces are to be stretched
		width, height = max(width, height), max(width, height)
	}
	inProportion := func(side, given, was int) int { return max(int((int64(side)*int64(given)+int64(was/2))/int64(was)), 1) }
	switch {
	case o.Width > 0 && o.Height > 0:
		return o.Width, o.Height, differ
	case o.Width > 0:
		return o.Width, inProportion(height, o.Width, width), differ
	case o.Height > 0:
		return inProportion(width, o.Height, height), o.Height, differ
	}
	return width, height, differ
}

// sameSize returns inputs of one width and height. Those that have them already are not touched.
func (o Options) sameSize(ctx context.Context, inputs []*texture.Texture, square bool) ([]*texture.Texture, error) {
	inputs, err := allUpright(ctx, inputs)
	if err != nil {
		return nil, err
	}
	width, height, differ := o.commonSize(inputs, square)
	if !differ {
		return inputs, nil
	}
	fits := func(t *texture.Texture) bool { return t.Width == width && t.Height == height }
	levels := 1
	if i := slices.IndexFunc(inputs, fits); i >= 0 {
		levels = min(inputs[i].Levels, texture.FullChain(width, height, 1))
	}
	// The whole must be within the limits before its parts are made.
	whole := texture.Desc{Format: inputs[0].Format, Width: width, Height: height, Depth: 1, Items: len(inputs), Levels: levels}
	if err := o.Limits.Check(whole); err != nil {
		return nil, err
	}
	for i, t := range inputs {
		if fits(t) || t.Shape != inputs[0].Shape { // the caller refuses another shape
			continue
		}
		to := texkiln.Options{Width: width, Height: height, MipLevels: levels, Kind: o.Kind, Filter: o.Filter, Threads: o.Threads, Limits: o.Limits}
		if t.Format.Class() != pixel.Indexed {
			to.Format = t.Format
		}
		if inputs[i], err = texkiln.Convert(ctx, t, to); err != nil {
			return nil, &InputError{i, err}
		}
	}
	return inputs, nil
}
