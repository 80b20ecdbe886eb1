// Command d3dx9tex is d3dx9tex.dll, which exports the texture functions of
// D3DX9 to C and C++ programs. It passes each call to packages d3dx and dx9.
//
// build.sh, in this folder, makes the DLL, and links the same code into the
// d3dx9_43.dll of the folder dropin. docs/dll.md says how to use them.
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
