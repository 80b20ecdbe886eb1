package compute

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/internal/vk/vktest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDevice returns one whose commands the test may replace. Validation fails the test if anything is left on it.
func newDevice(t testing.TB) Device {
	t.Helper()
	commands, physical, l := vktest.Logical(t)
	return Device{Commands: commands, Physical: physical, Handle: l.Device, Compute: Queue{l.Queue, l.QueueFamily, new(sync.Mutex)}}
}

func open(t testing.TB, d Device, opts Options) *Machine {
	t.Helper()
	m, err := New(d, opts)
	must(t, err)
	t.Cleanup(m.Close)
	return m
}

// The sample is a program with every kind of step. An item is a number, whose low four bits are one key and whose
// next four are another. Each step adds a multiple of it to its result, by way of work memory.
var sampleShaders = sync.OnceValue(func() string {
	var shaders lanes.Shaders
	shaders.Only("start", func(k *lanes.Kernel) {
		x := k.In("numbers", lanes.Int32, 4).Load()
		k.Out("results", lanes.Int32, 4).Store(x)
		k.Out("keys", lanes.Int32, 8).StoreInterleaved(x.And(k.Int(15)), x.ShiftAllRight(4).And(k.Int(15)))
	})
	shaders.Only("hold", func(k *lanes.Kernel) {
		k.OutBuffer("work", lanes.Int32.Work()).Plus(8).Store(k.In("numbers", lanes.Int32, 4).Load().Mul(k.WordParam("factor")))
	})
	shaders.Only("add", func(k *lanes.Kernel) {
		results := k.InOut("results", lanes.Int32, 4)
		results.Store(results.Load().Add(k.OutBuffer("work", lanes.Int32.Work()).Plus(8).Load()))
	})
	return string(shaders.Pack())
})

func newSample(m *Machine, items int) (*Program, error) {
	s, keys := script.New(sampleShaders(), items, 3), make([]byte, 8)
	s.Ways, s.Input, s.Output = 15, s.Array(nil, 4, 1), s.Array(nil, 4, 1)
	place := s.Array(keys, 8, 1)
	s.Call("start", script.NoCase)
	s.Word(s.Input.Start, 1, s.Output.Start, 1, place.Start, place.Step)
	hold := func(factor int) {
		s.Call("hold", script.NoCase)
		s.Word(s.Input.Start, 1, uint32(factor))
	}
	add := func() {
		s.Call("add", script.NoCase)
		s.Word(s.Output.Start, 1)
	}
	s.Select(keys[4:], func() {
		s.Sort(keys, 15, func(key int) {
			hold(key)
			if add(); key%2 == 1 {
				hold(100)
				add()
			}
		})
	})
	s.Select(keys, func() {
		hold(1000)
		s.Narrow(keys[4:], add)
	})
	s.IfAny(keys, 15, func(key int) {
		hold(key << 12)
		add()
	})
	return m.NewProgram(s)
}

// runSample does so many items, and checks them. Every four in a row have the first keys 0, 2, 5 and 15.
func runSample(ctx context.Context, m *Machine, p *Program, n int) error {
	numbers, want, r := make([]uint32, n), make([]uint32, n), rand.New(rand.NewPCG(uint64(n), 1))
	for i := range numbers {
		key, other := []uint32{0, 2, 5, 15}[i%4], r.Uint32N(3)
		numbers[i] = r.Uint32N(16)<<8 | other<<4 | key
		factor := uint32(1 + (2+5+15)<<12)
		if other > 0 && key > 0 {
			factor += key + key%2*100 + 1000
		}
		want[i] = numbers[i] * factor
	}
	got := make([]byte, 4*n)
	err := m.Run(ctx, p, Job{
		Items: n,
		Fill:  func(first, n int, input []byte) { copy(input, lane.Bytes(numbers[first:][:n])) },
		Read:  func(first, _ int, output []byte) error { copy(got[4*first:], output); return nil },
	})
	if err == nil && !bytes.Equal(got, lane.Bytes(want)) {
		return fmt.Errorf("the results of %d items are wrong", n)
	}
	return err
}
