package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

func init() {
	files["bc1"] = func(f *lanes.File) {
		encoders(f, "BC1", 8, 4, func(k *lanes.Kernel, rows [][]lanes.Int32s, e effort) []lanes.Int32s {
			planes := splitPlanes(rows)
			fill := kit.Both(k.WordParam("alphaFill"))
			return encodeBC1(planes[:3], planes[3], fill, importanceParams(k, e), e)
		})
		decoder(f, "BC1", 8, 4, func(_ *lanes.Kernel, words []lanes.Int32s) func(int) []lanes.Int32s {
			return decodeColors(words, true)
		})
	}
	files["bc3"] = func(f *lanes.File) {
		encoders(f, "BC3", 16, 4, func(k *lanes.Kernel, rows [][]lanes.Int32s, e effort) []lanes.Int32s {
			planes := splitPlanes(rows)
			fill, explicit := kit.Both(k.WordParam("alphaFill")), k.IntParam("explicitAlpha")
			alphas := kit.Each(alphaRows(rows), everyByte(fill.AsInt32s()).Or)
			alpha := func() channel { return newChannel(alphas, k.Int(0), true) }
			// Colour comes first, so that the processor has alpha to work on while colour's last steps wait for each other.
			colors, block := encodeColors(planes[:3], importanceParams(k, e), e), newHalfBlock(k)
			k.If(explicit.NotEqual(k.Scalar(0)), func() { block.set(encodeExplicitAlpha(alpha().values)) })
			k.If(explicit.Equal(k.Scalar(0)), func() { block.set(alpha().encode(e)) })
			return slices.Concat(block.get(), colors)
		})
		decoder(f, "BC2", 16, 4, func(_ *lanes.Kernel, words []lanes.Int32s) func(int) []lanes.Int32s {
			return withAlpha(decodeColors(words[2:], false), decodeExplicitAlpha(words))
		})
		decoder(f, "BC3", 16, 4, func(k *lanes.Kernel, words []lanes.Int32s) func(int) []lanes.Int32s {
			return withAlpha(decodeColors(words[2:], false), decodeChannel(words, k.Int(0)))
		})
	}
}

// alphaRows is channelRows for alpha. It starts from what splitPlanes weaves for blue, so the rows need no registers.
func alphaRows(rows [][]lanes.Int32s) []lanes.Uint8s {
	alphas := make([]lanes.Uint8s, 4)
	for y := range 2 {
		blueAndAlpha := func(x int) lanes.Int32s { return weave(rows[y][x], rows[y+2][x])[1] }
		pair := func(x int) lanes.Int32s {
			left := blueAndAlpha(x)
			return left.ShiftAllRightUnsigned(8).BitSelect(blueAndAlpha(x+1), left.Kernel().Int(0x00FF00FF))
		}
		both := weave(pair(0), pair(2))
		alphas[y], alphas[y+2] = both[0].AsUint8s(), both[1].AsUint8s()
	}
	return alphas
}

// importanceParams declares the importance of each channel, in the kernels that search.
func importanceParams(k *lanes.Kernel, e effort) color {
	if !e.search {
		return nil
	}
	return color{k.FloatParam("red"), k.FloatParam("green"), k.FloatParam("blue")}
}

// The fields of a 5:6:5 endpoint, in the order red, green, blue.
var (
	colorTops   = []int{31, 63, 31}
	colorShifts = []int{11, 5, 0}
)

var refitRound = []round{{refit: true}}

// The searches for ramps of four colours and of three.
var (
	fourColors = schedule{
		normal: []round{{starts: []start{{-0.7, -0.1}, {-0.1, -0.7}, {0.7, -0.2}, {-0.2, 0.7}}}},
		best:   slices.Concat(guesses(8, 3, -0.8, 1), refitRound, nudges(3), refitRound),
	}
	threeColors = schedule{
		normal: guesses(1, 3, -0.5, 0.5),
		best:   slices.Concat(guesses(2, 4, -0.6, 0.7), refitRound),
	}
)

// A colorRamp is a ramp of 5:6:5 colours.
type colorRamp struct {
	*ramp
	covariance matrix
	flat       lanes.Mask32s
}

// newColorRamp returns a ramp of 3 or 2 steps. kept is nil if no texel is transparent.
func newColorRamp(planes []plane, steps int, kept plane, importance color) colorRamp {
	r := &ramp{k: planes[0][0].Kernel(), planes: planes, steps: steps, tops: colorTops, kept: kept, importance: importance}
	r.miss = func(j int, diff lanes.Int16s) lanes.Int16s { return diff.And(kept[j]) }
	m, sums := r.covariance(), r.sums()
	flat := m[0][0].Add(m[1][1]).Add(m[2][2]).Equal(r.float(0))

	// In a grey block green and blue follow red's code. Green has a finer
	// grid, and its own best code would tint the block.
	same := func(a, b int) lanes.Mask32s {
		return sums[a].Equal(sums[b]).And(m[a][a].Equal(m[a][b])).And(m[b][b].Equal(m[a][b]))
	}
	tied := same(0, 1).And(same(1, 2))
	r.allow = func(_ int, codes color) color {
		return color{codes[0], codes[0].Mul(r.float(63.0 / 31)).RoundToEven(), codes[0]}.Merge(codes, tied)
	}
	return colorRamp{r, m, flat}
}

// encode fits the ramp along the principal axis and offers it to block.
func (r colorRamp) encode(block halfBlock, plan schedule, e effort) {
	widest := matrix(kit.Each(r.covariance, r.weighed)).WidestRow()
	places, weights := r.project(r.weighed(r.covariance.Times(widest)))
	low, high := r.extent(places)
	// around returns a stretch about a middle. Texels that lie closer together
	// than the codes do are reached better by the inner steps of a longer ramp.
	around := func(middle, length lanes.Float32s, leastLevels float64) spread {
		length = length.Max(r.float(leastLevels * weightSum))
		return spread{places, length.MulAdd(r.float(-0.5), middle), length}
	}

	// The first ramp's ends move towards the mean, into the midst of the texels
	// that share them. They move under half a step, so no position needs clamping.
	const inset = 0.14
	middle, length := low.Add(high).Mul(r.float(0.5)), high.Sub(low)
	pull := weights.Dot(r.sums().Scale(r.float(inset).Div(r.count())))
	first := around(middle.MulAdd(r.float(1-inset), pull), length.Mul(r.float(1-inset)), 12)
	ends, _ := r.refit(r.positions(first))
	if !e.search {
		block.set(r.pack(ends))
		return
	}
	ends, err := r.search(ends, around(middle, length, 8), plan, e.thorough)
	block.offer(r.pack(ends), err)
}

func (r colorRamp) pack(ends endpoints) []lanes.Int32s {
	positions := r.index(ends)
	if r.kept != nil {
		positions = newPlane(func(j int) lanes.Int16s { return positions[j].Or(r.k.Int16(3).AndNot(r.kept[j])) })
	}
	return packColors(ends, packBits(positions, 2).AsInt32s(), r.steps)
}

// packColors returns a colour block, given two bits of position a texel. In a
// ramp of two steps, position 3 is transparent.
func packColors(ends endpoints, positions lanes.Int32s, steps int) []lanes.Int32s {
	k := positions.Kernel()
	codes := kit.Each(ends[:], func(c color) lanes.Int32s {
		return c[0].MulAdd(k.Float(1<<11), c[1].MulAdd(k.Float(1<<5), c[2])).ConvertToInt32()
	})
	// Indices 0 and 1 are the endpoints, and the greater one comes first only
	// in a ramp of three steps. Equal endpoints have positions of 0.
	ones := k.Int(0x55555555)
	low, high := positions.And(ones), positions.ShiftAllRightUnsigned(1).And(ones)
	first, second, swap, flip := codes[0].Min(codes[1]), codes[0].Max(codes[1]), codes[0].Greater(codes[1]), ones.AndNot(low)
	if steps == 3 {
		first, second, swap, flip, low = second, first, codes[0].Less(codes[1]), ones, low.Xor(high)
	}
	return []lanes.Int32s{first.Or(second.ShiftAllLeft(16)), low.Add(low).Or(high).Xor(flip.Masked(swap))}
}

// offerFlat encodes a block of one colour by putting every texel at position 1 of a
// ramp. With equal or neighbouring codes at the ends, that position reaches every
// multiple of 1/steps of a code, and so comes nearer than an endpoint alone can.
func (r colorRamp) offerFlat(block halfBlock, steps int) {
	k, planes := r.k, r.planes
	var ends endpoints
	err := k.Int(0)
	for c, top := range colorTops {
		texel := planes[c][0].And(k.Int(0xFFFF).AsInt16s())
		sum := texel.AsInt32s().ConvertToFloat32().Mul(k.Float(float32(steps*top) / 255)).RoundToEven()
		diff := rescale(sum.ConvertToInt32().AsInt16s(), steps*top, 255).Sub(texel)
		err = err.Add(r.weighedError(c, diff.DotProductPairs(diff)))
		near := sum.Mul(k.Float(1 / float32(steps))).RoundToEven()
		ends[0], ends[1] = append(ends[0], near), append(ends[1], near.NegMulAdd(k.Float(float32(steps-1)), sum))
	}
	span := ends[1].Sub(ends[0])
	block.offer(packColors(ends, k.Int(0x55555555).Masked(span.Dot(span).Greater(k.Float(0))), steps), err)
}

// encodeColors returns the colour half of a BC2 or BC3 block.
func encodeColors(planes []plane, importance color, e effort) []lanes.Int32s {
	r := newColorRamp(planes, 3, nil, importance)
	block := newHalfBlock(r.k)
	r.k.Where(r.flat, func() { r.offerFlat(block, 3) })
	r.k.Where(r.flat.Not(), func() { r.encode(block, fourColors, e) })
	return block.get()
}

// encodeBC1 makes the texels transparent whose alpha, or'ed with fill, is under 128.
func encodeBC1(planes []plane, alpha plane, fill lanes.Int16s, importance color, e effort) []lanes.Int32s {
	r := newColorRamp(planes, 3, nil, importance)
	k, block := r.k, newHalfBlock(r.k)
	high := k.Int16(0x80).AsInt32s()
	opaque := kit.Fold(alpha, lanes.Int16s.And).Or(fill).AsInt32s().And(high).Equal(high)
	k.Where(opaque.And(r.flat), func() {
		r.offerFlat(block, 3)
		r.offerFlat(block, 2)
	})
	varied := opaque.AndNot(r.flat)
	k.Where(varied, func() { r.encode(block, fourColors, e) })

	three := opaque.Not()
	if e.search { // three colours now and then fit an opaque block better than four
		three = three.Or(varied.And(e.thorough.Broadcast().NotEqual(k.Int(0))))
	}
	k.Where(three, func() {
		kept := kit.Each(alpha, func(a lanes.Int16s) lanes.Int16s { return a.Or(fill).ShiftAllLeft(8).ShiftAllRight(15) })
		newColorRamp(planes, 2, kept, importance).encode(block, threeColors, e)
	})
	return block.get()
}

// encodeExplicitAlpha returns the alpha half of a BC2 block.
func encodeExplicitAlpha(alpha plane) []lanes.Int32s {
	codes := kit.Each(alpha, func(a lanes.Int16s) lanes.Int16s { return rescale(a, 255, 15) })
	return weave(packBits(codes[:4], 4).AsInt32s(), packBits(codes[4:], 4).AsInt32s())
}
