package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A bc6hSubset is the texels that share a pair of endpoints.
type bc6hSubset struct {
	bc6hSearch
	// limits holds each texel's highest index: none outside the subset, and for
	// the anchor the highest that lacks the top bit.
	limits   lanes.Array[lanes.Float32s]
	n        lanes.Float32s
	sums     color                    // of the texels' moments
	anchor   color                    // the anchor's texel
	weighted kit.Vars[lanes.Float32s] // the sums of w, w*w and w*x from the last call of assign
}

func (s bc6hSearch) gather(number int) bc6hSubset {
	k := s.k
	members, anchor := s.shape.subset(k, number)
	members = members.AsUint8s().Shuffle(0, 2, -1, -1).AsInt32s() // a bit for each texel
	subset := bc6hSubset{bc6hSearch: s, limits: lanes.NewArray[lanes.Float32s](k, 16), n: members.OnesCount().ConvertToFloat32(), weighted: kit.NewSums(5, k.Float(0))}
	sums, anchorTexel := kit.NewSums(kit.MomentCount(3), k.Float(0)), kit.NewSums(3, k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		member, isAnchor := members.ShiftRight(i.Broadcast()).ShiftAllLeft(31).Less(k.Int(0)), anchor.Equal(i.Broadcast())
		subset.limits.SetAt(i, k.Float(float32(int(1)<<(s.indexBits()-1)-1)).Merge(subset.highest(), isAnchor).Masked(member))
		x := s.bc6hTexel(i)
		anchorTexel.Set(x.Merge(anchorTexel.Get(), isAnchor))
		sums.Set(color(kit.Each(x, func(x lanes.Float32s) lanes.Float32s { return subset.inside(x, i) })).Moments().Add(sums.Get()))
	})
	subset.sums, subset.anchor = sums.Get(), anchorTexel.Get()
	return subset
}

func (s bc6hSubset) highest() lanes.Float32s { return s.k.Float(float32(int(1)<<s.indexBits() - 1)) }

// inside returns x if texel i is in the subset, and otherwise zero.
func (s bc6hSubset) inside(x lanes.Float32s, i lanes.Scalar) lanes.Float32s {
	if s.subsets() == 1 {
		return x
	}
	return x.Masked(s.limits.GetAt(i).Greater(s.k.Float(0)))
}

// extent returns the part of the principal axis that the texels cover.
func (s bc6hSubset) extent() segment {
	k := s.k
	mean, axis, step := kit.PrincipalLine(s.sums, 3, s.n)
	low, high := lanes.NewVar(k.Float(0)), lanes.NewVar(k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		t := s.inside(s.bc6hTexel(i).Dot(axis).Sub(mean.Dot(axis)), i)
		low.Set(low.Get().Min(t))
		high.Set(high.Get().Max(t))
	})
	return segment{mean.AddScaled(step, low.Get()), mean.AddScaled(step, high.Get())}
}

// facingAnchor turns a segment so that the anchor is in its first half. That has
// to come before rounding, since the first endpoint is the base of the others.
func (s bc6hSubset) facingAnchor(e segment) segment {
	turn := s.anchor.Sub(e[0]).Add(s.anchor.Sub(e[1])).Dot(e.direction()).Greater(s.k.Float(0))
	return segment{e[1].Merge(e[0], turn), e[0].Merge(e[1], turn)}
}

// assign gives each texel the nearest index on a segment, and returns the
// squared error and the indices.
func (s bc6hSubset) assign(ends segment) (lanes.Float32s, bitString) {
	k, direction := s.k, ends.direction()
	axis := direction.Scale(s.highest().Div(direction.Dot(direction).Max(k.Float(1e-3))))
	step := direction.Scale(k.Float(-1.0 / 64))
	err, indices := lanes.NewVar(k.Float(0)), kit.NewVars(zeroBits(k, 2))
	s.weighted.Set(kit.Build(5, func(int) lanes.Float32s { return k.Float(0) }))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		x := s.bc6hTexel(i)
		offset := x.Sub(ends[0])
		index := offset.Dot(axis).RoundToEven().Clamp(k.Float(0), s.limits.GetAt(i))
		w := index.Mul(k.Float(64).Div(s.highest())).RoundToEven()
		miss := offset.AddScaled(step, w)
		err.Set(err.Get().Add(s.inside(miss.Dot(miss), i)))
		sums := s.weighted.Get()
		s.weighted.Set(append(color{sums[0].Add(w)}, color(sums[1:]).AddScaled(append(color{w}, x...), w)...))
		indices.Set(bitsAt(index.ConvertToInt32(), i.Times(s.indexBits()).Broadcast()).combine(indices.Get(), lanes.Int32s.Or))
	})
	return err.Get(), indices.Get()
}

func (s bc6hSubset) weighting() weighting {
	return weighting{s.n, s.weighted[0].Get(), s.weighted[1].Get()}
}

// refit returns the best endpoints for the present indices.
func (s bc6hSubset) refit() segment { return s.weighting().refit(s.sums[:3], s.weighted.Get()[2:]) }
