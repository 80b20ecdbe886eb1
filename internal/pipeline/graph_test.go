package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A stream gives a texture's rows, and holds the pipeline to the order that a source may count on.
type stream struct {
	texture.Source
	at     [3]int // the item, level and row that come next
	onRead func() error
}

func (s *stream) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if later := item > s.at[0] || item == s.at[0] && level > s.at[1]; s.at != [3]int{item, level, row} && (!later || row != 0) {
		return fmt.Errorf("asked for item %d, level %d, row %d after %v", item, level, row, s.at)
	}
	s.at = [3]int{item, level, row + len(dst)/s.Describe().Layout(level).Pitch}
	if s.onRead != nil {
		if err := s.onRead(); err != nil {
			return err
		}
	}
	return s.Source.ReadRows(ctx, item, level, row, dst)
}

func noisyTexture(t *testing.T, desc texture.Desc) *texture.Texture {
	t.Helper()
	tex, err := texture.New(desc)
	if err != nil {
		t.Fatal(err)
	}
	noisy(texture.Surface{Pix: tex.Data}, 1)
	return tex
}

func chainOf(desc texture.Desc, format pixel.Format, width, height int) texture.Desc {
	desc.Format, desc.Width, desc.Height = format, width, height
	desc.Levels = texture.FullChain(width, height, desc.Depth)
	return desc
}

func TestThreadsAndStreamingChangeNoByte(t *testing.T) {
	color := Pass{In: SRGB, Out: SRGB, WeighAlpha: true, Filter: resample.Triangle, Quality: bc.Fast}
	wrapped := Pass{Habits: AllHabits, Filter: resample.Lanczos, Edges: [3]recipe.Edge{recipe.Wrap, recipe.Wrap, recipe.Wrap}, Dither: recipe.Diffusion}
	for name, c := range map[string]struct {
		in            texture.Desc
		format        pixel.Format
		width, height int
		pass          Pass
		stored        bool
	}{
		"compress":   {texture.Desc{Format: pixel.BGR8, Width: 701, Height: 403}, pixel.BC1, 701, 403, color, false},
		"resize":     {texture.Desc{Format: pixel.P8, Width: 900, Height: 500, Palette: &pixel.Palette{1: {1, 2, 3, 4}}}, pixel.BC3, 600, 700, color, false},
		"wrap":       {texture.Desc{Format: pixel.BC1, Width: 1030, Height: 522}, pixel.B5G6R5, 700, 400, wrapped, true},
		"copy":       {texture.Desc{Format: pixel.BC3, Shape: texture.Cube, Width: 300, Height: 300, Levels: 2}, pixel.BC3, 300, 300, color, false},
		"volume":     {texture.Desc{Format: pixel.RG16, Shape: texture.Volume, Width: 600, Height: 130, Depth: 5}, pixel.RGBA8, 500, 140, wrapped, false},
		"thin":       {texture.Desc{Format: pixel.RGBA8, Width: 9000, Height: 3}, pixel.YUY2, 3, 9000, color, false},
		"bytes only": {texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 520}, pixel.RGBA8, 1024, 520, Pass{Filter: resample.Area}, true},
	} {
		t.Run(name, func(t *testing.T) {
			src := noisyTexture(t, c.in)
			plan := Plan{Out: chainOf(src.Desc, c.format, c.width, c.height), Kept: src.Levels, Load: c.pass, Mip: c.pass, MipsFromStored: c.stored, Threads: 1}
			want, err := Run(t.Context(), src, plan)
			if err != nil {
				t.Fatal(err)
			}
			for plan.Threads = 1; plan.Threads < 9; plan.Threads *= 3 {
				var last [2]int
				plan.Progress = func(done, total int) { last = [2]int{done, total} }
				got, err := Run(t.Context(), &stream{Source: src}, plan)
				if err != nil || !bytes.Equal(got.Data, want.Data) || last[0] == 0 || last[0] != last[1] {
					t.Errorf("%d threads: other bytes, or progress %v, or error %v", plan.Threads, last, err)
				}
			}
		})
	}
}

// A picture that is cut into strips must come out as each of its parts does alone.
func TestStripsLeaveNoSeams(t *testing.T) {
	src := noisy(texture.NewSurface(pixel.RGBA16, 4096, 96, 1), 2)
	whole, part := texture.NewSurface(pixel.RGBA16, 4096, 70, 1), texture.NewSurface(pixel.RGBA16, 8, 70, 1)
	pass := Pass{Filter: resample.Lanczos, Edges: [3]recipe.Edge{1: recipe.Wrap}}
	if err := errors.Join(Blit(t.Context(), whole, src, pass, 2), Blit(t.Context(), part, src.Box(600, 0, 0, 8, 96, 1), pass, 1)); err != nil {
		t.Fatal(err)
	}
	for y := range 70 {
		if !bytes.Equal(part.Row(y, 0), whole.Box(600, 0, 0, 8, 70, 1).Row(y, 0)) {
			t.Fatalf("row %d differs", y)
		}
	}
}

func TestEveryPairOfFormatsCarriesWhite(t *testing.T) {
	white := texture.NewSurface(pixel.RGBA8, 5, 3, 1)
	copy(white.Pix, bytes.Repeat([]byte{255}, len(white.Pix)))
	formats := slices.DeleteFunc(pixel.Formats(), func(f pixel.Format) bool {
		return f.IsASTC() && f != pixel.ASTC4x4 && f != pixel.ASTC12x10SRGB
	})
	for _, first := range formats {
		for _, second := range formats {
			a, b := first.Info().Channels[0], second.Info().Channels[0]
			// Integers keep their values on the way to other integers and to floats.
			if number := func(c pixel.Channel) bool { return c.Kind.IsInteger() || c.Kind.IsFloat() }; a.Kind == pixel.Absent || b.Kind == pixel.Absent ||
				number(a) && number(b) && (a.Kind.IsInteger() || b.Kind.IsInteger()) {
				continue
			}
			at := white
			for _, format := range []pixel.Format{first, second, pixel.R8} {
				next := texture.NewSurface(format, 5, 3, 1)
				if err := Blit(t.Context(), next, at, Pass{Quality: bc.Fast}, 1); err != nil {
					t.Fatalf("%v to %v: %v", at.Format, format, err)
				}
				at = next
			}
			// Luminance mixes in the blue that a format of two channels lacks.
			if mixes := second.Class() == pixel.Luminance && colorless(first); !mixes && at.Pix[14] < 254 {
				t.Errorf("through %v and %v, a red of 255 became %d", first, second, at.Pix[14])
			}
		}
	}
}

func colorless(f pixel.Format) bool { return f.Info().Channels[2].Kind == pixel.Absent }

func TestFailuresEndTheRunAndItsGoroutines(t *testing.T) {
	src, broken := noisyTexture(t, texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 1024}), errors.New("broken")
	plan := Plan{Out: chainOf(src.Desc, pixel.BC1, 1024, 1024), Kept: 1, Mip: Pass{Filter: resample.Area}, Threads: 4}
	for name, fault := range map[string]func(cancel func()) error{
		"broken":           func(func()) error { return broken },
		"context canceled": func(cancel func()) error { cancel(); return t.Context().Err() }, // the read itself succeeds
		"panic":            func(func()) error { panic("panic") },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		reads, outcome := 0, ""
		func() {
			defer func() { outcome += fmt.Sprint(recover()) }()
			out, err := Run(ctx, &stream{Source: src, onRead: func() error {
				if reads++; reads == 3 {
					return fault(cancel)
				}
				return nil
			}}, plan)
			outcome = fmt.Sprint(out, err)
		}()
		cancel()
		if reads != 3 || outcome != name && outcome != "<nil> "+name+"<nil>" {
			t.Errorf("%s: %d reads, then %q", name, reads, outcome)
		}
	}
}

// blank is a source that costs no memory.
type blank struct{ texture.Desc }

func (b blank) Describe() texture.Desc { return b.Desc }
func (blank) ReadRows(_ context.Context, _, _, _ int, dst []byte) error {
	clear(dst)
	return nil
}

func TestAStreamedPictureIsNeverHeldWhole(t *testing.T) {
	src := blank{texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 16384, Depth: 1, Items: 1, Levels: 1}}
	pass := Pass{Filter: resample.Triangle, Edges: [3]recipe.Edge{1: recipe.Wrap}}
	plan := Plan{Out: chainOf(src.Desc, pixel.R8, 512, 8192), Kept: 1, Load: pass, Mip: pass, Threads: 2}
	var peak uint64
	plan.Progress = func(done, _ int) {
		if done%128 == 0 {
			runtime.GC() // the first only ages the pools
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			peak = max(peak, stats.HeapAlloc)
		}
	}
	if _, err := Run(t.Context(), src, plan); err != nil {
		t.Fatal(err)
	}
	if peak == 0 || peak > uint64(src.Bytes())/2 {
		t.Errorf("the heap reached %d bytes for a source of %d", peak, src.Bytes())
	}
}

// Each task that reads a strip filters all of its width, so their number is the cost.
func TestAShrinkingAxisIsFilteredOnce(t *testing.T) {
	for _, grown := range []texture.Surface{texture.NewSurface(pixel.RGBA8, 1, 32768, 1), texture.NewSurface(pixel.RGBA8, 1, 1, 2048)} {
		for _, filter := range []resample.Filter{resample.Triangle, resample.Point} {
			g, src := NewGraph(), blank{texture.Desc{Format: pixel.RGBA8, Width: 32768, Height: 1, Depth: 1, Items: 1, Levels: 1}}
			row := g.Read(src, 0, stripTexels)
			g.Store(Target{Surface: grown}, row, Pass{Filter: filter})
			if readers := row.strips[0].readers.Load(); readers != 1 {
				t.Errorf("to %dx%dx%d, the one source row is filtered %d times", grown.Width, grown.Height, grown.Depth, readers)
			}
		}
	}
}
