package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file keeps alphas of 0 and 255 exact. The line of alpha must end at them, and their
// texels must have that end's weight, so it needs a full grid, and alpha in the last plane.

func hasAlpha(v variant) bool { return v.channels%2 == 0 }

func declarePinKernels(f *lanes.File) {
	declareVariants(f, "pinLines", "ends the lines of alpha at 0 and 255, in subsets that have such texels.", hasAlpha, pinLines)
	declareVariants(f, "pinWeights", "sends clear and opaque texels to their lines' ends, and says in missedSlot whether any is not exact there.", hasAlpha, pinWeights)
}

func pinLines(v variant, k *lanes.Kernel) {
	work, count, alpha := declareWork(k), k.IntParam("texels"), v.channels-1
	// These are the least alpha of each subset, and its least distance from opaque.
	gaps := kit.Build(2*v.partitions, func(int) lanes.Var[floats] { return lanes.NewVar(k.Float(255)) })
	v.eachTexel(work, count, func(t texel) {
		a, m := t.value()[alpha], t.membership()
		for i, gap := range gaps {
			least := gap.Get().Min([]floats{a, k.Float(255).Sub(a)}[i%2])
			if v.partitions > 1 {
				least = least.Merge(gap.Get(), m.of(i/2))
			}
			gap.Set(least)
		}
	})
	for p := range v.partitions {
		s := work.subset(p)
		first, step := s.float(originAt+alpha), s.float(stepAt+alpha)
		last, rises := step.MulAdd(k.Float(64), first), step.GreaterEqual(k.Float(0))
		low := first.Min(last).Masked(gaps[2*p].Get().Greater(k.Float(0)))
		high := first.Max(last).Merge(k.Float(255), gaps[2*p+1].Get().Greater(k.Float(0)))
		first, last = low.Merge(high, rises), high.Merge(low, rises)
		s.setFloat(originAt+alpha, first)
		s.setFloat(stepAt+alpha, last.Sub(first).Mul(k.Float(1.0/64)))
		s.setFloat(costsAt+3*alpha+1, k.Float(0)) // so that neither end makes up for the other's rounding
	}
}

func pinWeights(v variant, k *lanes.Kernel) {
	work, count, alpha := declareWork(k), k.IntParam("texels"), v.channels-1
	origins, steps, missed := v.colors(work, originAt), v.colors(work, stepAt), lanes.NewVar(k.Float(0))
	v.eachTexel(work, count, func(t texel) {
		a, m, slot := t.value()[alpha], t.membership(), idealSlots+(v.planes-1)*spec.MaxTexels
		origin, step := chooseColor(m, origins)[alpha], chooseColor(m, steps)[alpha]
		pinned := a.Equal(k.Float(0)).Or(a.Equal(k.Float(255)))
		end := k.Float(64).Masked(a.Sub(k.Float(128)).Mul(step).Greater(k.Float(0)))
		t.setFloat(slot, end.Merge(t.float(slot), pinned.And(step.NotEqual(k.Float(0)))))
		missed.Set(missed.Get().Max(end.MulAdd(step, origin).RoundToEven().Sub(a).Abs().Masked(pinned)))
	})
	work.setFloat(missedSlot, missed.Get())
}
