package jpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/ahead/aheadtest"
	"github.com/texkiln/texkiln/texture"
)

func find(file []byte, m marker) int { return bytes.Index(file, []byte{0xFF, byte(m)}) }

func insert(file []byte, at int, extra ...byte) []byte {
	return slices.Concat(file[:at], extra, file[at:])
}

func patch(file []byte, at int, with ...byte) []byte {
	file = slices.Clone(file)
	copy(file[at:], with)
	return file
}

func TestStream(t *testing.T) {
	p := randomPicture(seeded(), 1000, 900, yuv420...)
	for name, e := range map[string]encoding{"baseline": p.baseline(), "progressive": p.progressive(5)} {
		t.Run(name, func(t *testing.T) { aheadtest.Stream(t, p.encode(e), NewReader) })
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	p := randomPicture(seeded(), 40, 35, yuv420...)
	file, progressive := p.encode(p.baseline()), p.encode(p.progressive(5))
	e := p.baseline()
	e.restart = 2
	restarts := p.encode(e)
	end, frame, scan := len(file)-2, find(file, sof0), find(file, sos)
	want := mustDecode(t, file)
	for _, c := range []struct {
		name  string
		file  []byte
		quirk string
	}{
		{"no EOI", file[:end], "EOI"},
		{"progressive with no EOI", progressive[:len(progressive)-2], "EOI"},
		{"a second picture after EOI", slices.Concat(progressive, file), ""},
		{"fill bytes before a segment", insert(file, frame, 0xFF, 0xFF), ""},
		{"fill bytes before a restart", insert(restarts, find(restarts, rst0), 0xFF, 0xFF), ""},
		{"a restart after the last block", insert(restarts, len(restarts)-2, 0xFF, byte(rst0+4)), ""},
		{"junk between segments", insert(file, frame, 0, 1, 0xFF, 0, 2), "between segments"},
		{"padding before EOI", insert(file, end, make([]byte, 3*windowBytes)...), "after the last block"},
		{"padding before a restart", insert(restarts, find(restarts, rst0), 0), "after the last block"},
		{"a thumbnail in a long segment", insert(file, 2, segment(app1, append(make([]byte, 40000), progressive...)...)...), ""},
		{"zeros for the spectral selection", patch(file, scan+11, 0, 0, 0), ""},
		{"equal component numbers", patch(patch(file, frame+13, 1, 0x11, 0, 1), scan+7, 1, 0, 1), ""},
		{"the height in DNL", patch(insert(file, end, segment(dnl, 0, 35)...), frame+5, 0, 0), ""},
	} {
		got, quirks, err := decode(c.file)
		if err != nil || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%s: the picture differs (error %v)", c.name, err)
		}
		if len(quirks) != min(len(c.quirk), 1) || !strings.Contains(strings.Join(quirks, ""), c.quirk) {
			t.Errorf("%s: quirks %q, want %q", c.name, quirks, c.quirk)
		}
	}
}

// The standard encoder writes the standard tables.
func TestMissingHuffmanTables(t *testing.T) {
	p := randomPicture(seeded(), 90, 90, full, full, full)
	file := encode(t, mustDecode(t, p.encode(p.baseline())), Options{Quality: 100})
	got, quirks, err := decode(slices.Concat(file[:find(file, dht)], file[find(file, sos):]))
	if err != nil || len(quirks) != 1 || !bytes.Equal(got.Data, mustDecode(t, file).Data) {
		t.Errorf("the picture differs (error %v, quirks %q)", err, quirks)
	}
}

func TestProgressionThatStopsEarlyOnPurpose(t *testing.T) {
	p := randomPicture(seeded(), 20, 20, full)
	got, quirks, err := decode(p.encode(encoding{frame: sof2, passes: []pass{{p.all(), 0, 0, 0, 0}, {p.all(), 1, 9, 0, 0}}}))
	if err != nil || len(quirks) != 1 {
		t.Fatalf("error %v, quirks %q", err, quirks)
	}
	for i := range p.blocks[0] {
		clear(p.blocks[0][i][10:])
	}
	p.checkAgainstDefinition(t, got, grey)
}

func TestEveryTruncationIsRefused(t *testing.T) {
	p := randomPicture(seeded(), 20, 17, yuv420...)
	for _, e := range []encoding{p.baseline(), p.planar(), p.progressive(5)} {
		for _, e.restart = range []int{0, 1} {
			file := p.encode(e)
			for n := 3; n < len(file)-2; n++ {
				if _, _, err := decode(file[:n]); !errors.Is(err, texture.ErrInvalid) || !strings.Contains(err.Error(), "cut short") {
					t.Fatalf("frame type %x cut to %d of %d bytes: error %v", e.frame, n, len(file), err)
				}
			}
		}
	}
}

// Zeros are valid codes, so only the end of the scan shows that they are not data.
func TestZerosInPlaceOfTheEndAreRefused(t *testing.T) {
	p := randomPicture(seeded(), 64, 48, yuv420...)
	// The standard encoder's tables make short codes of zeros, as those of most files do.
	file := encode(t, mustDecode(t, p.encode(p.baseline())), Options{Quality: 100})
	for n := len(file) / 4; n < len(file)*3/4; n += 29 {
		for _, ending := range []string{"", "\xFF\xD9"} {
			zeroed := slices.Concat(file[:n], make([]byte, len(file)-n), []byte(ending))
			if _, quirks, err := decode(zeroed); !errors.Is(err, texture.ErrInvalid) {
				t.Fatalf("zeros from byte %d of %d: error %v, quirks %q", n, len(file), err, quirks)
			}
		}
	}
	whole := mustDecode(t, file)
	if got, _, err := decode(append(file[:len(file)-2:len(file)-2], make([]byte, 99)...)); err != nil || !bytes.Equal(got.Data, whole.Data) {
		t.Errorf("zeros after every block change the picture (error %v)", err)
	}
}

func TestRefusals(t *testing.T) {
	p := randomPicture(seeded(), 40, 35, yuv420...)
	file, progressive := p.encode(p.baseline()), p.encode(p.progressive(5))
	frame, scan := find(file, sof0), find(file, sos)
	e := p.baseline()
	e.restart = 2
	restarts := p.encode(e)
	lastScan := progressive[bytes.LastIndex(progressive, []byte{0xFF, byte(sos)}) : len(progressive)-2]
	manyScans := encoding{frame: sof2}
	for i := range 3 * 64 * 2 {
		manyScans.passes = append(manyScans.passes, pass{[]int{i / 128}, i / 2 % 64, i / 2 % 64, i % 2, 1 - i%2})
	}
	for _, c := range []struct {
		file []byte
		kind error
		text string
	}{
		{[]byte("GIF89a"), texture.ErrInvalid, "SOI"},
		{[]byte("\xFF\xD8\xFF\xD9"), texture.ErrInvalid, "no image data"},
		{patch(file, frame+1, 0xC9), texture.ErrUnsupported, "arithmetic"},
		{patch(file, frame+1, 0xC3), texture.ErrUnsupported, "lossless"},
		{patch(file, frame+4, 12), texture.ErrUnsupported, "12-bit"},
		{patch(file, frame+5, 0, 0), texture.ErrInvalid, "40x0"},
		{patch(file, frame+5, 0xFF, 0xFF), texture.ErrTooLarge, "limit"},
		{patch(file, frame+5, 0x40, 0, 0x40, 0), texture.ErrInvalid, "need at least"},
		{patch(file, frame+11, 0x51), texture.ErrInvalid, "sampling factors 5x1"},
		{patch(file, frame+12, 2), texture.ErrInvalid, "quantization table 2"},
		{patch(file, scan+5, 9), texture.ErrInvalid, "component 9"},
		{patch(file, scan+6, 0x03), texture.ErrInvalid, "Huffman table 3"},
		{patch(file, find(file, dht)+5, 2, 0, 0), texture.ErrInvalid, "more codes"},
		{patch(file, scan+14, 0xFF, 0, 0xFF, 0), texture.ErrInvalid, "damaged"},
		{slices.Concat(file[:len(file)-200], file[len(file)-2:]), texture.ErrInvalid, "cut short"},
		{slices.Concat(restarts[:find(restarts, rst0)], restarts[find(restarts, rst0+1):]), texture.ErrInvalid, "damaged"},
		{p.encode(encoding{frame: sof0, passes: p.planar().passes[:2]}), texture.ErrInvalid, "no scan holds component 3"},
		{insert(progressive, len(progressive)-2, bytes.Repeat(lastScan, 5000)...), texture.ErrInvalid, "repeats"},
		{p.encode(manyScans), texture.ErrUnsupported, "256 scans"},
	} {
		if _, _, err := decode(c.file); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got error %v, want %v with %q", err, c.kind, c.text)
		}
	}
}

// A large file that is cut short fails at the first row, before its pixels take memory.
func TestLargeTruncationFailsFirst(t *testing.T) {
	const edge = 4200
	p := &picture{width: 8, height: 8, sampling: [][2]int{full}, blocks: [][]block{{{}}}}
	file := p.encode(p.baseline())
	// An empty block is four zero bits.
	file = slices.Concat(patch(file, find(file, sof0)+5, edge>>8, edge&255, edge>>8, edge&255)[:len(file)-3], make([]byte, (edge/8*edge/8+1)/2))
	for cut, wantErr := range []bool{false, true} {
		r, err := open(file[:len(file)-cut], texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		row := make([]byte, edge)
		if err := r.ReadRows(t.Context(), 0, 0, 0, row); (err != nil) != wantErr || err == nil && row[edge-1] != 128 {
			t.Errorf("with %d bytes cut, the first row gave error %v", cut, err)
		}
		r.Close()
	}
}

func TestProgressiveStreams(t *testing.T) {
	p := randomPicture(seeded(), 8, 8, full)
	p.width, p.height, p.blocks[0] = 2048, 2048, make([]block, 256*256)
	file, row := p.encode(p.progressive(5)), make([]byte, p.width)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r, err := open(file, texture.ReadOptions{Threads: 1})
	for y := 0; y < p.height && err == nil; y++ {
		err = r.ReadRows(t.Context(), 0, 0, y, row)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 1<<20 {
		t.Errorf("8 MiB of coefficients took %d bytes (error %v)", used, err)
	}
}

func exif(order binary.AppendByteOrder, offset uint32, value uint16) []byte {
	b := append([]byte("Exif\x00\x00"), order.AppendUint16(nil, 'M'<<8|'I')[0], 0)
	b[7] = b[6]
	b = order.AppendUint32(order.AppendUint16(b, 42), offset)
	b = order.AppendUint16(b, 2)
	for _, tag := range []uint16{0x010F, 0x0112} {
		b = order.AppendUint32(order.AppendUint16(order.AppendUint16(b, tag), 3), 1)
		b = order.AppendUint16(order.AppendUint16(b, value), 0)
	}
	return segment(app1, b...)
}

func TestOrientation(t *testing.T) {
	p := randomPicture(seeded(), 9, 5, full)
	for _, c := range []struct {
		prefix []byte
		want   int
	}{
		{nil, 1},
		{exif(binary.BigEndian, 8, 6), 6},
		{exif(binary.LittleEndian, 8, 8), 8},
		{exif(binary.BigEndian, 8, 9), 1},
		{exif(binary.BigEndian, math.MaxUint32, 6), 1},
	} {
		e := p.baseline()
		e.prefix = c.prefix
		r, err := open(p.encode(e), texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if r.Orientation() != c.want || r.Describe().Width != 9 {
			t.Errorf("got orientation %d and %v, want %d", r.Orientation(), r.Describe(), c.want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, sampling := range [][][2]int{{full}, yuv420, {{3, 2}, {2, 1}, full, {1, 2}}} {
		p := randomPicture(seeded(), 17, 9, sampling...)
		for i, e := range []encoding{p.baseline(), p.planar(), p.progressive(5)} {
			e.restart, e.prefix = i, exif(binary.BigEndian, 8, 6)
			f.Add(p.encode(e))
		}
		f.Add(encode(f, mustDecode(f, p.encode(p.baseline())), Options{Quality: 30}))
	}
	f.Fuzz(func(t *testing.T, file []byte) { aheadtest.AnyFile(t, file, NewReader) })
}
