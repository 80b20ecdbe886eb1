//go:build linux && cgo

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// rewritten has OpenImageIO make a file from another.
func rewritten(from, name string, flags ...string) string {
	path := filepath.Join(scratch, name)
	slices.Concat(process{"oiiotool", from}, flags, process{"-o", path}).output()
	return path
}

func hasOpenImageIO() bool { return process{"oiiotool"}.ifInstalled() != nil }

// sky returns two HDR photographs side by side. Enlarging fills all the bits of a half, as a render does.
func sky(width, height int) *texture.Texture {
	return mosaic(mapped(set("hdr"), func(t *texture.Texture) *texture.Texture {
		return convert(t, texkiln.Options{Format: pixel.RGBA16F, Width: width / 2, Height: height, MipLevels: 1})
	}), width, height)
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
		if !hasOpenImageIO() {
			r.row(unjudged, name, "", "oiiotool (not installed)", "", "")
			continue
		}
		path := rewritten(saved("plain.exr", sky(width, height)), c.scheme+".exr", "--compression", c.scheme)
		buffer := make([]byte, 8*width*height)
		r.speed(name, contest{width * height, func() {
			reader := must(codec.OpenFile(path, texture.ReadOptions{Threads: c.threads}))
			check(reader.ReadRows(context.Background(), 0, 0, 0, buffer))
			check(reader.Close())
		}, peer("openexr").call(buffer, []byte(path+"\x00"), width, height, 0, 0), "OpenEXR", c.times, 0})
	}
}
