//go:build linux && cgo

package main

/*
#cgo CFLAGS: -O3 -march=native
#cgo LDFLAGS: -ldl -lm
#include "peers.h"
*/
import "C"

import (
	"log"
	"unsafe"

	"github.com/texkiln/texkiln/texture"
)

// A peer is the name of a C function with the signature in peers.h. Those in
// peers.c call Debian's packages. Peers that are in no package are looked for in
// the libraries that -peers names.
type peer string

const stbDXT peer = "stb_dxt"

func loadPeers(libraries []string) {
	for _, path := range libraries {
		if C.load_library(C.CString(path)) == 0 {
			log.Fatalf("cannot load %s", path)
		}
	}
}

func (p peer) function() C.peer { return C.find_peer(C.CString(string(p))) }

func (p peer) installed() bool { return p.function() != nil }

// call returns a function that runs the peer once, or nil if it is not installed.
func (p peer) call(dst, src []byte, width, height, a, b int) func() {
	f := p.function()
	if f == nil {
		return nil
	}
	return func() {
		C.call_peer(f, (*C.uint8_t)(unsafe.Pointer(&src[0])), (*C.uint8_t)(unsafe.Pointer(&dst[0])), C.int(width), C.int(height), C.int(a), C.int(b))
	}
}

// over is call for each picture of a set, into one buffer that is large enough for any result.
func (p peer) over(set []*texture.Texture, a, b int) func() {
	if !p.installed() {
		return nil
	}
	dst := make([]byte, 16*max(set[0].Width*set[0].Height, a*b)+16<<20)
	var calls []func()
	for _, t := range set {
		calls = append(calls, p.call(dst, t.Data, t.Width, t.Height, a, b))
	}
	return all(calls)
}

func all(calls []func()) func() {
	return func() {
		for _, call := range calls {
			call()
		}
	}
}
