package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
)

func defaultDesc(size uint32, bind d3d11.BindFlags) d3d11.BufferDesc {
	return d3d11.BufferDesc{ByteWidth: size, BindFlags: bind}
}

func dynamicDesc(size uint32, bind d3d11.BindFlags) d3d11.BufferDesc {
	return d3d11.BufferDesc{ByteWidth: size, Usage: d3d11.UsageDynamic, BindFlags: bind, CPUAccessFlags: d3d11.CPUAccessWrite}
}

func stagingDesc(size uint32) d3d11.BufferDesc {
	return d3d11.BufferDesc{ByteWidth: size, Usage: d3d11.UsageStaging, CPUAccessFlags: d3d11.CPUAccessRead | d3d11.CPUAccessWrite}
}

func (s suite) newBuffer(t *testing.T, desc d3d11.BufferDesc, data []byte) *d3d11.Buffer {
	t.Helper()
	b, err := s.d3d.CreateBuffer(desc, data)
	must(t, err)
	t.Cleanup(b.Release)
	return b
}

func wantContents(t *testing.T, what string, b *d3d11.Buffer, want []byte) {
	t.Helper()
	got, err := b.ReadBack()
	must(t, err)
	wantBytes(t, what, got, want)
}

// testBufferKinds makes every kind of buffer that the rules allow at the device's level.
func (s suite) testBufferKinds(t *testing.T) {
	const views = d3d11.BindShaderResource | d3d11.BindUnorderedAccess
	kinds := []d3d11.BufferDesc{
		{ByteWidth: 1, BindFlags: d3d11.BindVertexBuffer},
		{ByteWidth: 1001, BindFlags: d3d11.BindVertexBuffer},
		{ByteWidth: 6, BindFlags: d3d11.BindIndexBuffer},
		{ByteWidth: 12, BindFlags: d3d11.BindIndexBuffer, StructureByteStride: 4},
		{ByteWidth: 96, BindFlags: d3d11.BindVertexBuffer | d3d11.BindIndexBuffer},
		{ByteWidth: 16, BindFlags: d3d11.BindConstantBuffer},
		{ByteWidth: 65536, BindFlags: d3d11.BindConstantBuffer},
		{ByteWidth: 64, BindFlags: d3d11.BindShaderResource},
		{ByteWidth: 64, BindFlags: d3d11.BindStreamOutput | d3d11.BindVertexBuffer},
		{ByteWidth: 64, BindFlags: views, MiscFlags: d3d11.MiscBufferAllowRawViews},
		{ByteWidth: 60, BindFlags: views, MiscFlags: d3d11.MiscBufferStructured, StructureByteStride: 12},
		{ByteWidth: 60, BindFlags: d3d11.BindShaderResource, MiscFlags: d3d11.MiscBufferStructured, StructureByteStride: 20},
		{ByteWidth: 20, MiscFlags: d3d11.MiscDrawIndirectArgs},
		{ByteWidth: 77},
	}
	made := 0
	for _, desc := range kinds {
		data := noise(int(desc.ByteWidth), int(desc.ByteWidth))
		for desc.Usage = range d3d11.UsageStaging + 1 {
			for cpu := range d3d11.CPUAccessFlags(4) {
				desc.CPUAccessFlags = cpu * d3d11.CPUAccessWrite
				if _, err := s.d3d.ValidateBuffer(desc, data); err != nil {
					continue
				}
				made++
				t.Run(fmt.Sprint(desc), func(t *testing.T) {
					given := bytes.Clone(data)
					b := s.newBuffer(t, desc, given)
					clear(given) // The call has taken its copy.
					wantContents(t, "initial data", b, data)
					b.Release()
					_, err := b.ReadBack()
					wantResult(t, "ReadBack after Release", err, gpu.ErrInvalidArg)
				})
			}
		}
	}
	// Even feature level 9_1 has six of the kinds in three usages, and three staging buffers.
	if made < 6*3+3 {
		t.Errorf("only %d kinds of buffer are valid", made)
	}
}

func (s suite) testFreshBuffers(t *testing.T) {
	for _, size := range []uint32{16, 4000, 300000} {
		for _, desc := range []d3d11.BufferDesc{
			defaultDesc(size, d3d11.BindVertexBuffer), defaultDesc(size, d3d11.BindConstantBuffer),
			dynamicDesc(size, d3d11.BindIndexBuffer), stagingDesc(size),
		} {
			if _, err := s.d3d.ValidateBuffer(desc, nil); err != nil {
				continue
			}
			// Several rounds, so that a back end that frees late reuses memory too.
			for range 3 {
				s.newBuffer(t, desc, bytes.Repeat([]byte{0xAB}, int(size))).Release()
				must(t, s.device.Flush())
				fresh := s.newBuffer(t, desc, nil)
				wantContents(t, fmt.Sprint(desc), fresh, make([]byte, size))
				fresh.Release()
			}
		}
	}
}

func mapped(t *testing.T, b *d3d11.Buffer, kind d3d11.MapType, use func([]byte)) {
	t.Helper()
	data, err := b.Map(kind, 0)
	must(t, err)
	if address := reflect.ValueOf(data).Pointer(); len(data) != int(b.GetDesc().ByteWidth) || address%16 != 0 {
		t.Errorf("%v maps %d bytes at %#x, want %d at a multiple of 16", kind, len(data), address, b.GetDesc().ByteWidth)
	}
	use(data)
	must(t, b.Unmap())
}

func (s suite) testMap(t *testing.T) {
	const size = 1008
	t.Run("staging", func(t *testing.T) {
		want := noise(1, size)
		b := s.newBuffer(t, stagingDesc(size), want)
		mapped(t, b, d3d11.MapRead, func(data []byte) { wantBytes(t, "READ", data, want) })
		mapped(t, b, d3d11.MapWrite, func(data []byte) { data[7], want[7] = 1, 1 })
		mapped(t, b, d3d11.MapReadWrite, func(data []byte) { data[9]++; want[9]++ })
		wantContents(t, "after the maps", b, want)

		// DO_NOT_WAIT must get there in the end, with no Flush.
		must(t, b.CopyResource(s.newBuffer(t, defaultDesc(size, d3d11.BindVertexBuffer), noise(2, size))))
		data, err := b.Map(d3d11.MapRead, d3d11.MapDoNotWait)
		for errors.Is(err, gpu.ErrWasStillDrawing) {
			data, err = b.Map(d3d11.MapRead, d3d11.MapDoNotWait)
		}
		must(t, err)
		wantBytes(t, "DO_NOT_WAIT", data, noise(2, size))
	})
	for _, bind := range []d3d11.BindFlags{d3d11.BindVertexBuffer, d3d11.BindIndexBuffer, d3d11.BindConstantBuffer} {
		t.Run(bind.String(), func(t *testing.T) {
			b := s.newBuffer(t, dynamicDesc(size, bind), nil)
			// Each copy is still pending when the next DISCARD comes, and must not see it.
			var copies []*d3d11.Buffer
			for i := range 20 {
				mapped(t, b, d3d11.MapWriteDiscard, func(data []byte) { copy(data, noise(i, size)) })
				copies = append(copies, s.newBuffer(t, stagingDesc(size), nil))
				must(t, copies[i].CopyResource(b))
			}
			for i, c := range copies {
				wantContents(t, fmt.Sprint("copy ", i), c, noise(i, size))
			}
			if bind != d3d11.BindConstantBuffer || s.d3d.Features().MapNoOverwriteOnConstantBuffer {
				want := noise(19, size)
				mapped(t, b, d3d11.MapWriteNoOverwrite, func(data []byte) { data[500], want[500] = 42, 42 })
				wantContents(t, "NO_OVERWRITE", b, want)
			}
		})
	}
	if s.d3d.Features().MapOnDefaultBuffers {
		t.Run("default", func(t *testing.T) {
			desc := stagingDesc(size)
			desc.Usage, desc.BindFlags = d3d11.UsageDefault, d3d11.BindShaderResource
			b, want := s.newBuffer(t, desc, nil), noise(3, size)
			must(t, b.UpdateSubresource(nil, want))
			mapped(t, b, d3d11.MapReadWrite, func(data []byte) { data[0]++; want[0]++ })
			wantContents(t, "after the map", b, want)
		})
	}
}

// testCopies runs random updates, copies and maps, and does the same to byte slices.
func (s suite) testCopies(t *testing.T) {
	const size = 528
	descs := []d3d11.BufferDesc{
		defaultDesc(size, d3d11.BindVertexBuffer), defaultDesc(size, d3d11.BindIndexBuffer), defaultDesc(size, d3d11.BindConstantBuffer),
		stagingDesc(size), stagingDesc(size), dynamicDesc(size, d3d11.BindVertexBuffer),
	}
	buffers, model := make([]*d3d11.Buffer, len(descs)), make([][]byte, len(descs))
	for i, desc := range descs {
		model[i] = noise(i, size)
		buffers[i] = s.newBuffer(t, desc, model[i])
	}
	random := rand.New(rand.NewPCG(1, 2))
	for step := 0; step < 1500 && !t.Failed(); step++ {
		i, j := random.IntN(len(descs)), random.IntN(len(descs))
		dst, desc := buffers[i], descs[i]
		n := 1 + random.Uint32N(size)
		to, from := random.Uint32N(size-n+1), random.Uint32N(size-n+1)
		data := noise(step, size)
		switch action := random.IntN(8); {
		case action == 0:
			got := make([]byte, n)
			must(t, dst.Read(to, got))
			wantBytes(t, fmt.Sprintf("step %d, buffer %d", step, i), got, model[i][to:to+n])
		case action == 1 && desc.Usage == d3d11.UsageStaging:
			mapped(t, dst, d3d11.MapWrite, func(p []byte) { copy(p[to:], data[:n]); copy(model[i][to:], data[:n]) })
		case action <= 3 && desc.Usage == d3d11.UsageDynamic:
			mapped(t, dst, d3d11.MapWriteDiscard, func(p []byte) { copy(p, data); copy(model[i], data) })
		case action <= 3 && desc.BindFlags != d3d11.BindConstantBuffer:
			must(t, dst.UpdateSubresource(&d3d11.Box{Left: to, Right: to + n}, data))
			copy(model[i][to:], data[:n])
		case action == 2 && s.d3d.Features().ConstantBufferPartialUpdate:
			must(t, dst.UpdateSubresource1(&d3d11.Box{Left: to &^ 15, Right: to&^15 + 16}, data, d3d11.CopyNoOverwrite))
			copy(model[i][to&^15:], data[:16])
		case action <= 3:
			must(t, dst.UpdateSubresource(nil, data))
			copy(model[i], data)
		case i != j || s.d3d.Runtime() >= d3d11.Runtime11_1:
			must(t, dst.CopySubresourceRegion(to, buffers[j], &d3d11.Box{Left: from, Right: from + n}))
			copy(model[i][to:], model[j][from:from+n])
		}
	}
	for i, b := range buffers {
		wantContents(t, fmt.Sprint("buffer ", i), b, model[i])
	}
}

func (s suite) testLargeBuffer(t *testing.T) {
	const size = 20<<20 + 2
	want := bytes.Repeat(noise(1, 65521), size/65521+1)[:size]
	b := s.newBuffer(t, defaultDesc(size, d3d11.BindVertexBuffer), want)
	if s.d3d.Runtime() >= d3d11.Runtime11_1 {
		must(t, b.CopySubresourceRegion(1001, b, &d3d11.Box{Left: 0, Right: size - 1001}))
		copy(want[1001:], want)
	}
	wantContents(t, "contents", b, want)
}

func (s suite) testConstantWindow(t *testing.T) {
	const size = 3 << 16
	desc, data := defaultDesc(size, d3d11.BindConstantBuffer), noise(1, size)
	if !s.d3d.Features().ConstantBufferOffsetting {
		_, err := s.d3d.CreateBuffer(desc, data)
		wantResult(t, "a large constant buffer", err, gpu.ErrInvalidArg)
		return
	}
	window, err := d3d11.ConstantWindow(s.newBuffer(t, desc, data), size/16-16, 32)
	must(t, err)
	got := noise(2, 512)
	must(t, window.Read(got))
	wantBytes(t, "a window over the end", got, append(data[size-256:], make([]byte, 256)...))
}

func (s suite) testGoroutines(t *testing.T) {
	const size = 256
	common := s.newBuffer(t, defaultDesc(size, d3d11.BindVertexBuffer), nil)
	work := func(seed int) error {
		want := bytes.Repeat([]byte{byte(seed)}, size)
		own, err := s.d3d.CreateBuffer(defaultDesc(size, d3d11.BindVertexBuffer), want)
		if err != nil {
			return err
		}
		defer own.Release()
		tex, err := s.device.NewTexture(gpu.TextureDesc{Desc: flat(s.colour(), 4, 4, 1)}, nil)
		if err != nil {
			return err
		}
		defer tex.Release()
		got := make([]byte, size)
		if err := errors.Join(common.CopyResource(own), own.CopyResource(common), own.Read(0, got), s.device.Flush()); err != nil {
			return err
		}
		// The bytes may be any goroutine's, but never a mixture.
		if got[0] == 0 || bytes.Count(got, got[:1]) != size {
			return fmt.Errorf("a torn copy: %v", got)
		}
		return nil
	}
	var group sync.WaitGroup
	for g := range 8 {
		group.Go(func() {
			for i := range 20 {
				if err := work(1 + g*20 + i); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
}
