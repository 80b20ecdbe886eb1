//go:build generated

package trial

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/lanes/lane"
)

// check runs a kernel over n lanes on each path.
func check(t *testing.T, name string, want, src []uint32, scalar, n int) {
	t.Helper()
	for _, path := range cpu.Available() {
		got := make([]uint32, len(want))
		restore := cpu.Use(path)
		run(name, lane.Bytes(got), lane.Bytes(src), scalar, n)
		restore()
		for i := range got {
			if got[i] != want[i] {
				in := len(src) / n
				t.Errorf("%s on %v: word %d of %x, %d is %x, want %x", name, path, i, src[i/(len(want)/n)*in:][:in], scalar, got[i], want[i])
				break
			}
		}
	}
}

func TestOperations(t *testing.T) {
	src := edgeTriples()
	n := len(src) / 3
	for _, op := range operations {
		for _, scalar := range []int{5, 16, 259} {
			want := make([]uint32, n)
			for i := range want {
				want[i] = op.want(src[3*i], src[3*i+1], src[3*i+2], scalar)
			}
			check(t, op.name, want, src, scalar, n)
		}
	}
}

func TestEveryHalf(t *testing.T) {
	const n = 1 << 16
	src, floats := make([]uint32, 3*n), make([]uint32, n)
	for h := range uint32(n) {
		src[3*h], floats[h] = h, fromHalf(h)
	}
	check(t, "ConvertFromHalf", floats, src, 0, n)
	// Each half, and the floats at and beside the tie above it.
	for _, step := range []uint32{0, 0xFFF, 0x1000, 0x1001} {
		halves := make([]uint32, n)
		for h, f := range floats {
			src[3*h], halves[h] = f+step, toHalf(f+step)
		}
		check(t, "ConvertToHalf", halves, src, 0, n)
	}
}

func TestRandomPrograms(t *testing.T) {
	const n = 101
	src := randomWords(programWords * n)
	for i := range *programCount {
		p := newProgram(*seed + uint64(i))
		for _, scalar := range []int{-2, 7} {
			want := slices.Clone(src)
			for words := range slices.Chunk(want, programWords) {
				p.run(words, scalar)
			}
			check(t, fmt.Sprint("program", i), want, src, scalar, n)
		}
	}
}

const mostLanes = 130

// tailOf returns the last n elements of s, which end at its guard page.
func tailOf[E any](s []E, n int) []E { return s[len(s)-n:] }

func TestMovesStayInBounds(t *testing.T) {
	const size = 64 * mostLanes
	in, out := cputest.Guarded[byte](t, size), cputest.Guarded[byte](t, size+1)
	copy(in, lane.Bytes(randomWords(size/4)))
	cputest.EachPath(t, func(t *testing.T) {
		for _, m := range moves {
			for n := 1; n <= mostLanes; n++ {
				src, dst := tailOf(in, n*m.srcBytes), tailOf(out, n*m.dstBytes+1)
				want := make([]byte, len(dst))
				for i := range n {
					m.want(want[1+i*m.dstBytes:][:m.dstBytes], src[i*m.srcBytes:][:m.srcBytes])
				}
				clear(dst)
				if run(m.name, dst[1:], src, 0, n); !bytes.Equal(dst, want) {
					t.Errorf("%s of %d lanes:\n got %x\nwant %x", m.name, n, dst, want)
					break
				}
			}
		}
	})
}

func TestRowsAndPosition(t *testing.T) {
	out, in, totals := cputest.Guarded[float32](t, 1000), cputest.Guarded[uint16](t, 1000), cputest.Guarded[int32](t, 1000)
	for i := range in {
		in[i] = uint16(61 * i)
	}
	cputest.EachPath(t, func(t *testing.T) {
		for n := 1; n <= mostLanes; n++ {
			dstPitch, srcPitch := n+1, n+3
			dst, src, total := tailOf(out, 2*dstPitch+n), tailOf(in, 2*srcPitch+n), tailOf(totals, n)
			clear(dst)
			want, wantTotal := make([]float32, len(dst)), make([]int32, n)
			for i := range n {
				for row := range 3 {
					want[row*dstPitch+i] = float32(src[row*srcPitch+i]) + float32(i)/2
				}
				wantTotal[i] = total[i] + 9
			}
			addRows(dst, dstPitch, src, srcPitch, total, 9, 0.5, n)
			if !slices.Equal(dst, want) || !slices.Equal(total, wantTotal) {
				t.Fatalf("%d lanes: got %v and %v, want %v and %v", n, dst, total, want, wantTotal)
			}
		}
	})
}

func TestPaddedStream(t *testing.T) {
	out, in := cputest.Guarded[int32](t, 1000), cputest.Guarded[byte](t, 1000)
	copy(in, lane.Bytes(randomWords(250)))
	cputest.EachPath(t, func(t *testing.T) {
		for n := 1; n <= mostLanes; n++ {
			room := (n + 15) / 16 * 16
			pitch := room + 5
			rows, src := tailOf(out, pitch+room), tailOf(in, n)
			want := slices.Clone(rows)
			for i, b := range src {
				want[i] += int32(b)
				want[pitch+i] += int32(b)
			}
			if addToPadded(rows, pitch, src, n); !slices.Equal(rows, want) {
				t.Fatalf("%d lanes: got %v, want %v", n, rows, want)
			}
		}
	})
}

func TestShortSlicesPanic(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		floats, halves, ints := make([]float32, 96), make([]uint16, 96), make([]int32, 200)
		for name, call := range map[string]func(){
			"short rows":     func() { addRows(floats[:95], 32, halves, 32, ints, 0, 0, 32) },
			"short stream":   func() { addRows(floats, 32, halves, 32, ints[:31], 0, 0, 32) },
			"negative pitch": func() { addRows(floats, 32, halves, -1, ints, 0, 0, 32) },
			"short padding":  func() { addToPadded(ints[:31], 16, []byte{0}, 1) },
			"no padding":     func() { gatherNear(ints[:63], 16, ints[64:], 16, ints, 0, 1) },
		} {
			func() {
				defer func() {
					if recover() == nil {
						t.Error(name, "did not panic")
					}
				}()
				call()
			}()
		}
	})
}

func TestNothingAllocates(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		if n := testing.AllocsPerRun(5, func() {
			var dst, src [12 * 21]byte
			run("i32.Add", dst[:], src[:], 0, 21)
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestGatherNear(t *testing.T) {
	const n, skip = 64, 3
	table := cputest.Guarded[int32](t, skip+n*8+16*8)
	for i := range table {
		table[i] = int32(i - skip)
	}
	cputest.EachPath(t, func(t *testing.T) {
		for _, fraction := range []float64{0, 0.3, 0.99, 1} {
			index, got := make([]int32, 4*n), make([]int32, 4*n)
			for i := range index {
				// The second word of the last lane is at most the last of the window.
				last := cpu.Lanes() - 1
				index[i] = int32(i%n&^last) + int32(fraction*float64(i&last*((last+1)<<(i/n)-2)/max(last, 1)))
			}
			if gatherNear(got, n, index, n, table, skip, n); !slices.Equal(got, index) {
				t.Errorf("got %v, want %v", got, index)
			}
		}
	})
}

func TestRowPerLane(t *testing.T) {
	const pitch = 21
	cputest.EachPath(t, func(t *testing.T) {
		rows, fill := cputest.Guarded[byte](t, (cpu.Lanes()-1)*pitch+16), []uint32{1, 2, 3, 4}
		copy(rows, lane.Bytes(randomWords(100)))
		want := slices.Clone(rows)
		copy(want, lane.Bytes(fill))
		for i := 1; i < cpu.Lanes(); i++ {
			copy(want[i*pitch:], rows[(i-1)*pitch:][:16])
		}
		if shiftRows(rows, pitch, fill); !bytes.Equal(rows, want) {
			t.Errorf("got %x, want %x", rows, want)
		}
	})
}

func TestScalarLoads(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		got := make([]int32, 1)
		loadScalars(got, []byte{0xF0, 0x01, 0x80, 0, 0xFE, 0xFF, 0xFF}, 2, 1)
		if want := int32(-2 + 3); got[0] != want {
			t.Errorf("got %d, want %d", got[0], want)
		}
	})
}
