package d3dx

import (
	"cmp"
	"fmt"
	"math"
	"reflect"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Rect is a RECT. Right and Bottom lie just outside it.
type Rect struct{ Left, Top, Right, Bottom int32 }

// A Box is a D3DBOX. Right, Bottom and Back lie just outside it.
type Box struct{ Left, Top, Right, Bottom, Front, Back uint32 }

// A point is a position or a size: x, y and z.
type point [3]int

func sizeOf(s texture.Surface) point { return point{s.Width, s.Height, s.Depth} }

// A region is a rectangle or a box, as the caller gave it.
type region struct {
	from, to point
	whole    bool // the caller gave nil
	flat     bool // it is a Rect, which lies in the first slice
}

func (r *Rect) region() region {
	if r == nil {
		return region{whole: true, flat: true}
	}
	return region{from: point{int(r.Left), int(r.Top), 0}, to: point{int(r.Right), int(r.Bottom), 1}, flat: true}
}

func (b *Box) region() region {
	if b == nil {
		return region{whole: true}
	}
	return region{from: point{toInt(b.Left), toInt(b.Top), toInt(b.Front)}, to: point{toInt(b.Right), toInt(b.Bottom), toInt(b.Back)}}
}

func (r region) String() string {
	if r.flat {
		return fmt.Sprintf("rectangle (%d,%d)-(%d,%d)", r.from[0], r.from[1], r.to[0], r.to[1])
	}
	return fmt.Sprintf("box (%d,%d,%d)-(%d,%d,%d)", r.from[0], r.from[1], r.from[2], r.to[0], r.to[1], r.to[2])
}

func (r region) size() point {
	return point{r.to[0] - r.from[0], r.to[1] - r.from[1], r.to[2] - r.from[2]}
}

func (r region) empty() bool {
	size := r.size()
	return min(size[0], size[1], size[2]) == 0
}

// in returns r's texels within s, whose own corner is at a point.
func (r region) in(s texture.Surface, corner point) texture.Surface {
	size := r.size()
	return s.Box(r.from[0]-corner[0], r.from[1]-corner[1], r.from[2]-corner[2], size[0], size[1], size[2])
}

// A part is a region that lies inside a surface.
type part struct {
	region
	surface Surface
	desc    SurfaceDesc
}

// partOf checks a region against a surface. side is "source" or "destination".
func partOf(side string, s Surface, palette *pixel.Palette, r region) (part, error) {
	if s == nil {
		return part{}, errNil(side)
	}
	desc, err := s.Desc()
	switch {
	case err != nil:
		return part{}, withResult(err, ErrFail)
	case desc.Unlockable:
		return part{}, errUnlockable()
	case !desc.Format.Valid():
		return part{}, ErrFail.Errorf("the %s's format is UNKNOWN", side)
	case palette != nil && desc.Format.Class() == pixel.Indexed:
		desc.Palette = palette
	}

	size := point{desc.Width, desc.Height, desc.Depth}
	if r.whole {
		r.to = size
		if r.flat {
			r.to[2] = 1
		}
	}
	for axis := range size {
		if r.from[axis] > r.to[axis] {
			return part{}, ErrInvalidCall.Errorf("the %s %v is inverted", side, r)
		}
		if r.from[axis] < 0 || r.to[axis] > min(size[axis], math.MaxInt-16) {
			return part{}, ErrInvalidCall.Errorf("the %s %v is outside its %dx%dx%d texels", side, r, size[0], size[1], size[2])
		}
	}
	return part{r, s, desc}, nil
}

// blocks returns the region of the whole blocks that p touches.
func (p part) blocks() region {
	info, r := p.desc.Format.Info(), p.region
	edge := point{p.desc.Width, p.desc.Height}
	for axis, n := range [...]int{info.BlockWidth, info.BlockHeight} {
		r.from[axis] -= r.from[axis] % n
		r.to[axis] = min((r.to[axis]+n-1)/n*n, edge[axis])
	}
	return r
}

// view returns the bytes of a region of whole blocks, if they are in memory.
func (p part) view(r region) (texture.Surface, bool) {
	var all texture.Surface
	switch s := p.surface.(type) {
	case memorySurface:
		all = s.pixels
	case levelSurface:
		if pixels := ownPixels(s.tex); pixels != nil {
			all = pixels.Surface(s.face, s.level)
		}
	}
	if all.Pix == nil {
		return all, false
	}
	all.Palette = p.desc.Palette
	return r.in(all, point{}), true
}

// readBlocks returns the bytes of the blocks that p touches.
func (p part) readBlocks(opts Options) (texture.Surface, error) {
	r := p.blocks()
	if s, ok := p.view(r); ok {
		return s, nil
	}
	s, err := p.desc.newBuffer(r.size(), opts)
	if err != nil {
		return s, err
	}
	return s, withResult(p.surface.Read(r.from[0], r.from[1], r.from[2], s), ErrFail)
}

// read returns p's texels, and the colour key that is still to be applied.
// They keep their format unless p starts inside a block.
func (p part) read(key uint32, opts Options) (texture.Surface, uint32, error) {
	s, err := p.readBlocks(opts)
	corner := p.blocks().from
	if err == nil && corner != p.from {
		// How closely a key must match depends on the format, so it goes first.
		s, err = expand(s, key, opts)
		key = 0
	}
	if err != nil {
		return s, 0, err
	}
	return p.in(s, corner), key, nil
}

// write fills p from src.
func (p part) write(src texture.Surface, pass pipeline.Pass, opts Options) error {
	if p.takesUnchanged(src, &pass) {
		return p.writeUnchanged(src, opts)
	}
	if r := p.blocks(); r != p.region {
		// The blocks at the rim also hold texels that must keep their colour.
		all, err := p.readBlocks(opts)
		if err != nil {
			return err
		}
		if all, err = expand(all, 0, opts); err != nil {
			return err
		}
		if err := blit(p.in(all, r.from), src, pass, opts); err != nil {
			return err
		}
		src, pass = all, FilterNone.pass()
	}
	return p.replaceBlocks(src.Pix, opts, func(dst texture.Surface) error { return blit(dst, src, pass, opts) })
}

// takesUnchanged reports whether src can go to the surface's Write as it is. One in
// memory is filled in place instead, and not every device takes rows that repeat.
func (p part) takesUnchanged(src texture.Surface, pass *pipeline.Pass) bool {
	_, inMemory := p.view(p.blocks())
	dst := p.desc.texture(p.size()).Layout(0)
	repeats := src.Pitch < dst.Pitch || src.Depth > 1 && src.SlicePitch < src.Pitch*src.Format.Rows(src.Height)
	return !inMemory && !repeats && p.blocks() == p.region && pipeline.Copies(dst, src, pass)
}

// writeUnchanged hands the surface texels that are already as it stores them.
func (p part) writeUnchanged(src texture.Surface, opts Options) error {
	if err := cmp.Or(opts.Limits.Check(p.desc.texture(p.size())), opts.context().Err()); err != nil {
		return withResult(err, ErrInvalidCall)
	}
	src.Format, src.Premultiplied = p.desc.Format, p.desc.Premultiplied
	return withResult(p.surface.Write(p.from[0], p.from[1], p.from[2], src), ErrFail)
}

// replaceBlocks has fill make the blocks that p touches, in memory apart from
// the input that fill reads.
func (p part) replaceBlocks(input []byte, opts Options, fill func(texture.Surface) error) error {
	r := p.blocks()
	if dst, ok := p.view(r); ok && !overlap(dst.Pix, input) {
		return fill(dst)
	}
	dst, err := p.desc.newBuffer(r.size(), opts)
	if err != nil {
		return err
	}
	if err := fill(dst); err != nil {
		return err
	}
	return withResult(p.surface.Write(r.from[0], r.from[1], r.from[2], dst), ErrFail)
}

// replaceLevel is [part.replaceBlocks] for a whole level of a texture.
func replaceLevel(tex gpu.Texture, item, level int, input []byte, opts Options, fill func(texture.Surface) error) error {
	p, err := partOf("destination", Level(tex, item, level), nil, region{whole: true})
	if err != nil {
		return err
	}
	return p.replaceBlocks(input, opts, fill)
}

// expand turns blocks or pairs into single texels of the same range.
func expand(s texture.Surface, key uint32, opts Options) (texture.Surface, error) {
	format := pixel.RGBA16
	switch kind := s.Format.Info().Channels[0].Kind; {
	case kind == pixel.Snorm:
		format = pixel.RGBA16S
	case kind != pixel.Unorm:
		format = pixel.RGBA32F
	case s.Format.Compressed() && !s.IsPremultiplied():
		format = pixel.RGBA8
	}
	pass := FilterNone.pass()
	pass.Key = key
	return convert(s, format, pass, opts)
}

// convert returns a copy of s in another format.
func convert(s texture.Surface, format pixel.Format, pass pipeline.Pass, opts Options) (texture.Surface, error) {
	out, err := SurfaceDesc{Format: format}.newBuffer(sizeOf(s), opts)
	if err != nil {
		return out, err
	}
	return out, blit(out, s, pass, opts)
}

func blit(dst, src texture.Surface, pass pipeline.Pass, opts Options) error {
	pass.Habits = d3dxcore.Habits(opts.sampling)
	if src.Format.WithSRGB(false) == dst.Format.WithSRGB(false) {
		src.Format = dst.Format // only the pass says what the curves are, so the bytes may be copied
	}
	return withResult(pipeline.Blit(opts.context(), dst, src, pass, opts.Threads), ErrNotImplemented)
}

// overlap reports whether two slices share bytes.
func overlap(a, b []byte) bool {
	p, q := reflect.ValueOf(a).Pointer(), reflect.ValueOf(b).Pointer()
	return p < q+uintptr(len(b)) && q < p+uintptr(len(a))
}
