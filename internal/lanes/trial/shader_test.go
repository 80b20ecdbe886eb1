//go:build !generated

package trial

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/internal/vk/compute"
	"github.com/texkiln/texkiln/internal/vk/vktest"
)

func openMachine(t *testing.T, exact bool) *compute.Machine {
	t.Helper()
	if *qemu != "" || *x86 {
		t.Skip("shaders do not depend on the CPU")
	}
	commands, physical, l := vktest.Logical(t)
	queue := compute.Queue{Handle: l.Queue, Family: l.QueueFamily, Lock: new(sync.Mutex)}
	m, err := compute.New(compute.Device{Commands: commands, Physical: physical, Handle: l.Device, Compute: queue}, compute.Options{Exact: exact})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// A shader is a kernel that declares the streams, with so many words for each lane.
type shader struct {
	packed             string
	dstWords, srcWords int
}

func newShader(dstWords, srcWords int, body func(k *lanes.Kernel)) shader {
	var shaders lanes.Shaders
	shaders.Only("trial", body)
	return shader{string(shaders.Pack()), dstWords, srcWords}
}

func (s shader) run(t *testing.T, m *compute.Machine, src []uint32, scalar int) []uint32 {
	t.Helper()
	n := len(src) / s.srcWords
	dst, record := make([]uint32, n*s.dstWords), script.New(s.packed, n, 0)
	record.Input, record.Output = record.Array(nil, 4*s.srcWords, 1), record.Array(nil, 4*s.dstWords, 1)
	record.Call("trial", script.NoCase)
	record.Word(record.Output.Start, record.Output.Step, record.Input.Start, record.Input.Step, uint32(scalar))
	p, err := m.NewProgram(record)
	if err == nil {
		err = m.Run(t.Context(), p, compute.Job{
			Items: n,
			Fill:  func(_, _ int, input []byte) { copy(input, lane.Bytes(src)) },
			Read:  func(_, _ int, output []byte) error { copy(lane.Bytes(dst), output); return nil },
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dst
}

func checkOperations(t *testing.T, m *compute.Machine, src []uint32) {
	t.Helper()
	for ops := range slices.Chunk(operations, 16) {
		s := newShader(len(ops), 3, func(k *lanes.Kernel) {
			dst, src, n := streams(k, 4*len(ops), 12)
			in := src.LoadInterleaved(3)
			for i, op := range ops {
				dst.Plus(4 * i).Store(op.trace(in[0], in[1], in[2], n))
			}
		})
		for _, scalar := range []int{5, 259} {
			got := s.run(t, m, src, scalar)
			for j, op := range ops {
				for i := range len(src) / 3 {
					if x := src[3*i:][:3]; got[i*len(ops)+j] != op.want(x[0], x[1], x[2], scalar) {
						t.Errorf("%s of %x, %d is %x, want %x", op.name, x, scalar, got[i*len(ops)+j], op.want(x[0], x[1], x[2], scalar))
						break
					}
				}
			}
		}
	}
}

func TestOperationsOnADevice(t *testing.T) {
	t.Run("exact", func(t *testing.T) {
		src, r := edgeTriples(), rand.New(rand.NewPCG(*seed, 3))
		for range 1000 {
			// These cancel, or end among the subnormals.
			x, y := r.Uint32(), randomWord(r)
			product := math.Float32bits(-math.Float32frombits(x) * math.Float32frombits(y))
			src = append(src, x, y, product+r.Uint32N(3), x, x^1<<31+r.Uint32N(1<<r.IntN(25)), y, x&0x83FFFFFF, y&0x87FFFFFF|0x38000000, r.Uint32()&0x80FFFFFF)
		}
		checkOperations(t, openMachine(t, true), src)
	})
	// The forms that the probe picks make no promise for extreme numbers.
	t.Run("probed", func(t *testing.T) {
		src := edgeTriples()
		for i, word := range src {
			if size := math.Abs(asFloat(word)); size != 0 && size < 0x1p-30 || size > 0x1p50 && size <= math.MaxFloat32 {
				src[i] = word&0x87FFFFFF | 0x38000000
			}
		}
		checkOperations(t, openMachine(t, false), src)
	})
}

func TestRandomProgramsOnADevice(t *testing.T) {
	m, src := openMachine(t, true), randomWords(programWords*101)
	for i := range (*programCount + 3) / 4 { // a software device takes a second to compile each
		p := newProgram(*seed + uint64(i))
		s := newShader(programWords, programWords, p.kernel)
		for _, scalar := range []int{-2, 7} {
			want := slices.Clone(src)
			for words := range slices.Chunk(want, programWords) {
				p.run(words, scalar)
			}
			if got := s.run(t, m, src, scalar); !slices.Equal(got, want) {
				t.Errorf("program %d differs with the scalar %d", i, scalar)
			}
		}
	}
}
