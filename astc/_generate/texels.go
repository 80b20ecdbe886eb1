package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file has the kernels that visit every texel's colour.

func declareTexelKernels(f *lanes.File) {
	f.Func("survey", "gives the channels that each of a vector of staged blocks needs, or 0 if it has one colour.\n"+
		"It adds pinning if some texels are clear or opaque, and others are not. It also gives the blocks of one colour.", survey)
	declareEach(f, "loadTexels", "puts a vector of staged blocks into work, by their number of channels.", []int{1, 2, 3, 4}, loadTexels)
	declareVariants(f, "findLines", "lays a line through each subset, and gives each texel its place on it.", always, findLines)
	declareVariants(f, "refit", "moves the lines to where they serve the texels' weights best.", always, refit)
	declareVariants(f, "project", "gives each texel the weight that it would like on the lines as they are.", always, project)
	declareVariants(f, "measure", "finds the squared errors of the decoded block.", always, measure)
}

// A staging is a vector of blocks. Each has its texels in a row, and then zeros up to a multiple of four.
type staging struct {
	start, offsets lanes.Ptr
	texels         lanes.Scalar
}

func declareStaging(k *lanes.Kernel) staging {
	return staging{k.Buffer("staged", lanes.Byte), k.Buffer("offsets", lanes.Int32), k.IntParam("texels")}
}

func (s staging) eachQuad(k *lanes.Kernel, body func(first lanes.Scalar, quad []ints)) {
	k.Loop(s.texels.Plus(3).ShiftRight(2), func(i lanes.Scalar) { body(i.Times(4), s.start.Add(i.Times(16)).LoadScattered(s.offsets)) })
}

func survey(k *lanes.Kernel) {
	out, blocks, staged := k.OutBuffer("kinds", lanes.Int32), k.OutBuffer("blocks", lanes.Byte), declareStaging(k)
	leastAlpha, pinning := k.WordParam("leastAlpha").ShiftAllLeft(24), k.WordParam("pinning")
	least, most, tint := lanes.NewVar(k.Uint8(255)), lanes.NewVar(leastAlpha.AsUint8s()), lanes.NewVar(k.Int(0))
	staged.eachQuad(k, func(first lanes.Scalar, quad []ints) {
		for j, texel := range quad {
			if j > 0 {
				texel = texel.Merge(quad[0], staged.texels.Broadcast().Greater(first.Plus(j).Broadcast()))
			}
			least.Set(least.Get().Min(texel.AsUint8s()))
			most.Set(most.Get().Max(texel.AsUint8s()))
			tint.Set(tint.Get().Or(texel.Xor(texel.ShiftAllRightUnsigned(8))))
		}
	})
	low, high := least.Get().AsInt32s().Or(leastAlpha), most.Get().AsInt32s()
	lowAlpha, highAlpha := bitField(low, 24, 8), bitField(high, 24, 8)
	colors := k.Int(1).Merge(k.Int(3), is(bitField(tint.Get(), 0, 16), 0))
	channels := colors.Merge(colors.Add(k.Int(1)), is(lowAlpha, 255))
	edge := is(lowAlpha, 0).Or(is(highAlpha, 255)).And(lowAlpha.Less(highAlpha))
	out.Store(channels.Or(pinning.Masked(edge)).Masked(low.NotEqual(high)))
	// This is a void-extent block that has no extent.
	blocks.StoreInterleaved(k.Int(0xFFFFFDFC), k.Int(-1), low.AsUint8s().Shuffle(0, 0, 1, 1).AsInt32s(), low.AsUint8s().Shuffle(2, 2, 3, 3).AsInt32s())
}

// rgbaChannels lists the channels that are fitted, by their number. Grey counts once.
var rgbaChannels = [][]int{1: {0}, {0, 3}, {0, 1, 2}, {0, 1, 2, 3}}

func loadTexels(channels int, k *lanes.Kernel) {
	work, staged := declareWork(k), declareStaging(k)
	sums := newTally(k, kit.MomentCount(channels))
	staged.eachQuad(k, func(first lanes.Scalar, quad []ints) {
		for j, texel := range quad {
			x := kit.Each(rgbaChannels[channels], func(c int) floats {
				return texel.AsUint8s().Shuffle(c, -1, -1, -1).AsInt32s().ConvertToFloat32()
			})
			for c := range x {
				work.at(first).setFloat(texelSlots+c*spec.MaxTexels+j, x[c])
			}
			sums.addMoments(x, x)
		}
	})
	moments := append(color{staged.texels.Broadcast().ConvertToFloat32()}, sums.sums()...)
	work.setColor(wholeSlots, moments)
}

// addMoments adds a texel, given as it is and as masked. The sums stay under 2^24, so they are exact.
func (t tally) addMoments(x, masked color) {
	next := len(x)
	for i := range x {
		t.add(i, masked[i])
		for j := i; j < len(x); j++ {
			t.addProduct(next, masked[i], x[j])
			next++
		}
	}
}

// A texel is the position of its first slot, from which the runs of slots are reached.
type texel struct {
	slots
	variant
}

func (v variant) eachTexel(work slots, count lanes.Scalar, body func(t texel)) {
	work.k.Loop(count, func(i lanes.Scalar) { body(texel{work.at(i), v}) })
}

func (t texel) value() color {
	return kit.Build(t.channels, func(c int) floats { return t.float(texelSlots + c*spec.MaxTexels) })
}

func (t texel) membership() membership {
	return kit.Build(t.partitions-1, func(p int) mask { return t.mask(memberSlots + p*spec.MaxTexels) })
}

func chooseColor(m membership, of []color) color {
	return choose(m, func(p int) color { return of[p] })
}

func chooseFloat(m membership, of color) floats {
	return choose(m, func(p int) floats { return of[p] })
}

// colors reads the same field of every subset.
func (v variant) colors(work slots, at int) []color {
	return kit.Build(v.partitions, func(p int) color { return work.subset(p).color(at, v.channels) })
}

// moments returns the number of texels in a subset, their mean, and that number times their covariance.
func (v variant) moments(work slots, p int) (floats, color, kit.Matrix) {
	s := work.subset(p).from(momentsAt)
	if v.partitions == 1 {
		s = work.from(wholeSlots)
	}
	mean, covariance := kit.CovarianceOf(s.color(1, kit.MomentCount(v.channels)), v.channels, reciprocal(s.float(0)))
	return s.float(0), mean, covariance
}

// lone says, for each channel, whether it has the second plane.
func (v variant) lone(work slots) []mask {
	return kit.Build(v.channels, func(c int) mask { return is(work.int(choiceSlot), c) })
}

// byPlane returns x for each plane, with the channels of the other plane at zero.
func (v variant) byPlane(work slots, x color) []color {
	if v.planes == 1 {
		return []color{x}
	}
	lone := v.lone(work)
	return []color{
		kit.Build(len(x), func(c int) floats { return x[c].Masked(lone[c].Not()) }),
		kit.Build(len(x), func(c int) floats { return x[c].Masked(lone[c]) }),
	}
}

// byChannel returns for each channel the value of its plane.
func (v variant) byChannel(lone []mask, planes color) color {
	return kit.Build(v.channels, func(c int) floats { return planes[v.planes-1].Merge(planes[0], lone[c]) })
}

func (t texel) weights() color {
	return kit.Build(t.planes, func(i int) floats { return t.float(weightSlots + i*spec.MaxTexels) })
}

// unitAxis returns the principal axis. It points towards the brighter end, as the endpoint modes for RGB need.
func unitAxis(m kit.Matrix) color {
	k, axis := m[0][0].Kernel(), m.PrincipalAxis(3)
	if len(m) == 1 {
		return color{k.Float(1)}
	}
	scale := reciprocal(axis.Dot(axis).Sqrt())
	return axis.Scale(scale.Neg().Merge(scale, sum(axis[:colorChannels(len(m))]).Less(k.Float(0))))
}

// findLines finds each texel's distance from the middle of its line, from which the errors
// of grids are predicted. With one partition that is its ideal weight too, since stretch
// sets the scale. With more, the distances are left in place of the weights.
func findLines(v variant, k *lanes.Kernel) {
	work, count := declareWork(k), k.IntParam("texels")
	type line struct {
		axis        color
		middle      floats
		least, most lanes.Var[floats]
	}
	var lines []line // for each partition or each plane
	offLine, onLine := k.Float(0), k.Float(0)
	for p := range v.partitions {
		_, mean, covariance := v.moments(work, p)
		axes := v.byPlane(work, kit.Build(v.channels, func(int) floats { return k.Float(1) }))
		shared := covariance
		if v.planes == 2 {
			shared = kit.Symmetric(v.channels, func(i, j int) floats { return covariance[i][j].Mul(axes[0][i]).Mul(axes[0][j]) })
		}
		axes[0] = unitAxis(shared)
		var spreads []color
		for _, axis := range axes {
			along := axis.Dot(covariance.Times(axis)).Max(k.Float(0))
			lines = append(lines, line{axis, axis.Dot(mean), lanes.NewVar(k.Float(0)), lanes.NewVar(k.Float(0))})
			spreads, onLine = append(spreads, axis.Scale(along.Sqrt())), onLine.Add(along)
		}
		offLine = offLine.Add(sum(kit.Build(v.channels, func(c int) floats { return covariance[c][c] })))
		work.subset(p).setColor(meanAt, mean)
		work.subset(p).setColor(spreadAt, kit.Fold(spreads, color.Add))
	}
	work.setFloat(offLineSlot, offLine.Sub(onLine))

	v.eachTexel(work, count, func(t texel) {
		x, m := t.value(), t.membership()
		places := kit.Each(lines, func(l line) floats { return x.Dot(l.axis).Sub(l.middle) })
		for i, l := range lines {
			place := places[i]
			if v.partitions > 1 {
				place = place.Masked(m.of(i))
			} else {
				t.setFloat(idealSlots+i*spec.MaxTexels, place)
			}
			l.least.Set(l.least.Get().Min(place))
			l.most.Set(l.most.Get().Max(place))
		}
		if v.partitions > 1 {
			t.setFloat(idealSlots, chooseFloat(m, places))
		}
	})
	lengths := kit.Each(lines, func(l line) floats { return l.most.Get().Sub(l.least.Get()) })
	// Texels at a line's ends need no level between. The sum of the products of a texel's
	// distances from both ends says how many are inside: for evenly spread texels it is a sixth of the span.
	span, inside := k.Float(0), onLine.Neg()
	for p := range v.partitions {
		n, _, _ := v.moments(work, p)
		own := color(lengths[p : p+v.planes])
		span = own.Dot(own).MulAdd(n, span)
		for _, l := range lines[p : p+v.planes] {
			inside = l.least.Get().Mul(l.most.Get()).NegMulAdd(n, inside)
		}
		work.subset(p).setColor(extentAt, kit.Fold(kit.Build(v.planes, func(i int) color { return lines[p+i].axis.Scale(own[i]) }), color.Add))
	}
	work.setColor(spanSlots, color{span, span.Min(inside.Mul(k.Float(7)))})
	if v.partitions == 1 {
		return
	}
	middles := kit.Each(lines, func(l line) floats { return l.most.Get().Add(l.least.Get()).Mul(k.Float(.5)) })
	inverses := kit.Each(lengths, func(length floats) floats { return k.Float(64).Div(length.Max(k.Float(.01))) })
	v.eachTexel(work, count, func(t texel) {
		m := t.membership()
		place, length := t.float(idealSlots).Sub(chooseFloat(m, middles)), chooseFloat(m, lengths)
		t.setFloat(weightSlots, place)
		t.setFloat(idealSlots, place.MulAdd(chooseFloat(m, inverses), k.Float(32)))
		t.setFloat(importanceSlots, length.MulAdd(length, k.Float(.01)))
	})
}

// of returns whether a texel is in a partition, if the masks exclude each other.
func (m membership) of(p int) mask {
	if p == 0 {
		return kit.Fold(m, mask.Or).Not()
	}
	return m[p-1]
}

func refit(v variant, k *lanes.Kernel) {
	work, count := declareWork(k), k.IntParam("texels")
	lone := v.lone(work)
	// Each partition sums w and w² for each plane, and then w times each channel. The first sums all texels.
	sums := kit.Build(v.partitions, func(int) tally { return newTally(k, 2*v.planes+v.channels) })
	v.eachTexel(work, count, func(t texel) {
		x, m, all := t.value(), t.membership(), t.weights()
		for p, s := range sums {
			w := all
			if p > 0 {
				w = color{all[0].Masked(m.of(p))}
			}
			for i := range w {
				s.add(2*i, w[i])
				s.addProduct(2*i+1, w[i], w[i])
			}
			for c, own := range v.byChannel(lone, w) {
				s.addProduct(2*v.planes+c, own, x[c])
			}
		}
	})
	totals := kit.Each(sums, tally.sums)
	for _, other := range totals[1:] {
		totals[0] = totals[0].Sub(other)
	}
	for p, s := range totals {
		n, mean, _ := v.moments(work, p)
		w, ww := v.byChannel(lone, color{s[0], s[2*v.planes-2]}), v.byChannel(lone, color{s[1], s[2*v.planes-1]})
		out := work.subset(p)
		for c := range v.channels {
			// The small addition keeps a line short whose texels all have about the same weight.
			middle := w[c].Mul(reciprocal(n))
			step := w[c].NegMulAdd(mean[c], s[2*v.planes+c]).Mul(reciprocal(middle.NegMulAdd(w[c], ww[c]).Add(k.Float(1))))
			out.setFloat(originAt+c, step.NegMulAdd(middle, mean[c]))
			out.setFloat(stepAt+c, step)
			high := ww[c].Mul(k.Float(1.0 / 4096))
			both := w[c].MulSub(k.Float(1.0/64), high)
			out.setColor(costsAt+3*c, color{both.NegMulAdd(k.Float(2), n.Sub(high)), both, high})
		}
	}
}

func project(v variant, k *lanes.Kernel) {
	work, count := declareWork(k), k.IntParam("texels")
	origins := v.colors(work, originAt)
	var steps []color // for each partition or each plane
	for _, step := range v.colors(work, stepAt) {
		steps = append(steps, v.byPlane(work, step)...)
	}
	squares := kit.Each(steps, func(step color) floats { return step.Dot(step).Add(k.Float(1e-6)) })
	// A line is the factor of each channel, and then what is taken off.
	lines := kit.Build(len(steps), func(i int) color {
		factors := steps[i].Scale(reciprocal(squares[i]))
		return append(factors, factors.Dot(origins[i/v.planes]).Neg())
	})
	v.eachTexel(work, count, func(t texel) {
		x, m := t.value(), t.membership()
		places := kit.Each(lines, func(l color) floats {
			place := l[v.channels]
			for c := range x {
				place = x[c].MulAdd(l[c], place)
			}
			return place
		})
		if v.partitions > 1 {
			places = color{chooseFloat(m, places)}
			t.setFloat(importanceSlots, chooseFloat(m, squares))
		}
		for i, place := range places {
			t.setFloat(idealSlots+i*spec.MaxTexels, place)
		}
	})
}

// measure takes it that an interpolated value v decodes to v*gain + bias, rounded to nearest.
func measure(v variant, k *lanes.Kernel) {
	work, count := declareWork(k), k.IntParam("texels")
	gain, bias := k.FloatParam("gain"), k.FloatParam("bias")
	firsts, lasts, lone, errors := v.colors(work, endsAt), v.colors(work, endsAt+4), v.lone(work), newTally(k, v.channels)
	v.eachTexel(work, count, func(t texel) {
		x, m, w := t.value(), t.membership(), v.byChannel(lone, t.weights())
		for c := range x {
			decoded := choose(m, func(p int) floats {
				origin, step := lineBetween(firsts[p][c], lasts[p][c], gain, bias)
				return w[c].MulAdd(step, origin)
			})
			miss := decoded.RoundToEven().Sub(x[c])
			errors.addProduct(c, miss, miss)
		}
	})
	fitted := sum(errors.sums())
	plain := fitted
	if v.channels < 3 {
		plain = errors[0].Get().MulAdd(k.Float(2), fitted)
	}
	work.setColor(errorSlots, color{fitted, plain})
}
