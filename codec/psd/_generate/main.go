// This program generates the kernels that make texels of Photoshop's planes, which are big-endian.
package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func main() {
	f := lanes.NewFile("planes")
	var weaves, mattes, inks []lanes.Case
	for _, shape := range [][2]int{{2, 1}, {4, 1}, {1, 2}, {4, 2}, {4, 4}} {
		name := fmt.Sprintf("interleave%dOf%d", shape[0], 8*shape[1])
		f.Kernel(name, "makes little-endian texels.", func(k *lanes.Kernel) { interleave(k, shape[0], shape[1]) })
		weaves = append(weaves, lanes.Case{Key: fmt.Sprintf("[2]int{%d, %d}", shape[0], shape[1]), Kernel: name})
	}
	for _, size := range []int{1, 2, 4} {
		add := func(cases *[]lanes.Case, name string, body func(*lanes.Kernel, int)) {
			f.Kernel(fmt.Sprint(name, 8*size), fmt.Sprintf("is %s for %d bits.", name, 8*size), func(k *lanes.Kernel) { body(k, size) })
			*cases = append(*cases, lanes.Case{Key: fmt.Sprint(size), Kernel: fmt.Sprint(name, 8*size)})
		}
		if add(&mattes, "removeMatte", removeMatte); size < 4 {
			add(&inks, "darken", darken)
		}
	}
	f.Switch("interleave", "picks a kernel by the channels in a texel, and the bytes in a channel.", "[2]int", weaves)
	f.Switch("removeMatte", "recovers a colour that was blended with white, unless alpha is zero.", "int", mattes)
	f.Switch("darken", "multiplies the light that an ink leaves by that which black leaves.", "int", inks)
	f.Write()
}

// swap reverses the bytes of a sample.
func swap(x lanes.Int32s, size int) lanes.Int32s {
	switch size {
	case 2:
		return x.AsUint8s().Shuffle(1, 0, -1, -1).AsInt32s()
	case 4:
		return x.AsUint8s().Shuffle(3, 2, 1, 0).AsInt32s()
	}
	return x
}

// A plane is a row of samples, as floats that run up to white.
type plane struct {
	at   lanes.Ptr
	size int
}

func white(k *lanes.Kernel, size int) lanes.Float32s {
	return k.Float([...]float32{1: 255, 2: 65535, 4: 1}[size])
}

func (p plane) load() lanes.Float32s {
	x := swap(p.at.LoadBytes(p.size), p.size)
	if p.size == 4 {
		return x.AsFloat32s()
	}
	return x.ConvertToFloat32()
}

func (p plane) store(x lanes.Float32s) {
	bits := x.CanonicalNaN().AsInt32s()
	if k := x.Kernel(); p.size < 4 {
		bits = x.Clamp(k.Float(0), white(k, p.size)).RoundToInt32()
	}
	p.at.StoreBytes(p.size, swap(bits, p.size))
}

func removeMatte(k *lanes.Kernel, size int) {
	colour := plane{k.InOut("colour", lanes.Byte, size), size}
	alpha, full := plane{k.In("alpha", lanes.Byte, size), size}.load(), white(k, size)
	blended := colour.load()
	colour.store(blended.Sub(full.Sub(alpha)).Mul(full).Div(alpha).Merge(blended, alpha.Greater(k.Float(0)).And(alpha.Less(full))))
}

func darken(k *lanes.Kernel, size int) {
	colour := plane{k.InOut("colour", lanes.Byte, size), size}
	colour.store(colour.load().Mul(plane{k.In("black", lanes.Byte, size), size}.load()).Div(white(k, size)))
}

// interleave has four rows whatever the channels, so that its kernels can share a switch.
func interleave(k *lanes.Kernel, channels, size int) {
	dst := k.Out("dst", lanes.Byte, channels*size)
	words := []lanes.Int32s{k.Int(0), k.Int(0), k.Int(0), k.Int(0)}
	for c, name := range []string{"first", "second", "third", "fourth"} {
		if row, at := k.In(name, lanes.Byte, size), c*size; c < channels {
			words[at/4] = words[at/4].Or(swap(row.LoadBytes(size), size).ShiftAllLeft(at % 4 * 8))
		}
	}
	if bytes := channels * size; bytes <= 4 {
		dst.StoreBytes(bytes, words[0])
	} else {
		dst.StoreInterleaved(words[:bytes/4]...)
	}
}
