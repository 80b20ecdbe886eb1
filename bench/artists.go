//go:build linux && cgo

package main

import (
	"encoding/binary"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/texture"
)

// artistJobs open the kinds of file that texkiln cannot write.
func artistJobs() (jobs []job) {
	add := func(name string, save func(*texture.Texture) string) {
		jobs = append(jobs, job{"Open " + name, func(t *texture.Texture) func() {
			path := save(t)
			return func() { must(texkiln.Open(path)) }
		}})
	}
	for extension, encode := range map[string]func(*texture.Texture) []byte{"psd": photoshop, "pvr": powerVR} {
		add(extension, func(t *texture.Texture) string {
			path := filepath.Join(scratch, "sweep."+extension)
			check(os.WriteFile(path, encode(t), 0o666))
			return path
		})
	}
	if !hasOpenImageIO() {
		log.Print("oiiotool is not installed, so TIFF and the other compressions of OpenEXR are left out")
		return jobs
	}
	for _, line := range []string{
		"exr --compression none", "exr --compression rle", "exr --compression zips", "exr --compression piz", "exr --compression pxr24",
		"exr --compression b44", "exr --compression dwaa", "exr --compression dwab", "exr -d float --compression piz", "exr --tile 64 64 --compression zip",
		"tif --compression lzw", "tif --ch R,G,B --compression jpeg", "tif --ch R,G,B --attrib tiff:ColorSpace CMYK --compression none",
		"tif --attrib tiff:bigtiff 1 --compression zip",
	} {
		words := strings.Fields(line)
		add(line, func(t *texture.Texture) string {
			from := map[string]string{"exr": "plain.exr", "tif": "plain.png"}[words[0]]
			return rewritten(saved(from, t), "sweep."+words[0], words[1:]...)
		})
	}
	return jobs
}

func powerVR(t *texture.Texture) []byte {
	head := []byte("PVR\x03\x00\x00\x00\x00rgba\x08\x08\x08\x08")
	return append(must(binary.Append(head, binary.LittleEndian, []uint32{0, 0, uint32(t.Height), uint32(t.Width), 1, 1, 1, 1, 0})), t.Data...)
}

// photoshop returns RGBA8 as a run-length coded picture with transparency.
func photoshop(t *texture.Texture) []byte {
	be := binary.BigEndian
	file := must(binary.Append([]byte("8BPS\x00\x01\x00\x00\x00\x00\x00\x00\x00\x04"), be, []uint32{uint32(t.Height), uint32(t.Width), 8<<16 | 3, 0, 0, 6, 2, 0xFFFF<<16 | 1}))
	var rows []byte
	for i := range 4 * t.Height {
		row, start := t.Surface(0, 0).Row(i%t.Height, 0)[i/t.Height:], len(rows)
		startsRun := func(x int) bool { return x+2 < t.Width && row[4*x] == row[4*x+4] && row[4*x] == row[4*x+8] }
		for x := 0; x < t.Width; {
			n := 1
			if startsRun(x) {
				for n < 128 && x+n < t.Width && row[4*(x+n)] == row[4*x] {
					n++
				}
				rows, x = append(rows, byte(1-n), row[4*x]), x+n
				continue
			}
			for n < 128 && x+n < t.Width && !startsRun(x+n) {
				n++
			}
			for rows = append(rows, byte(n-1)); n > 0; n, x = n-1, x+1 {
				rows = append(rows, row[4*x])
			}
		}
		file = be.AppendUint16(file, uint16(len(rows)-start))
	}
	return append(file, rows...)
}
