// Command _generate writes the kernels of package rows.
package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/pixel"
)

func main() {
	for name, kernels := range map[string]func(*lanes.File){
		"unpack": unpackKernels, "pack": packKernels, "stage": stageKernels, "bytes": byteKernels, "light": lightKernels,
		"profile": profileKernels,
	} {
		f := lanes.NewFile(name)
		kernels(f)
		f.Write()
	}
}

// A color is red, green, blue and alpha.
type color [4]lanes.Float32s

// mapRGB applies f to red, green and blue.
func (c color) mapRGB(f func(lanes.Float32s) lanes.Float32s) color {
	return color{f(c[0]), f(c[1]), f(c[2]), c[3]}
}

// dot returns the weighted sum of red, green and blue, plus a constant.
func (c color) dot(r, g, b, constant float32) lanes.Float32s {
	k := c[0].Kernel()
	sum := k.Float(constant)
	for i, w := range []float32{r, g, b} {
		if w != 0 {
			sum = c[i].MulAdd(k.Float(w), sum)
		}
	}
	return sum
}

// saturate clamps to 0..1. NaN becomes 1, as in D3DX.
func saturate(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	return x.Min(k.Float(1)).AsInt32s().Max(k.Int(0)).AsFloat32s()
}

// eachLayout declares a kernel for each way to lay out a texel, and a function
// that picks one by format. Formats that differ only in a tag share a kernel.
func eachLayout(f *lanes.File, verb, doc string, body func(*lanes.Kernel, pixel.Info)) {
	type layout struct {
		class    pixel.Class
		channels [4]pixel.Channel
		bytes    int
	}
	kernels := map[layout]string{}
	var cases []lanes.Case
	for _, format := range pixel.Formats() {
		info := format.Info()
		if info.Class == pixel.Block || info.Class == pixel.Indexed {
			continue
		}
		if info.Class == pixel.Depth {
			info.Class, info.Channels[1] = pixel.Plain, pixel.Channel{}
		}
		l := layout{info.Class, info.Channels, info.BlockBytes}
		if kernels[l] == "" {
			kernels[l] = verb + info.Name
			f.Kernel(kernels[l], fmt.Sprintf("%ss blocks of %s.", verb, info.Name), func(k *lanes.Kernel) { body(k, info) })
		}
		cases = append(cases, lanes.Case{Key: fmt.Sprint(uint8(format)), Kernel: kernels[l]})
	}
	f.Switch(verb, doc, "uint8", cases)
}

// planeElement is the element of a row's planes. They have room for whole
// vectors of texels, but not of pairs.
func planeElement(info pixel.Info) lanes.Element {
	if info.BlockWidth > 1 {
		return lanes.Float32
	}
	return lanes.Float32.Padded()
}

// blocks declares a stream of stored texels. Rows are taken a piece at a time, in
// bursts that the processor does not foresee, so the next piece is asked for.
func blocks(k *lanes.Kernel, declare func(string, lanes.Element, int) lanes.Ptr, name string, blockBytes int) lanes.Ptr {
	stream := declare(name, lanes.Byte, blockBytes)
	stream.Plus(768 * blockBytes).Prefetch(k.Lanes() * blockBytes)
	return stream
}

// rules say whether to convert by D3DX's rules: as a condition to branch on, and as
// a mask to select with.
type rules struct {
	ifD3DX lanes.Condition
	d3dx   lanes.Mask32s
}

func rulesParam(k *lanes.Kernel) rules {
	d3dx := k.IntParam("d3dx")
	return rules{d3dx.NotEqual(k.Scalar(0)), d3dx.Broadcast().NotEqual(k.Int(0))}
}

// largest returns the highest code of a channel.
func largest(c pixel.Channel) float32 {
	if c.Kind.IsSigned() {
		return float32(int(1)<<(c.Bits-1) - 1)
	}
	return float32(int(1)<<c.Bits - 1)
}

// ownField returns the channel that each texel of a pair has for itself.
func ownField(info pixel.Info) int {
	if info.Class == pixel.PairRGB {
		return 1
	}
	return 0
}
