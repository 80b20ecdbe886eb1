// Command d3dx9tex is d3dx9tex.dll, which exports the texture functions of
// D3DX9 to C and C++ programs. It passes each call to packages d3dx and dx9.
//
// It is the only part of the module that needs cgo. build.sh, in this folder,
// makes the DLL and its import library, and docs/dll.md says how to link it.
package main

import (
	"fmt"
	"os"
)

// main runs only if this is built as a program, which is of no use.
func main() {
	fmt.Fprintln(os.Stderr, "d3dx9tex is a Windows DLL: build it with cmd/d3dx9tex/build.sh")
	os.Exit(2)
}
