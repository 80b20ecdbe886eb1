package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// eachKind runs a test on textures of every shape, and of each usage and pool that has a way of its own.
func (s suite) eachKind(t *testing.T, test func(*testing.T, gpu.TextureDesc)) {
	var descs []gpu.TextureDesc
	for _, format := range []pixel.Format{s.colour(), pixel.L8, pixel.BC1} {
		for _, shape := range shapes(format) {
			descs = append(descs, gpu.TextureDesc{Desc: shape}, gpu.TextureDesc{Desc: shape, Pool: gpu.PoolManaged})
		}
	}
	for _, usage := range []gpu.Usage{gpu.UsageRenderTarget, gpu.UsageDynamic, gpu.UsageAutoGenMipmap} {
		descs = append(descs, gpu.TextureDesc{Desc: flat(s.colour(), 16, 16, 1), Usage: usage})
	}
	descs = append(descs, gpu.TextureDesc{Desc: flat(s.colour(), 16, 16, 2), AnyPool: true, Staging: true, Shaders: gpu.NotSampled, CPU: gpu.CPUAccessRead | gpu.CPUAccessWrite})
	for _, desc := range descs {
		if s.allows(desc) {
			t.Run(fmt.Sprintf("%v usage %#x pool %d", desc.Desc, uint32(desc.Usage), desc.Pool), func(t *testing.T) { test(t, desc) })
		}
	}
}

// testBoxes writes and reads a random box of each level, and one that reaches its far corner.
func (s suite) testBoxes(t *testing.T) {
	s.eachKind(t, func(t *testing.T, desc gpu.TextureDesc) {
		want, random := &texture.Texture{Desc: desc.Desc, Data: noise(1, int(desc.Bytes()))}, rand.New(rand.NewPCG(1, 2))
		tex, info := s.newTexture(t, desc, want.Data), desc.Format.Info()
		boxes, ok := tex.(gpu.BoxTexture)
		if !ok {
			t.Fatal("the texture has no boxes")
		}
		for i := range 2 * desc.Levels {
			item, level := random.IntN(desc.Items), i/2
			pick := func(edge, block int) (from, size int) {
				blocks := (edge + block - 1) / block
				first := random.IntN(blocks)
				if from = first * block; i%2 == 0 {
					return from, edge - from
				}
				return from, min((1+random.IntN(blocks-first))*block, edge-from)
			}
			all := want.Surface(item, level)
			x, width := pick(all.Width, info.BlockWidth)
			y, height := pick(all.Height, info.BlockHeight)
			z, depth := pick(all.Depth, 1)
			box, got := texture.NewSurface(desc.Format, width, height, depth), texture.NewSurface(desc.Format, width, height, depth)
			box.Pix = noise(2+i, len(box.Pix))
			all.Box(x, y, z, width, height, depth).CopyFrom(box)
			must(t, boxes.WriteBox(item, level, x, y, z, all.Box(x, y, z, width, height, depth)))
			must(t, boxes.ReadBox(item, level, x, y, z, got))
			wantBytes(t, "a box", meaningful(desc.Format, got.Pix), meaningful(desc.Format, box.Pix))
		}
		wantTexels(t, "after WriteBox", tex, want.Data)

		one := texture.NewSurface(desc.Format, info.BlockWidth, 1, 1)
		for _, at := range [][3]int{{-info.BlockWidth, 0, 0}, {desc.Width, 0, 0}, {0, desc.Height, 0}, {0, 0, desc.Depth}} {
			wantResult(t, fmt.Sprint("WriteBox at ", at), boxes.WriteBox(0, 0, at[0], at[1], at[2], one), gpu.ErrInvalidCall)
			wantResult(t, fmt.Sprint("ReadBox at ", at), boxes.ReadBox(0, 0, at[0], at[1], at[2], one), gpu.ErrInvalidCall)
		}
	})
}

// begin returns an upload, or nil if the device takes the texture only whole.
func (s suite) begin(t *testing.T, desc gpu.TextureDesc) gpu.Upload {
	t.Helper()
	uploader, ok := s.device.(gpu.Uploader)
	if !ok {
		return nil
	}
	up, err := uploader.BeginTexture(desc)
	if errors.Is(err, gpu.ErrNeedsWhole) {
		return nil
	}
	must(t, err)
	t.Cleanup(up.Cancel)
	return up
}

// testUploads fills random runs of rows, out of order and from several goroutines.
func (s suite) testUploads(t *testing.T) {
	s.eachKind(t, func(t *testing.T, desc gpu.TextureDesc) {
		up := s.begin(t, desc)
		if up == nil {
			return
		}
		want, random := noise(5, int(desc.Bytes())), rand.New(rand.NewPCG(3, 4))
		cuts := []int64{0}
		for row := range desc.Bands(0, desc.Bytes(), 1) {
			if row.Offset > 0 && random.IntN(6) == 0 {
				cuts = append(cuts, row.Offset)
			}
		}
		cuts = append(cuts, desc.Bytes())
		var group errgroup.Group
		for _, i := range random.Perm(len(cuts) - 1) {
			group.Go(func() error { return up.Fill(cuts[i], cuts[i+1]-cuts[i], bytes.NewReader(want)) })
		}
		if must(t, group.Wait()); desc.Pool == gpu.PoolManaged {
			must(t, up.Wait())
		}
		tex, err := up.Finish()
		must(t, err)
		defer tex.Release()
		up.Cancel() // which now does nothing
		wantTexels(t, "an upload", tex, want)
	})
}

func (s suite) testUploadMisuse(t *testing.T) {
	desc := gpu.TextureDesc{Desc: flat(s.colour(), 8, 8, 1)}
	up, row := s.begin(t, desc), int64(desc.Format.Pitch(8))
	if up == nil {
		return
	}
	for bad := range slices.Chunk([]int64{1, row, 0, row + 1, -row, row, row, 8 * row, row, -row}, 2) {
		wantResult(t, fmt.Sprint("Fill of ", bad), up.Fill(bad[0], bad[1], gpu.Zeros{}), gpu.ErrInvalidCall)
	}
	if err := up.Fill(row, 7*row, bytes.NewReader(make([]byte, 2*row))); !errors.Is(err, io.EOF) {
		t.Errorf("Fill from too few bytes: %v", err)
	}
	must(t, up.Fill(0, row, gpu.Zeros{}))
	wantResult(t, "Wait with rows missing", up.Wait(), gpu.ErrInvalidCall)
	_, err := up.Finish()
	wantResult(t, "Finish with rows missing", err, gpu.ErrInvalidCall)
	wantResult(t, "Fill after the end", up.Fill(row, row, gpu.Zeros{}), gpu.ErrInvalidCall)
}
