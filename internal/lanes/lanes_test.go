package lanes

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// These tests read the emitted text. Package trial runs it.

func generated(body func(k *Kernel)) map[string]string {
	f := NewFile("x")
	f.pkg = "x"
	f.Kernel("kernel", "is a test.", body)
	return f.contents()
}

// accumulate carries n sums through a loop.
func accumulate(n int) func(k *Kernel) {
	return func(k *Kernel) {
		dst, src, weights := k.Out("dst", Float32, 4*n), k.In("src", Float32, 4).LoadFloat(), k.Buffer("weights", Float32)
		sums := make([]Var[Float32s], n)
		for j := range sums {
			sums[j] = NewVar(k.Float(0))
		}
		k.Loop(k.IntParam("taps"), func(i Scalar) {
			weight := weights.Add(i.Times(4)).BroadcastFloat()
			for j, sum := range sums {
				sum.Set(src.Add(k.Float(float32(j))).MulAdd(weight, sum.Get()))
			}
		})
		for j, sum := range sums {
			dst.Plus(4 * j * k.Lanes()).StoreFloat(sum.Get())
		}
	}
}

func TestOutputIsDeterministic(t *testing.T) {
	if !maps.Equal(generated(accumulate(40)), generated(accumulate(40))) {
		t.Error("two runs differ")
	}
}

func TestLoopKeepsItsValuesInRegisters(t *testing.T) {
	functions := strings.Split(generated(accumulate(4))["x_gen_amd64.s"], "TEXT")[1:]
	for _, function := range functions {
		beforeJump, _, _ := strings.Cut(function, "JLT")
		loop := beforeJump[strings.LastIndex(beforeJump, ":"):]
		if strings.Count(loop, "\tV") != 5 || strings.Contains(function, "R14") {
			t.Errorf("want a broadcast and 4 multiply-adds in the inner loop, and no frame:\n%s", function)
		}
	}
}

func TestEqualWorkIsMergedAndUnusedWorkDropped(t *testing.T) {
	assembly := generated(func(k *Kernel) {
		dst, x := k.Out("dst", Float32, 4), k.In("src", Float32, 4).LoadFloat()
		unused := NewVar(x)
		k.Loop(k.Scalar(3), func(Scalar) { unused.Set(unused.Get().Div(x)) })
		dst.StoreFloat(x.Sqrt().Add(x.Sqrt()))
	})["x_gen_arm64.s"]
	if strings.Count(assembly, "fsqrt") != 1 || strings.Contains(assembly, "fdiv") {
		t.Errorf("want one square root and no division:\n%s", assembly)
	}
}

func TestMisusePanics(t *testing.T) {
	for want, body := range map[string]func(k *Kernel){
		"pass it through a Var": func(k *Kernel) {
			var inside Int32s
			k.Loop(k.Scalar(2), func(i Scalar) { inside = i.Broadcast() })
			k.Out("dst", Int32, 4).Store(inside)
		},
		"never assigned":       func(k *Kernel) { k.Out("dst", Int32, 4).Store(Int32s{}) },
		"a store to an input":  func(k *Kernel) { k.In("src", Int32, 4).Store(k.Int(1)) },
		"two parameters":       func(k *Kernel) { k.IntParam("n") },
		"differ between paths": func(k *Kernel) { k.IntParam(fmt.Sprint("p", k.Lanes())) },
		"index out of range":   func(k *Kernel) { NewArray[Int32s](k, 2).Get(2) },
		"or a multiple of 4":   func(k *Kernel) { k.In("src", Int32, 20).LoadInterleaved(5) },
		"in some lanes only": func(k *Kernel) {
			count := NewVar(k.Scalar(0))
			k.Where(k.Int(0).Less(k.LaneIndex()), func() { count.Set(k.Scalar(1)) })
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("panic %q, want %q", got, want)
				}
			}()
			generated(body)
		}()
	}
}

func TestEveryTargetSpellsTheBasicOps(t *testing.T) {
	for _, target := range []*target{portable, &avx512().target, &avx2().target, &neon().target} {
		for o := constant + 1; o <= anySet; o++ {
			if !target.has(o) {
				t.Errorf("the target of %d lanes lacks op %d", target.lanes, o)
			}
		}
	}
}
