package d3dx_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func rect(left, top, right, bottom int32) *d3dx.Rect {
	return &d3dx.Rect{Left: left, Top: top, Right: right, Bottom: bottom}
}

func box(left, top, front, right, bottom, back uint32) *d3dx.Box {
	return &d3dx.Box{Left: left, Top: top, Right: right, Bottom: bottom, Front: front, Back: back}
}

func numbered(width, height int) texture.Surface {
	return greys(width, height, 1, func(x, y int) int { return 10*y + x + 1 })
}

func TestRectangles(t *testing.T) {
	src := numbered(4, 4)
	file := ddsHeader{format: d3dx.FormatA8R8G8B8, width: 4, height: 4}.file(src.Pix)
	onDevice := managed(texture.Flat, d3dx.FormatA8R8G8B8, 4, 4, 1, 1)
	check(t, onDevice.Write(0, 0, src))
	dropInfo := func(_ d3dx.ImageInfo, err error) error { return err }
	p := d3dx.SurfaceParams{DestRect: rect(1, 0, 4, 2), SrcRect: rect(2, 1, 4, 3), Filter: d3dx.FilterNone, ColorKey: 0x18181818}
	for name, from := range map[string]func(d3dx.Surface) error{
		"memory": func(dst d3dx.Surface) error { return d3dx.LoadSurfaceFromMemory(dst, src, p) },
		"surface": func(dst d3dx.Surface) error {
			return d3dx.LoadSurfaceFromSurface(dst, d3dx.Level(distant{onDevice}, 0, 0), p)
		},
		"file":           func(dst d3dx.Surface) error { return dropInfo(d3dx.LoadSurfaceFromFile(dst, onDisk(t, "a", file), p)) },
		"file in memory": func(dst d3dx.Surface) error { return dropInfo(d3dx.LoadSurfaceFromFileInMemory(dst, file, p)) },
		"FS": func(dst d3dx.Surface) error {
			return dropInfo(d3dx.LoadSurfaceFromFS(dst, fstest.MapFS{"a": {Data: file}}, "a", p))
		},
	} {
		t.Run(name, func(t *testing.T) {
			const want = "9 13 14 0 9 / 9 23 0 0 9 / 9 9 9 9 9"
			inMemory := greys(5, 3, 1, func(int, int) int { return 9 })
			tex := managed(texture.Flat, d3dx.FormatA8R8G8B8, 10, 6, 1, 2)
			check(t, tex.Write(0, 1, inMemory))
			check(t, from(d3dx.Memory(inMemory)))
			check(t, from(d3dx.Level(distant{tex}, 0, 1)))
			wantGreys(t, inMemory, 0, want)
			wantGreys(t, must(gpu.ReadBack(tex)).Surface(0, 1), 0, want)
		})
	}
}

func TestASurfaceLoadsFromItself(t *testing.T) {
	s := numbered(2, 4)
	p := d3dx.SurfaceParams{DestRect: rect(0, 1, 1, 4), SrcRect: rect(0, 0, 1, 3)}
	check(t, d3dx.LoadSurfaceFromSurface(d3dx.Memory(s), d3dx.Memory(s), p))
	wantGreys(t, s, 0, "1 2 / 1 12 / 11 22 / 21 32")
}

func TestPitchZeroRepeatsARow(t *testing.T) {
	src := texture.Surface{Format: pixel.BGRA8, Width: 2, Height: 3, Pix: numbered(2, 1).Pix}
	wantGreys(t, converted(t, src, d3dx.FormatA8B8G8R8, unscaled), 0, "1 2 / 1 2 / 1 2")
}

func TestRectanglesThatCutBlocks(t *testing.T) {
	for _, format := range []d3dx.Format{d3dx.FormatDXT1, d3dx.FormatDXT2, d3dx.FormatDXT5, d3dx.FormatR8G8B8G8} {
		// Black and green survive each of these exactly.
		const black, green = 0xFF000000, 0xFF00FF00
		flat := func(colour uint64, size int) texture.Surface {
			s := row(d3dx.FormatA8R8G8B8, colour)
			return texture.Surface{Format: s.Format, Width: size, Height: size, Pix: bytes.Repeat(s.Pix, size)}
		}
		blocks := converted(t, flat(black, 12), format, unscaled)
		check(t, d3dx.LoadSurfaceFromMemory(d3dx.Memory(blocks), flat(green, 1), d3dx.SurfaceParams{DestRect: rect(3, 2, 9, 7), Filter: d3dx.FilterPoint}))
		whole := converted(t, blocks, d3dx.FormatA8R8G8B8, unscaled)
		cut := texture.NewSurface(pixel.BGRA8, 9, 9, 1)
		check(t, d3dx.LoadSurfaceFromMemory(d3dx.Memory(cut), blocks, d3dx.SurfaceParams{SrcRect: rect(1, 1, 10, 10), ColorKey: black}))
		for i := range 144 {
			x, y, want, wantCut := i%12, i/12, uint64(black), uint64(0)
			if x >= 3 && x < 9 && y >= 2 && y < 7 {
				want, wantCut = green, green
			}
			if got := texel(whole, x, y, 0); got != want {
				t.Fatalf("%v: texel (%d,%d) is %08X, want %08X", format, x, y, got, want)
			}
			if min(x, y) >= 1 && max(x, y) < 10 && texel(cut, x-1, y-1, 0) != wantCut {
				t.Fatalf("%v: texel (%d,%d) is cut out as %08X, want %08X", format, x, y, texel(cut, x-1, y-1, 0), wantCut)
			}
		}
	}
}

type writeOnly struct{ d3dx.Surface }

func (writeOnly) Read(int, int, int, texture.Surface) error { return d3dx.ErrNotAvailable }

func TestWholeBlocksAreCopiedWithoutReadingTheDestination(t *testing.T) {
	src, dst := texture.NewSurface(pixel.BC1, 8, 4, 1), texture.NewSurface(pixel.BC1, 8, 4, 1)
	copy(src.Pix, noise(16))
	p := d3dx.SurfaceParams{DestRect: rect(0, 0, 4, 4), SrcRect: rect(4, 0, 8, 4)}
	check(t, d3dx.LoadSurfaceFromMemory(writeOnly{d3dx.Memory(dst)}, src, p))
	if !bytes.Equal(dst.Pix, append(src.Pix[8:], make([]byte, 8)...)) {
		t.Errorf("got % X from % X", dst.Pix, src.Pix)
	}
	p.DestRect.Left = 1
	wantResult(t, d3dx.LoadSurfaceFromMemory(writeOnly{d3dx.Memory(dst)}, src, p), d3dx.ErrNotAvailable)
}

func TestLoadWithPalettes(t *testing.T) {
	from, to := pixel.NewPalette(), pixel.NewPalette()
	from[1], from[2] = [4]uint8{250, 0, 0, 255}, [4]uint8{0, 0, 90, 40}
	to[7], to[8], to[9] = [4]uint8{255, 0, 0, 255}, [4]uint8{255, 0, 0, 255}, [4]uint8{0, 0, 100, 50}
	p := d3dx.SurfaceParams{SrcPalette: from, DestPalette: to, Filter: d3dx.FilterNone}
	for _, c := range []struct{ src, want texture.Surface }{
		{row(d3dx.FormatP8, 1, 2), row(d3dx.FormatA8R8G8B8, 0xFFFA0000, 0x2800005A)},
		{row(d3dx.FormatA8P8, 0x1101), row(d3dx.FormatA8R8G8B8, 0x11FA0000)},
		{row(d3dx.FormatP8, 1, 2, 3), row(d3dx.FormatP8, 7, 9, 0)},
	} {
		if got := converted(t, c.src, d3dx.FormatOf(c.want.Format), p); !bytes.Equal(got.Pix, c.want.Pix) {
			t.Errorf("%v % X gave % X, want % X", c.src.Format, c.src.Pix, got.Pix, c.want.Pix)
		}
	}
}

func TestBoxes(t *testing.T) {
	src := texture.NewSurface(pixel.L8, 2, 2, 3)
	copy(src.Pix, []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
	file := ddsHeader{format: d3dx.FormatL8, width: 2, height: 2, depth: 3}.file(src.Pix)
	p := d3dx.VolumeParams{DestBox: box(0, 1, 1, 1, 2, 3), SrcBox: box(1, 0, 1, 2, 1, 3)}
	for i, from := range []func(d3dx.Surface){
		func(dst d3dx.Surface) { check(t, d3dx.LoadVolumeFromMemory(dst, src, p)) },
		func(dst d3dx.Surface) { check(t, d3dx.LoadVolumeFromVolume(dst, d3dx.Memory(src), p)) },
		func(dst d3dx.Surface) { must(d3dx.LoadVolumeFromFile(dst, onDisk(t, "a", file), p)) },
		func(dst d3dx.Surface) { must(d3dx.LoadVolumeFromFileInMemory(dst, file, p)) },
		func(dst d3dx.Surface) { must(d3dx.LoadVolumeFromFS(dst, fstest.MapFS{"a": {Data: file}}, "a", p)) },
	} {
		tex := managed(texture.Volume, d3dx.FormatL8, 1, 2, 3, 1)
		from(d3dx.Level(tex, 0, 0))
		if got := must(gpu.ReadBack(tex)).Data; !bytes.Equal(got, []byte{0, 0, 0, 6, 0, 10}) {
			t.Errorf("form %d gave %v", i, got)
		}
	}

	check(t, d3dx.LoadVolumeFromMemory(d3dx.Memory(src), src.Slice(1), d3dx.VolumeParams{Filter: d3dx.FilterPoint}))
	if !bytes.Equal(src.Pix, bytes.Repeat([]byte{5, 6, 7, 8}, 3)) {
		t.Errorf("POINT gave %v, not one picture in every slice", src.Pix)
	}
}

func TestLoadResults(t *testing.T) {
	type sp = d3dx.SurfaceParams
	type vp = d3dx.VolumeParams
	src, dst := numbered(2, 2), d3dx.Memory(numbered(4, 4))
	short, unknown := src, src
	short.Pix, unknown.Format = src.Pix[:15], pixel.Unknown
	unlockable := must(d3dx.CreateVolumeTexture(anyDevice(), req{}, noOptions))
	dynamic := must(d3dx.CreateVolumeTexture(anyDevice(), req{Usage: d3dx.UsageDynamic}, noOptions))
	_, beyondFile := d3dx.LoadVolumeFromFileInMemory(dst, picture(2, 2), vp{SrcBox: box(0, 0, 0, 2, 2, 2)})
	_, cutFile := d3dx.LoadSurfaceFromFileInMemory(dst, picture(40, 40)[:3000], sp{})
	for name, c := range map[string]struct {
		err  error
		want gpu.Result
	}{
		"nil destination":     {d3dx.LoadSurfaceFromMemory(nil, src, sp{}), d3dx.ErrInvalidCall},
		"nil source":          {d3dx.LoadSurfaceFromSurface(dst, nil, sp{}), d3dx.ErrInvalidCall},
		"nil memory":          {d3dx.LoadSurfaceFromMemory(dst, texture.Surface{}, sp{}), d3dx.ErrInvalidCall},
		"short memory":        {d3dx.LoadSurfaceFromMemory(dst, short, sp{}), d3dx.ErrInvalidCall},
		"unknown format":      {d3dx.LoadSurfaceFromMemory(dst, unknown, sp{}), d3dx.ErrFail},
		"bad filter":          {d3dx.LoadSurfaceFromMemory(dst, src, sp{Filter: 7}), d3dx.ErrInvalidCall},
		"every flag":          {d3dx.LoadSurfaceFromMemory(dst, src, sp{Filter: 0x007F0001}), gpu.OK},
		"inverted":            {d3dx.LoadSurfaceFromMemory(dst, src, sp{DestRect: rect(2, 0, 1, 1)}), d3dx.ErrInvalidCall},
		"outside":             {d3dx.LoadSurfaceFromMemory(dst, src, sp{DestRect: rect(0, 0, 5, 1)}), d3dx.ErrInvalidCall},
		"negative source":     {d3dx.LoadSurfaceFromMemory(dst, src, sp{SrcRect: rect(-1, 0, 1, 1)}), d3dx.ErrInvalidCall},
		"empty, NONE":         {d3dx.LoadSurfaceFromMemory(dst, src, sp{DestRect: rect(1, 1, 1, 1), Filter: d3dx.FilterNone}), gpu.OK},
		"empty source, NONE":  {d3dx.LoadSurfaceFromSurface(dst, dst, sp{SrcRect: rect(0, 0, 0, 0), Filter: d3dx.FilterNone}), gpu.OK},
		"empty, POINT":        {d3dx.LoadSurfaceFromMemory(dst, src, sp{DestRect: rect(1, 1, 1, 1), Filter: d3dx.FilterPoint}), d3dx.ErrFail},
		"empty source":        {d3dx.LoadSurfaceFromSurface(dst, dst, sp{SrcRect: rect(0, 0, 0, 0)}), d3dx.ErrFail},
		"key with SRGB_IN":    {d3dx.LoadSurfaceFromMemory(dst, src, sp{Filter: d3dx.FilterBox | d3dx.FilterSRGBIn, ColorKey: 1}), gpu.OK},
		"no such level":       {d3dx.LoadSurfaceFromMemory(d3dx.Level(dynamic, 0, 1), src, sp{}), d3dx.ErrInvalidCall},
		"empty box":           {d3dx.LoadVolumeFromMemory(dst, src, vp{DestBox: box(0, 0, 0, 1, 1, 0), Filter: d3dx.FilterNone}), d3dx.ErrInvalidCall},
		"box outside":         {d3dx.LoadVolumeFromMemory(dst, src, vp{DestBox: box(0, 0, 0, 1, 1, d3dx.Default)}), d3dx.ErrInvalidCall},
		"empty source box":    {d3dx.LoadVolumeFromMemory(dst, src, vp{SrcBox: box(0, 0, 0, 0, 1, 1)}), d3dx.ErrFail},
		"box beyond the file": {beyondFile, d3dx.ErrInvalidCall},
		"file cut short":      {cutFile, d3dx.ErrInvalidData},
		"unlockable volume":   {d3dx.LoadVolumeFromMemory(d3dx.Level(unlockable, 0, 0), src, vp{}), d3dx.ErrInvalidCall},
		"dynamic volume":      {d3dx.LoadVolumeFromMemory(d3dx.Level(dynamic, 0, 0), src, vp{}), gpu.OK},
	} {
		t.Run(name, func(t *testing.T) { wantResult(t, c.err, c.want) })
	}
}
