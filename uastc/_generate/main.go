// Command _generate writes the kernels of package uastc.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("read")
	f.PaddedKernel("decodeBlocks", "decodes blocks of any mode.", decode)
	f.Kernel("toASTC", "repacks blocks as ASTC's.", toASTC)
	f.Kernel("toBC7", "transcodes blocks to BC7.", toBC7)
	f.Write()

	f = lanes.NewFile("write")
	f.PaddedKernel("encodeBlocks", "encodes blocks, with no hints.", encode)
	f.Kernel("hintBlocks", "gives blocks their hints.", hint)
	f.Write()
}
