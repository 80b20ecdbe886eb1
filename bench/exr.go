//go:build linux && cgo

package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// rewritten has a program make a file from another, or returns nothing if it is not installed.
func rewritten(name string, p process) string {
	path := filepath.Join(scratch, name)
	if p.ifInstalled() == nil {
		return ""
	}
	append(p, path).output()
	return path
}

// openEXR times the reader on half RGB that OpenImageIO has compressed. Both contenders read from the
// page cache into a buffer that they are given.
func openEXR(r *report) {
	const width, height = 2048, 1024
	for _, c := range []struct {
		scheme  string
		threads int
		times   float64
	}{{"zip", 1, 1}, {"piz", 1, 1.5}, {"dwaa", 1, 1.5}, {"zip", 2, 1.8}, {"piz", 2, 2.7}, {"dwaa", 2, 2.7}} {
		name := fmt.Sprint("OpenEXR ", c.scheme, map[int]string{2: ", two threads against its one"}[c.threads])
		if !selected.MatchString(name) {
			continue
		}
		// Enlarging fills all the bits of a half, as a render or a stitched panorama does.
		photos := mapped([]string{"memorial.hdr", "BigTree.hdr"}, hdrAsStored)
		for i, t := range photos {
			photos[i] = convert(t, texkiln.Options{Format: pixel.RGBA16F, Width: width / 2, Height: height, MipLevels: 1})
		}
		plain := saved("plain.exr", mosaic(photos, width, height))
		path := rewritten(c.scheme+".exr", process{"oiiotool", plain, "--compression", c.scheme, "-o"})
		if path == "" {
			r.row(unjudged, name, "", "oiiotool (not installed)", "", "")
			continue
		}
		buffer := make([]byte, 8*width*height)
		r.speed(name, contest{width * height, func() {
			reader := must(codec.OpenFile(path, texture.ReadOptions{Threads: c.threads}))
			check(reader.ReadRows(context.Background(), 0, 0, 0, buffer))
			check(reader.Close())
		}, peer("openexr").call(buffer, []byte(path+"\x00"), width, height, 0, 0), "OpenEXR", c.times, 0})
	}
}
