package pipeline

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// mapped is all that a device's memory needs to be a sink. Its rows are padded, and it counts the bytes that it is given.
type mapped struct {
	levels  map[[2]int]texture.Surface
	mu      sync.Mutex
	written int64
}

func newMapped(desc texture.Desc) *mapped {
	m := &mapped{levels: map[[2]int]texture.Surface{}}
	for i := range desc.Items * desc.Levels {
		s := desc.Layout(i % desc.Levels)
		s.Pitch += 256
		s.SlicePitch = s.Pitch * s.Format.Rows(s.Height)
		s.Pix = make([]byte, s.SlicePitch*s.Depth)
		m.levels[[2]int{i / desc.Levels, i % desc.Levels}] = s
	}
	return m
}

func (m *mapped) Put(_ context.Context, s Strip) error {
	m.levels[[2]int{s.Item, s.Level}].Box(0, s.Y, s.Z, s.Width, s.Height, 1).CopyFrom(s.Surface)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.written += int64(s.SlicePitch)
	return nil
}

// eachPlan runs a test on plans that take every way to a sink, with what they make in memory.
func eachPlan(t *testing.T, test func(t *testing.T, src *texture.Texture, plan Plan, want *texture.Texture)) {
	color := Pass{In: SRGB, Out: SRGB, WeighAlpha: true, Filter: resample.Triangle, Quality: recipe.Fast}
	wrapped := Pass{Habits: AllHabits, Filter: resample.Lanczos, Edges: [3]recipe.Edge{1: recipe.Wrap}, Dither: recipe.Diffusion, Quality: recipe.Fast}
	for name, c := range map[string]struct {
		in            texture.Desc
		format        pixel.Format
		width, height int
		pass          Pass
		stored        bool
	}{
		"compress":    {texture.Desc{Format: pixel.BGR8, Width: 701, Height: 403}, pixel.BC1, 701, 403, color, false},
		"from blocks": {texture.Desc{Format: pixel.BC1, Width: 1030, Height: 522}, pixel.BC3, 700, 400, wrapped, true},
		"diffuse":     {texture.Desc{Format: pixel.RGBA8, Width: 900, Height: 300}, pixel.B5G6R5, 900, 300, wrapped, true},
		"copy":        {texture.Desc{Format: pixel.BC3, Shape: texture.Cube, Width: 600, Height: 600, Levels: 2}, pixel.BC3, 600, 600, color, false},
		"volume":      {texture.Desc{Format: pixel.RG16, Shape: texture.Volume, Width: 600, Height: 130, Depth: 3}, pixel.RGBA8, 500, 140, color, false},
		"halve":       {texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 520}, pixel.RGBA8, 1024, 520, Pass{Filter: resample.Area}, true},
	} {
		t.Run(name, func(t *testing.T) {
			src := noisyTexture(t, c.in)
			plan := Plan{In: src.Desc, Out: chainOf(src.Desc, c.format, c.width, c.height), Kept: src.Levels, Load: c.pass, Mip: c.pass, MipsFromStored: c.stored, Threads: 3}
			want, err := Run(t.Context(), src, plan)
			if err != nil {
				t.Fatal(err)
			}
			test(t, src, plan, want)
		})
	}
}

// anywhere is a source that is not a texture, but allows random access.
type anywhere struct{ *texture.Texture }

func TestEverySinkGetsTheSameBytes(t *testing.T) {
	eachPlan(t, func(t *testing.T, src *texture.Texture, plan Plan, want *texture.Texture) {
		var file bytes.Buffer
		if err := RunInto(t.Context(), anywhere{src}, plan, NewStream(&file, plan.Out)); err != nil || !bytes.Equal(file.Bytes(), want.Data) {
			t.Errorf("the stream has other bytes (error %v)", err)
		}
		device := newMapped(plan.Out)
		if err := RunInto(t.Context(), &stream{Source: src}, plan, device); err != nil || device.written != want.Bytes() {
			t.Errorf("%d bytes of %d were written (error %v)", device.written, want.Bytes(), err)
		}
		for at, padded := range device.levels {
			got := texture.NewSurface(padded.Format, padded.Width, padded.Height, padded.Depth)
			if got.CopyFrom(padded); !bytes.Equal(got.Pix, want.Surface(at[0], at[1]).Pix) {
				t.Errorf("item and level %v differ", at)
			}
		}
	})
}

type fullDisk struct{}

var errFull = errors.New("full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestASinksFailureEndsTheRun(t *testing.T) {
	src := noisyTexture(t, texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 1024})
	if err := RunInto(t.Context(), src, Plan{Out: src.Desc, Kept: 1, Threads: 3}, NewStream(fullDisk{}, src.Desc)); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}

// slowDisk takes a second for each write, and then calls a function.
type slowDisk func()

func (d slowDisk) Write(p []byte) (int, error) {
	time.Sleep(time.Second)
	d()
	return len(p), nil
}

func TestASlowWriterHoldsTheWorkBackAndCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const strips, rows = 64, 256 // of a megabyte each
		desc := texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: strips * rows, Depth: 1, Items: 1, Levels: 1}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var sink *Stream
		writes, mostKept := 0, 0
		sink = NewStream(slowDisk(func() {
			sink.mu.Lock()
			defer sink.mu.Unlock()
			if writes, mostKept = writes+1, max(mostKept, len(sink.early)); writes == 20 {
				cancel()
			}
		}), desc)
		strip, first := texture.NewSurface(desc.Format, desc.Width, rows, 1), make(chan error)
		go func() { first <- sink.Put(ctx, Strip{Surface: strip}) }()
		synctest.Wait()
		for i := 1; i < strips && ctx.Err() == nil; i++ {
			if err := sink.Put(ctx, Strip{Surface: strip, Y: i * rows}); err != nil {
				t.Error(err)
			}
		}
		if err := <-first; !errors.Is(err, context.Canceled) || writes != 20 || mostKept != mostAhead>>20 {
			t.Errorf("%d writes, with %d strips kept at once (error %v)", writes, mostKept, err)
		}
	})
}

// heights is a sink that checks that strips start on a block of some height.
type heights struct {
	Sink
	t     *testing.T
	block int
}

func (h heights) Put(ctx context.Context, s Strip) error {
	if s.Y%h.block != 0 {
		h.t.Errorf("a strip starts at row %d, inside a block %d high", s.Y, h.block)
	}
	return h.Sink.Put(ctx, s)
}

func TestStripsFitBlocksOfAnyHeight(t *testing.T) {
	eachPlan(t, func(t *testing.T, src *texture.Texture, plan Plan, want *texture.Texture) {
		for _, block := range []int{5, 6} {
			var file bytes.Buffer
			g := NewGraph()
			g.fitBlocks(block)
			sink := heights{NewStream(&file, plan.Out), t, block}
			for item := range plan.Out.Items {
				g.chain(&stream{Source: anywhere{src}, at: [3]int{item}}, g.recolorer(&plan), sink, item, &plan)
			}
			if err := g.run(t.Context(), plan.Threads); err != nil || !bytes.Equal(file.Bytes(), want.Data) {
				t.Errorf("blocks %d high: other bytes (error %v)", block, err)
			}
		}
	})
}

// meeting is a source whose first reads wait for each other.
type meeting struct {
	anywhere
	arrived chan struct{}
}

func (m meeting) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	switch row {
	case 0:
		<-m.arrived
	case len(dst) / m.Layout(0).Pitch:
		close(m.arrived)
	}
	return m.anywhere.ReadRows(ctx, item, level, row, dst)
}

// synctest fails the test if the first read waits for ever.
func TestRandomAccessIsReadSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src := noisyTexture(t, texture.Desc{Format: pixel.RGBA8, Width: 1024, Height: 1024})
		got, err := Run(t.Context(), meeting{anywhere{src}, make(chan struct{})}, Plan{Out: src.Desc, Kept: 1, Threads: 2})
		if err != nil || !bytes.Equal(got.Data, src.Data) {
			t.Errorf("other bytes (error %v)", err)
		}
	})
}
