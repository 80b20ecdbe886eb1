package texconv

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"sync/atomic"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// finish makes the result. With -bc d, the encoder chooses each block's endpoints as it always
// does, and the indices are then chosen again, with the error diffused inside the block.
func (j *job) finish(ctx context.Context) (*texture.Texture, error) {
	format := j.o.Format
	if !j.dithersBlocks || !bc.TakesWeights(format) {
		return j.convert(ctx, j.src, j.o)
	}
	// Blocks that need no change are to be copied, and for that they are read twice.
	mayCopy := j.src.Describe().Format.Compressed()
	if mayCopy {
		whole, err := texture.ReadAll(ctx, j.src)
		if err != nil {
			return nil, err
		}
		j.src = whole
	}
	plain, err := j.uncompressed(ctx)
	if err != nil {
		return nil, err
	}
	var punched atomic.Bool
	if format.WithSRGB(false) == pixel.BC1 && j.o.AlphaThreshold != recipe.NoHoles {
		err = j.eachRowOfBlocks(ctx, plain, func(item, level, y, z int) error {
			if punchHoles(rowOfBlocks(plain.Surface(item, level), y, z)) {
				punched.Store(true)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if !mayCopy || punched.Load() {
		j.compressFrom(plain)
	}
	t, err := j.convert(ctx, j.src, j.o)
	if err != nil {
		return nil, err
	}
	weights, _ := recipe.ParseWeights(j.o.ChannelWeights)
	weights = cmp.Or(weights, recipe.Weights{1, 1, 1})
	return t, j.eachRowOfBlocks(ctx, plain, func(item, level, y, z int) error {
		return ditherBlocks(rowOfBlocks(t.Surface(item, level), y, z), rowOfBlocks(plain.Surface(item, level), y, z), weights)
	})
}

// uncompressed returns the result as it is just before it is compressed.
func (j *job) uncompressed(ctx context.Context) (*texture.Texture, error) {
	o := j.o
	o.Format, o.For, o.Dither = pixel.RGBA8.WithSRGB(o.Format.Info().SRGB), "", texkiln.NoDither
	return j.convert(ctx, j.src, o)
}

// compressFrom leaves the job only the change of format of a texture that is otherwise finished.
func (j *job) compressFrom(t *texture.Texture) {
	j.src, j.o = t, j.asStored(j.o.Format)
	if j.o.MipLevels, j.o.For = t.Levels, j.Type; t.Premultiplied {
		j.o.Alpha = texkiln.Premultiply
	}
}

const blockEdge = 4

func rowOfBlocks(s texture.Surface, y, z int) texture.Surface {
	return s.Box(0, y, z, s.Width, min(blockEdge, s.Height-y), 1)
}

func (j *job) eachRowOfBlocks(ctx context.Context, t *texture.Texture, do func(item, level, y, z int) error) error {
	for level := range t.Levels {
		_, height, depth := t.Size(level)
		rows := (height + blockEdge - 1) / blockEdge
		err := work.Each(ctx, j.o.Threads, t.Items*depth*rows, func(_ *work.Worker, i int) error {
			return do(i/rows/depth, level, i%rows*blockEdge, i/rows%depth)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A patch holds up to three channels of a block's texels. Those outside the picture are left out.
type patch struct {
	width, height int
	texels        [blockEdge * blockEdge]shade
}

type shade [3]float32

// patchAt reads a block of RGBA8 texels, as its colour or as its alpha.
func patchAt(s texture.Surface, left int, alpha bool) (p patch) {
	p.width, p.height = min(blockEdge, s.Width-left), s.Height
	for y := range p.height {
		row := s.Pix[y*s.Pitch+4*left:]
		for x := range p.width {
			if v := row[4*x:][:4]; alpha {
				p.texels[y*blockEdge+x] = shade{float32(v[3])}
			} else {
				p.texels[y*blockEdge+x] = shade{float32(v[0]), float32(v[1]), float32(v[2])}
			}
		}
	}
	return p
}

// diffuse gives each texel the nearest entry of a palette, and hands what it misses by to its later
// neighbours, in Floyd and Steinberg's shares. indices has so many bits for each texel, and is returned
// with the new ones. A texel whose index is past the palette is a hole, and stays one.
func (p *patch) diffuse(indices uint64, bits int, palette []shade, weights recipe.Weights) uint64 {
	// The margins take the shares that leave the block. Conversions keep compilers from fusing.
	var carried [blockEdge + 1][blockEdge + 2]shade
	for y := range p.height {
		for x := range p.width {
			shift := (y*blockEdge + x) * bits
			old := indices >> shift & (1<<bits - 1)
			if int(old) >= len(palette) {
				continue
			}
			has, owed := &p.texels[y*blockEdge+x], &carried[y][x+1]
			r, g, b := has[0]+owed[0], has[1]+owed[1], has[2]+owed[2]
			best, least := old, float32(math.MaxFloat32)
			for i := range palette {
				dr, dg, db := r-palette[i][0], g-palette[i][1], b-palette[i][2]
				miss := float32(weights[0]*dr*dr) + float32(weights[1]*dg*dg) + float32(weights[2]*db*db)
				if miss < least || miss == least && uint64(i) == old {
					best, least = uint64(i), miss
				}
			}
			indices ^= (old ^ best) << shift
			for c, want := range [...]float32{r, g, b} {
				share := (want - palette[best][c]) / 16
				carried[y][x+2][c] += float32(7 * share)
				carried[y+1][x][c] += float32(3 * share)
				carried[y+1][x+1][c] += float32(5 * share)
				carried[y+1][x+2][c] += float32(share)
			}
		}
	}
	return indices
}

var alphaOnly = recipe.Weights{1}

// punchHoles dithers a row of blocks' alpha to one bit, and reports whether that changed any.
func punchHoles(s texture.Surface) (changed bool) {
	for left := 0; left < s.Width; left += blockEdge {
		p := patchAt(s, left, true)
		solid := p.diffuse(0, 1, []shade{{0}, {255}}, alphaOnly)
		for y := range p.height {
			for x := range p.width {
				at, alpha := &s.Pix[y*s.Pitch+4*(left+x)+3], byte(solid>>(y*blockEdge+x)&1*255)
				changed, *at = changed || *at != alpha, alpha
			}
		}
	}
	return changed
}

// An indexField is where a block of BC1 to BC3 keeps the indices into one of its palettes.
type indexField struct {
	offset, bits int
	alpha        bool
}

func indexFields(format pixel.Format) []indexField {
	switch format.Unmarked().WithSRGB(false) {
	case pixel.BC1:
		return []indexField{{offset: 4, bits: 2}}
	case pixel.BC2:
		return []indexField{{offset: 0, bits: 4, alpha: true}, {offset: 12, bits: 2}}
	}
	return []indexField{{offset: 2, bits: 3, alpha: true}, {offset: 12, bits: 2}}
}

func (f indexField) bytes(block []byte) []byte { return block[f.offset:][:2*f.bits] }

func (f indexField) get(block []byte) uint64 {
	var word [8]byte
	copy(word[:], f.bytes(block))
	return binary.LittleEndian.Uint64(word[:])
}

func (f indexField) set(block []byte, indices uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], indices)
	copy(f.bytes(block), word[:])
}

// palettesOf decodes a row of blocks as if their indices counted up, so that each shows its palettes.
func palettesOf(blocks texture.Surface, fields []indexField) (texture.Surface, error) {
	width, size := (blocks.Width+blockEdge-1)&^(blockEdge-1), blocks.Format.Info().BlockBytes
	probe, palettes := texture.NewSurface(blocks.Format, width, blockEdge, 1), texture.NewSurface(bc.Texels(blocks.Format), width, blockEdge, 1)
	copy(probe.Pix, blocks.Pix)
	for _, f := range fields {
		var counting uint64
		for i := range uint64(1) << f.bits {
			counting |= i << (i * uint64(f.bits))
		}
		for at := 0; at < len(probe.Pix); at += size {
			f.set(probe.Pix[at:], counting)
		}
	}
	return palettes, bc.Decode(palettes, probe)
}

// ditherBlocks chooses anew the indices of a row of blocks that were made from some texels.
func ditherBlocks(blocks, texels texture.Surface, weights recipe.Weights) error {
	fields, size := indexFields(blocks.Format), blocks.Format.Info().BlockBytes
	palettes, err := palettesOf(blocks, fields)
	if err != nil {
		return err
	}
	for left := 0; left < blocks.Width; left += blockEdge {
		block := blocks.Pix[left/blockEdge*size:]
		for _, f := range fields {
			p, shown := patchAt(texels, left, f.alpha), patchAt(palettes, left, f.alpha)
			palette, by := shown.texels[:1<<f.bits], weights
			if f.alpha {
				by = alphaOnly
			} else if lastIsHole := len(fields) == 1 && palettes.Pix[4*(left+3)+3] == 0; lastIsHole {
				palette = palette[:3]
			}
			f.set(block, p.diffuse(f.get(block), f.bits, palette, by))
		}
	}
	return nil
}
