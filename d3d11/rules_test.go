package d3d11

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
)

const (
	vb, ib, cb, srv = BindVertexBuffer, BindIndexBuffer, BindConstantBuffer, BindShaderResource
	so, rt, ds, uav = BindStreamOutput, BindRenderTarget, BindDepthStencil, BindUnorderedAccess
	read, write     = CPUAccessRead, CPUAccessWrite
)

func newDevice(opts Options) *Device { return NewDevice(memory.New(memory.Options{}), opts) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// want checks that err is nil if text is empty, and else an E_INVALIDARG that says text.
func want(t *testing.T, call string, err error, text string) {
	t.Helper()
	if text == "" && err != nil || text != "" && (gpu.ResultOf(err) != gpu.ErrInvalidArg || !strings.Contains(err.Error(), text)) {
		t.Errorf("%s: got %v, want %q", call, err, text)
	}
}

// These are the results that Wine's tests expect of Windows, one bind flag at a time.
func TestUsageBindAndAccess(t *testing.T) {
	for _, mapOnDefault := range []bool{false, true} {
		d := newDevice(Options{Features: &gpu.Options{MapOnDefaultBuffers: mapOnDefault}})
		for usage := range UsageStaging + 1 {
			for _, bind := range []BindFlags{0, vb, ib, cb, srv, so, rt, ds, uav} {
				for _, cpu := range []CPUAccessFlags{0, read, write, read | write} {
					input := bind&(vb|ib|cb|srv) != 0
					valid := [...]bool{
						UsageDefault:   bind != ds && (cpu == 0 || mapOnDefault && bind&(srv|uav) != 0),
						UsageImmutable: input && cpu == 0,
						UsageDynamic:   input && cpu == write,
						UsageStaging:   bind == 0 && cpu != 0,
					}[usage]
					desc := BufferDesc{16, usage, bind, cpu, 0, 0}
					if result, err := d.ValidateBuffer(desc, make([]byte, 16)); (result == gpu.False) != valid || (err == nil) != valid {
						t.Errorf("%+v: %v, %v", desc, result, err)
					}
				}
			}
		}
	}
}

const (
	rawViews, structure, arguments = MiscBufferAllowRawViews, MiscBufferStructured, MiscDrawIndirectArgs
)

var (
	runtime0, runtime1 = Options{Runtime: Runtime11_0}, Options{Runtime: Runtime11_1}
	level9_1, level10  = Options{FeatureLevel: FeatureLevel9_1}, Options{FeatureLevel: FeatureLevel10_0}
)

func bare(level FeatureLevel) Options {
	return Options{FeatureLevel: level, Features: new(gpu.Options)}
}

var bufferCases = []struct {
	opts Options
	desc BufferDesc
	data int // its length, plus one; 0 is nil
	want string
}{
	{Options{}, BufferDesc{16, 4, vb, 0, 0, 0}, 0, "Usage 4 is not"},
	{Options{}, BufferDesc{16, 0, vb | 0x100, 0, 0, 0}, 0, "BindFlags VERTEX_BUFFER|0x100 has a bit"},
	{Options{}, BufferDesc{16, 0, vb, 1, 0, 0}, 0, "CPUAccessFlags 0x1 has a bit"},
	{Options{}, BufferDesc{16, 0, vb, 0, 8, 0}, 0, "MiscFlags 0x8 has a bit"},
	{Options{}, BufferDesc{16, 0, vb, 0, 0x10000, 0}, 0, "MiscFlags 0x10000 has a bit"},
	{runtime0, BufferDesc{16, 0, vb, 0, MiscShared | MiscSharedNTHandle, 0}, 0, "runtime 11.0 does not know"},
	{runtime1, BufferDesc{16, 0, vb, 0, MiscShared | MiscSharedNTHandle, 0}, 0, ""},
	{runtime1, BufferDesc{65536, 0, 0, 0, MiscTilePool, 0}, 0, "runtime 11.1 does not know"},
	{Options{}, BufferDesc{0, 0, vb, 0, 0, 0}, 0, "ByteWidth 0"},
	{Options{}, BufferDesc{1, 0, vb | ib | srv | uav | rt, 0, 0, 513}, 0, ""},
	{Options{}, BufferDesc{0xffffffff, 0, 0, 0, 0, 0}, 0, ""},

	{Options{}, BufferDesc{16, UsageImmutable, vb | so, 0, 0, 0}, 17, "does not suit Usage IMMUTABLE"},
	{Options{}, BufferDesc{16, UsageDynamic, srv | uav, write, 0, 0}, 0, "does not suit Usage DYNAMIC"},
	{Options{}, BufferDesc{16, UsageStaging, vb, read, 0, 0}, 0, "BindFlags VERTEX_BUFFER must be 0"},
	{Options{}, BufferDesc{16, UsageImmutable, vb, read, 0, 0}, 17, "CPUAccessFlags READ must be 0"},
	{Options{}, BufferDesc{16, UsageDynamic, vb, 0, 0, 0}, 0, "exactly WRITE"},
	{Options{}, BufferDesc{16, UsageStaging, 0, 0, 0, 0}, 0, "READ, WRITE or both"},
	{Options{}, BufferDesc{16, 0, srv | uav, read, rawViews, 0}, 0, ""},
	{Options{}, BufferDesc{16, 0, srv | vb, read, 0, 0}, 0, "use DYNAMIC or STAGING"},
	{Options{}, BufferDesc{16, 0, srv, read, arguments, 0}, 0, "only for typed, raw and structured"},
	{runtime1, BufferDesc{16, 0, srv, read, 0, 0}, 0, "MapOnDefaultBuffers"},
	{level10, BufferDesc{16, 0, srv, read, 0, 0}, 0, "MapOnDefaultBuffers"},
	{Options{}, BufferDesc{16, UsageImmutable, vb, 0, 0, 0}, 0, "needs initial data"},
	{Options{}, BufferDesc{16, 0, vb, 0, 0, 0}, 1, "has 0 bytes, fewer than ByteWidth 16"},
	{Options{}, BufferDesc{16, 0, vb, 0, 0, 0}, 16, "has 15 bytes"},
	{Options{}, BufferDesc{16, 0, vb, 0, 0, 0}, 18, ""},
	{Options{}, BufferDesc{16, 0, BindDecoder, 0, 0, 0}, 0, "textures only"},

	{Options{}, BufferDesc{16, 0, cb | srv, 0, 0, 0}, 0, "joins CONSTANT_BUFFER"},
	{Options{}, BufferDesc{20, 0, cb, 0, 0, 0}, 0, "constant buffer ByteWidth 20 is not a multiple of 16 (E_INVALIDARG)"},
	{runtime0, BufferDesc{65536, 0, cb, 0, 0, 0}, 0, ""},
	{runtime0, BufferDesc{65552, 0, cb, 0, 0, 0}, 0, "ByteWidth 65552 is above 65536"},
	{runtime1, BufferDesc{65552, 0, cb, 0, 0, 0}, 0, ""},
	{bare(FeatureLevel9_1), BufferDesc{65552, 0, cb, 0, 0, 0}, 0, ""},
	{bare(FeatureLevel11_0), BufferDesc{65552, 0, cb, 0, 0, 0}, 0, "ConstantBufferOffsetting"},
	{bare(FeatureLevel11_1), BufferDesc{65552, 0, cb, 0, 0, 0}, 0, ""},
	{Options{}, BufferDesc{16, 0, uav | so, 0, 0, 0}, 0, "with STREAM_OUTPUT"},

	{Options{}, BufferDesc{16, 0, vb, 0, rawViews, 0}, 0, "needs SHADER_RESOURCE or UNORDERED_ACCESS"},
	{Options{}, BufferDesc{16, 0, srv, 0, rawViews | structure, 4}, 0, "both raw and structured"},
	{Options{}, BufferDesc{16, 0, srv | vb, 0, structure, 4}, 0, "allows only"},
	{Options{}, BufferDesc{1024, 0, 0, 0, structure, 1024}, 0, ""},
	{Options{}, BufferDesc{2048, 0, srv, 0, structure, 2048}, 0, ""},
	{Options{}, BufferDesc{2052, 0, srv, 0, structure, 2052}, 0, "StructureByteStride 2052"},
	{Options{}, BufferDesc{1024, 0, srv, 0, structure, 0}, 0, "StructureByteStride 0"},
	{Options{}, BufferDesc{1024, 0, srv, 0, structure, 2}, 0, "StructureByteStride 2"},
	{Options{}, BufferDesc{1024, 0, srv, 0, structure, 12}, 0, "ByteWidth 1024 is not a multiple of StructureByteStride 12"},
	{Options{}, BufferDesc{16, 0, 0, 0, arguments | structure, 4}, 0, "indirect arguments structured"},
	{Options{}, BufferDesc{11, 0, 0, 0, arguments, 0}, 0, "below 12"},
	{Options{}, BufferDesc{12, UsageDynamic, vb, write, arguments, 0}, 0, ""},

	{Options{}, BufferDesc{16, 0, srv | rt, 0, MiscGenerateMips, 0}, 0, "textures only"},
	{Options{}, BufferDesc{16, 0, srv, 0, MiscResourceClamp, 0}, 0, "textures only"},
	{Options{}, BufferDesc{16, 0, srv, 0, MiscSharedKeyedMutex, 0}, 0, ""},
	{Options{}, BufferDesc{16, 0, srv, 0, MiscShared | MiscSharedKeyedMutex, 0}, 0, "both SHARED"},
	{Options{}, BufferDesc{16, 0, srv, 0, MiscRestrictSharedResourceDriver, 0}, 0, "needs SHARED"},
	{Options{}, BufferDesc{16, 0, ib, 0, MiscHWProtected, 0}, 0, "rules out"},
	{Options{}, BufferDesc{0, 0, 0, 0, MiscTilePool | MiscShared, 0}, 0, ""},
	{Options{}, BufferDesc{65536, 0, srv, 0, MiscTilePool, 0}, 0, "a tile pool needs"},
	{Options{}, BufferDesc{65536, 0, 0, 0, MiscTilePool | arguments, 0}, 0, "joins TILE_POOL"},
	{Options{}, BufferDesc{4096, 0, 0, 0, MiscTilePool, 0}, 0, "multiple of 65536"},
	{Options{}, BufferDesc{16, 0, srv | uav, 0, MiscTiled, 0}, 0, ""},
	{Options{}, BufferDesc{16, 0, vb, 0, MiscTiled, 0}, 0, "allows only"},
	{Options{}, BufferDesc{16, UsageDynamic, srv, write, MiscTiled, 0}, 0, "needs DEFAULT"},
	{Options{}, BufferDesc{16, 0, srv, 0, MiscTiled | MiscShared, 0}, 0, "joins TILED"},
	{bare(FeatureLevel11_1), BufferDesc{16, 0, srv, 0, MiscTiled, 0}, 0, "needs tiled resources"},

	{level9_1, BufferDesc{16, 0, ib, 0, 0, 0}, 0, ""},
	{level9_1, BufferDesc{16, UsageStaging, 0, read, 0, 0}, 0, ""},
	{level9_1, BufferDesc{16, 0, 0, 0, 0, 0}, 0, "exactly one of"},
	{level9_1, BufferDesc{16, 0, vb | ib, 0, 0, 0}, 0, "at feature level 9_1"},
	{level9_1, BufferDesc{16, 0, srv, 0, 0, 0}, 0, "exactly one of"},
	{level9_1, BufferDesc{16, UsageStaging, 0, read, structure, 4}, 0, "no raw, structured"},
	{level10, BufferDesc{16, 0, uav, 0, structure, 4}, 0, ""},
	{bare(FeatureLevel10_1), BufferDesc{16, 0, srv, 0, rawViews, 0}, 0, "no raw, structured"},
	{level10, BufferDesc{16, 0, uav, 0, 0, 0}, 0, "needs a raw or structured"},
	{level10, BufferDesc{16, 0, 0, 0, arguments, 0}, 0, "needs feature level 11_0, not 10_0"},
}

func TestBufferRules(t *testing.T) {
	reached := map[*rule]bool{}
	for _, c := range bufferCases {
		var data []byte
		if c.data > 0 {
			data = make([]byte, c.data-1)
		}
		_, err := newDevice(c.opts).ValidateBuffer(c.desc, data)
		want(t, fmt.Sprint(c.desc), err, c.want)
		if v, ok := errors.AsType[violation](err); ok {
			reached[v.rule] = true
		}
	}
	for i, r := range bufferChecker().rules {
		if !reached[&bufferChecker().rules[i]] {
			t.Errorf("no case breaks %q", r.text)
		}
	}
}

func TestValidationDoesNotAllocate(t *testing.T) {
	d := newDevice(Options{})
	if n := testing.AllocsPerRun(10, func() { _, _ = d.ValidateBuffer(BufferDesc{ByteWidth: 256, BindFlags: cb}, nil) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzCreateBuffer(f *testing.F) {
	for _, c := range bufferCases {
		d := c.desc
		f.Add(uint16(c.opts.FeatureLevel), uint8(c.opts.Runtime), d.ByteWidth, uint32(d.Usage), uint32(d.BindFlags), uint32(d.CPUAccessFlags),
			uint32(d.MiscFlags), d.StructureByteStride, make([]byte, c.data), uint32(0), uint32(16), uint32(0))
	}
	f.Fuzz(func(t *testing.T, level uint16, runtime uint8, width, usage, bind, cpu, misc, stride uint32, data []byte, left, right, offset uint32) {
		d := NewDevice(memory.New(memory.Options{Budget: 1 << 17}), Options{FeatureLevel: FeatureLevel(level), Runtime: Runtime(runtime)})
		desc := BufferDesc{width, Usage(usage), BindFlags(bind), CPUAccessFlags(cpu), MiscFlags(misc), stride}
		if len(data) == 0 {
			data = nil
		}
		_, invalid := d.ValidateBuffer(desc, data)
		b, err := d.CreateBuffer(desc, data)
		if errors.Is(err, gpu.ErrInvalidArg) != (invalid != nil) || invalid != nil && strings.Contains(invalid.Error(), "{") {
			t.Fatalf("ValidateBuffer gives %v, but CreateBuffer %v", invalid, err)
		}
		if err != nil {
			return
		}
		// A call that succeeds does to the buffer what copy does to a slice; one that fails does nothing.
		model, box := make([]byte, width), &Box{left, right}
		copy(model, data)
		if b.CopySubresourceRegion(offset, b, box) == nil && left < right {
			copy(model[offset:], model[left:right])
		}
		if b.UpdateSubresource1(box, data, CopyFlags(offset%4)) == nil && left < right {
			copy(model[left:right], data)
		}
		if mapped, err := b.Map(MapType(offset%7), 0); err == nil && (len(mapped) != len(model) || b.Unmap() != nil) {
			t.Error("a map is the wrong size, or cannot be ended")
		}
		if w, err := ConstantWindow(b, left, right); err == nil {
			must(t, w.Read(make([]byte, 64)))
		}
		if got, err := b.ReadBack(); err != nil || !bytes.Equal(got, model) {
			t.Errorf("the buffer differs from its model: %v", err)
		}
	})
}

func BenchmarkValidateBuffer(b *testing.B) {
	d := newDevice(Options{})
	descs := [...]BufferDesc{
		{256, UsageDynamic, cb, write, 0, 0}, {1200, 0, vb, 0, 0, 0}, {4800, 0, srv | uav, 0, structure, 48}, {64, UsageStaging, 0, read, 0, 0},
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := d.ValidateBuffer(descs[i%len(descs)], nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCreateBuffer64MiB(b *testing.B) {
	d, data := newDevice(Options{}), bytes.Repeat([]byte{1}, 64<<20)
	// Whichever ran first would otherwise pay for growing the heap.
	runtime.KeepAlive([...][]byte{bytes.Clone(data), bytes.Clone(data), bytes.Clone(data), bytes.Clone(data)})
	b.Run("texkiln", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			buffer, err := d.CreateBuffer(BufferDesc{ByteWidth: uint32(len(data)), BindFlags: vb}, data)
			must(b, err)
			buffer.Release()
		}
	})
	b.Run("allocate-and-copy", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			runtime.KeepAlive(bytes.Clone(data))
		}
	})
}
