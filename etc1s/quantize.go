package etc1s

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Options control [Quantize]. The zero value is the default.
type Options struct {
	// RDO trades error for size, from 0 to 10.
	RDO     float64
	Quality recipe.Quality
	// Threads bounds the goroutines. Zero means one a core.
	Threads int
	// Progress, if not nil, is told the share of the work that is done.
	Progress func(share float64)
}

// An effort is how hard a quality searches.
type effort struct {
	fitting
	growing search
	passes  []search
}

// A search is how far a block looks in one pass.
type search struct {
	rivals  int // how many endpoints a selector is sought for
	flips   int // how many doubtful features of a selector are looked up both ways
	windows int // how many parts of the codebook a better endpoint is sought in
}

var efforts = [...]effort{
	recipe.Fast:   {fitting{3, 3, 0}, search{1, 1, 2}, nil},
	recipe.Normal: {fitting{4, 3, allMoves}, search{1, 2, 0}, []search{{1, 2, 8}}},
	recipe.Best:   {thorough, search{1, 4, allWindows}, slices.Repeat([]search{{2, 4, allWindows}}, 3)},
}

// lambdaOf returns the squared error that one bit is worth at a strength: 4 at 0, and 289 at 10.
func lambdaOf(rdo float64) int {
	root := 32 + int(rdo*24) // in sixteenths
	return root * root / 256
}

// A quantizer makes each block's error plus lambda times its bits as small as it can. It gives each block
// its best endpoint, grows a codebook of selectors, and then takes turns: every entry moves to suit the blocks
// that use it, and every block chooses again, at the prices that the last choices would have had in a file.
//
// All of its arithmetic is on integers, or in kernels, so no processor's rounding shows.
type quantizer struct {
	effort
	threads, lambda     int
	strips              []strip
	blocks, colorBlocks int // those of alpha come last
	texels              []byte
	cares               []care
	pairs               []codebook.Pair
	endpoints           endpointBook
	selectors           selectorBook
	prices              prices
}

// A strip is some rows of blocks of the colour or the alpha of one image. It is a task, so it does not look outside itself.
type strip struct {
	first, width, rows int
	isAlpha            bool
	item, level, z, y  int
}

func (s *strip) blocks() int { return s.width * s.rows }

// Quantize compresses every level and item of src, which is [pixel.RGBA8] or [pixel.RGBX8], so that a BasisLZ file
// of them is small and loses nothing more. Blocks whose alphas are all 0, or all 255, stay so.
// In other blocks those values stay exact while the codebook has room for their patterns.
func Quantize(ctx context.Context, src *texture.Texture, opts Options) (*texture.Texture, error) {
	if err := src.Validate(); err != nil {
		return nil, err
	}
	switch {
	case src.Format.WithSRGB(false) != pixel.RGBA8 && src.Format != pixel.RGBX8:
		return nil, texture.Unsupportedf("the texels of ETC1S must be RGBA8, not %v", src.Format)
	case opts.Quality > recipe.Best:
		return nil, texture.Invalidf("quality %d is not Fast, Normal or Best", opts.Quality)
	case !(opts.RDO >= 0 && opts.RDO <= 10):
		return nil, texture.Invalidf("the strength %v is outside 0 to 10", opts.RDO)
	}
	ctx = work.Share(ctx, opts.Threads)
	q := &quantizer{effort: efforts[opts.Quality], threads: opts.Threads, lambda: lambdaOf(opts.RDO)}
	steps := []func(context.Context) error{func(ctx context.Context) error { return q.load(ctx, src) }, q.grow, q.refit}
	passes := q.passes
	if q.cut(src); len(passes) == 0 && q.blocks > sampleBlocks {
		passes = []search{q.growing} // for the blocks outside the sample
	}
	for _, pass := range passes {
		steps = append(steps, func(ctx context.Context) error { return q.chooseAll(ctx, pass) }, q.refit)
	}
	for i, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
		if opts.Progress != nil {
			opts.Progress(float64(i+1) / float64(len(steps)))
		}
	}
	q.pinAlphas()
	dst := &texture.Texture{Desc: src.Desc, Notes: src.Notes}
	dst.Format = pixel.ETC1S.WithSRGB(src.Format.Info().SRGB)
	if err := q.store(ctx, dst); err != nil {
		return nil, err
	}
	return dst, nil
}

// Requantize is [Quantize] for a texture that is ETC1S already.
func Requantize(ctx context.Context, src *texture.Texture, opts Options) (*texture.Texture, error) {
	if err := src.Validate(); err != nil {
		return nil, err
	}
	texels := &texture.Texture{Desc: src.Desc, Notes: src.Notes}
	texels.Format = pixel.RGBA8.WithSRGB(src.Format.Info().SRGB)
	var err error
	if texels.Data, err = work.Allocate(ctx, texels.Bytes()); err != nil {
		return nil, err
	}
	err = work.Each(ctx, opts.Threads, src.Items*src.Levels, func(_ *work.Worker, i int) error {
		return Decode(texels.Surface(i/src.Levels, i%src.Levels), src.Surface(i/src.Levels, i%src.Levels))
	})
	if err != nil {
		return nil, err
	}
	return Quantize(ctx, texels, opts)
}

// cut lists the strips.
func (q *quantizer) cut(src *texture.Texture) {
	q.addStrips(src.Desc, false)
	if q.colorBlocks = q.blocks; hasAlpha(src) {
		q.addStrips(src.Desc, true)
	}
}

func (q *quantizer) addStrips(d texture.Desc, isAlpha bool) {
	// A strip's first row cannot take endpoints from above, so strips are not thin.
	const fewestRows, fewestBlocks = 32, 8192
	for level := range d.Levels {
		width, height, depth := d.Size(level)
		width, height = (width+3)/4, (height+3)/4
		rows := max(fewestRows, fewestBlocks/width)
		for image := range d.Items * depth {
			for y := 0; y < height; y += rows {
				s := strip{q.blocks, width, min(rows, height-y), isAlpha, image / depth, level, image % depth, y}
				q.strips, q.blocks = append(q.strips, s), q.blocks+s.blocks()
			}
		}
	}
}

func hasAlpha(t *texture.Texture) bool {
	for at, end := 3, int(t.Bytes()); at < end && t.Format != pixel.RGBX8; at += 4 {
		if t.Data[at] != 255 {
			return true
		}
	}
	return false
}

// load gathers the texels, and gives each block its best endpoint.
func (q *quantizer) load(ctx context.Context, src *texture.Texture) (err error) {
	blocks := q.blocks
	if q.texels, err = work.Allocate(ctx, int64(blocks)*blockBytes); err != nil {
		return err
	}
	lists := 16 * int64(blocks) // the fitted endpoints, the cares, the pairs, and the members of each entry
	if err := work.Hold(ctx, lists); err != nil {
		return err
	}
	if err := alloc.Check(lists); err != nil {
		return err
	}
	fitted := make([]codebook.Endpoint, blocks)
	q.cares = make([]care, blocks)
	err = work.Each(ctx, q.threads, len(q.strips), func(_ *work.Worker, i int) error {
		s := &q.strips[i]
		surface := src.Surface(s.item, s.level)
		for y := range s.rows {
			gather(q.block(s.first + y*s.width)[:s.width*blockBytes], &surface, 0, s.y+y, s.z, s.isAlpha)
		}
		// The kernel reads whole vectors, and those must not reach into another task's strip.
		var texels [batch * blockBytes]byte
		var endpoints [batch]uint32
		for at, end := s.first, s.first+s.blocks(); at < end; at += len(endpoints) {
			n := copy(texels[:], q.texels[at*blockBytes:end*blockBytes]) / blockBytes
			q.fit(endpoints[:], texels[:], s.isAlpha, n)
			for j, e := range endpoints[:n] {
				if fitted[at+j] = codebook.Endpoint(e); s.isAlpha {
					q.cares[at+j] = asAlpha
				} else if fitted[at+j].Table() == 0 {
					q.cares[at+j] = doubly
				}
			}
		}
		return nil
	})
	if err == nil {
		q.seedEndpoints(fitted)
	}
	return err
}

// block returns the texels from those of a block on.
func (q *quantizer) block(i int) []byte { return q.texels[i*blockBytes:] }

// pinAlphas gives a selector of its own to a block that still changes an alpha of 0 or 255. Its endpoint has those shades.
func (q *quantizer) pinAlphas() {
	if len(q.pairs) == q.colorBlocks {
		return
	}
	entries, places := q.selectors.entries, map[codebook.Selector]int{}
	add := func(s codebook.Selector) (place int, ok bool) {
		if place, ok = places[s]; !ok && len(entries) < codebook.MaxEntries {
			place, ok, places[s], entries = len(entries), true, len(entries), append(entries, s)
		}
		return place, ok
	}
	for place, s := range entries {
		places[s] = place
	}
	for _, s := range plainSelectors {
		add(s)
	}
	for block := q.colorBlocks; block < len(q.pairs); block++ {
		p, texels := &q.pairs[block], q.block(block)
		shades, selector := q.endpoints.entries[p.Endpoint].Shades(0), entries[p.Selector]
		pinned, plain := selector, true
		for texel := range 16 {
			alpha := texels[4*texel]
			if plain = plain && alpha == texels[0]; needsOfAlpha[alpha] != 0 && shades[selector.Shade(texel)] != alpha {
				pinned = pinned&^(3<<(2*texel)) | codebook.Selector(alpha&3)<<(2*texel)
			}
		}
		if pinned == selector {
			continue
		}
		if plain {
			pinned = plainSelectors[texels[0]&1]
		}
		if place, ok := add(pinned); ok {
			p.Selector = uint16(place)
		}
	}
	q.selectors.entries = entries
}

// plainSelectors have only the lowest shade, or only the highest. The codebook keeps room for them.
var plainSelectors = [2]codebook.Selector{0, 0xFFFFFFFF}

func (q *quantizer) store(ctx context.Context, dst *texture.Texture) (err error) {
	if dst.Data, err = work.Allocate(ctx, dst.Bytes()); err != nil {
		return err
	}
	return work.Each(ctx, q.threads, len(q.strips), func(_ *work.Worker, i int) error {
		s := &q.strips[i]
		surface := dst.Surface(s.item, s.level)
		out := surface.Pix[s.z*surface.SlicePitch+s.y*surface.Pitch:]
		if s.isAlpha {
			out = out[8:]
		}
		for j, p := range q.pairs[s.first:][:s.blocks()] {
			putBlock(out[16*j:], q.endpoints.entries[p.Endpoint], q.selectors.entries[p.Selector])
			if len(q.pairs) == q.colorBlocks {
				le.PutUint64(out[16*j+8:], codebook.Opaque)
			}
		}
		return nil
	})
}
