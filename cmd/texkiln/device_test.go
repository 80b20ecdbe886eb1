package main

import (
	"bytes"
	"strings"
	"testing"
)

func TestWithoutItsGPUTheCPUCompresses(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/b.png")
	s.run(0, "convert art -f bc1 -o cpu/ --json")
	s.object(`{"device":"cpu"}`)
	s.run(0, "convert art -f bc1 -o gpu/ --json --device vulkan --adapter no-such-GPU", "in all, the CPU compressed 2 textures")
	if s.object(`{"device":"cpu"}`); strings.Count(s.err, "in place of the GPU: ") != 1 || strings.Count(s.out, "in place of the GPU: ") != 2 {
		t.Errorf("want the reason printed once, and in each record:\n%s%s", s.out, s.err)
	}
	if !bytes.Equal(s.read("cpu/a.dds"), s.read("gpu/a.dds")) {
		t.Error("the files differ")
	}
	s.run(0, "convert art -f bc1 -o cpu/ --update --device vulkan --adapter no-such-GPU", "2 up to date")
	if s.run(0, "convert art -f rgba8 -o plain/ --json --device vulkan --adapter no-such-GPU"); strings.Contains(s.out+s.err, "GPU") || strings.Contains(s.out, "device") {
		t.Errorf("nothing was compressed, but:\n%s%s", s.out, s.err)
	}
	s.run(2, "convert art --adapter 0", "--adapter needs --device vulkan")
	s.run(0, "texconv -f BC7_UNORM -gpu 99 -o texconv art/a.png", "WARNING: the CPU made the same blocks")
	if s.run(0, "texconv -f BC7_UNORM -gpu 99 -nogpu -y -o texconv art/a.png"); strings.Contains(s.out, "WARNING") {
		t.Errorf("-nogpu was not heeded:\n%s", s.out)
	}
}

func TestACacheKeepsNoWordOfAGPU(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	const project = "input = 'art'\nformat = 'bc3'\ncache = 'cache'\ndevice = 'vulkan'\nadapter = 'no-such-GPU'\n"
	s.write("texkiln.toml", []byte(project))
	s.run(0, "build", "in place of the GPU")
	s.run(0, "build --emit ninja", " --device=vulkan --adapter=no-such-GPU ")
	s.write("texkiln.toml", []byte(project+"output = 'cached'\n"))
	if s.run(0, "build --json", "0 warnings"); strings.Contains(s.out, "device") {
		t.Errorf("nothing was compressed, but: %s", s.out)
	}
	s.object(`{"cached":true}`)
	s.write("texkiln.toml", []byte(project+"output = 'overruled'\n"))
	s.run(0, "build --device cpu --cache other", "1 file converted", "0 warnings")
}
