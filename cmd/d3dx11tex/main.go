// Command d3dx11tex is d3dx11tex.dll, which exports the texture functions of
// D3DX11 to C and C++ programs. It passes each call to packages d3dx11 and dx11.
//
// cmd/d3dx9tex/build.sh makes the DLL and its import library, and
// docs/d3dx11.md says how to link it.
package main

import (
	"fmt"
	"os"
)

// main runs only if this is built as a program, which is of no use.
func main() {
	fmt.Fprintln(os.Stderr, "d3dx11tex is a Windows DLL: build it with cmd/d3dx9tex/build.sh")
	os.Exit(2)
}
