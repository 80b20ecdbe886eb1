// This program generates the kernel of package adler.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("sums")
	f.Func("laneSums", "stores three vectors: each lane's sum of bytes, that sum weighted 4, 3, 2, 1 within a word, and the sum of its running sums.", laneSums)
	f.Write()
}

func laneSums(k *lanes.Kernel) {
	sums := k.OutBuffer("sums", lanes.Uint32)
	src := k.Buffer("src", lanes.Byte)
	vectors := k.IntParam("vectors")
	width := 4 * k.Lanes()

	total, weighted, earlier := lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(0))
	k.Loop(vectors, func(i lanes.Scalar) {
		bytes := src.Add(i.Times(width)).Load().AsUint8s()
		earlier.Set(earlier.Get().Add(total.Get()))
		total.Set(total.Get().Add(bytes.DotProductQuads(k.Uint8(1))))
		weighted.Set(weighted.Get().Add(bytes.DotProductQuads(k.Bytes(4, 3, 2, 1))))
	})
	sums.Store(total.Get())
	sums.Plus(width).Store(weighted.Get())
	sums.Plus(2 * width).Store(earlier.Get())
}
