package main

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/browsertest"
	"github.com/texkiln/texkiln/texture"
)

// squareModel is a square with a material. Its buffer, its images and more views are filled in.
const squareModel = `{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"extensionsUsed": ["ACME_unknown"], "extensions": {"ACME_unknown": {"id": 12345678901234567890123, "text": "<&>"}},
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
	{"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"}],
"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}}, "normalTexture": {"index": 1},
	"extensions": {"ACME_unknown": {"shineTexture": {"index": 3}}}}],
"samplers": [{"minFilter": 9729}], "textures": [{"source": 0}, {"source": 1}, {"source": 2, "sampler": 0}, {"source": 3}],
"bufferViews": [{"buffer": 0, "byteOffset": %d, "byteLength": 48, "target": 34962}, {"buffer": 0, "byteOffset": %d, "byteLength": 32, "target": 34962}%s],
"buffers": [{%s"byteLength": %d}], "images": [%s]}`

var modelImages = []string{"wall colour.png", "maps/b.png", "c.png", "d.png"}

func squareVertices() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0})
	return data
}

// models writes one model in three forms: with files, with data URIs, and as a GLB whose images come before its vertices.
func (s *shell) models() {
	s.paint("art/wall colour.png", 62, 62, func(x, y int) color.NRGBA { return color.NRGBA{wave(x, 62), wave(x, 62)/2 + wave(y, 62)/8, 72, 9} })
	s.paint("art/maps/b.png", 64, 64, ripple)
	s.paint("art/c.png", 64, 64, func(x, _ int) color.NRGBA { return color.NRGBA{255, 128 + wave(x, 64)/2, 40, 255} })
	s.run(0, "convert art/c.png -f rgba16 -o deep.png")
	s.write("art/c.png", s.read("deep.png"))
	s.flat("art/d.png", 4, 4, grey(9))
	s.write("art/square.bin", squareVertices())
	var files, inline, viewed []string
	var views string
	var chunk []byte
	for i, name := range modelImages {
		data := s.read("art/" + name)
		files = append(files, fmt.Sprintf(`{"uri": %q}`, strings.ReplaceAll(name, " ", "%20")))
		inline = append(inline, `{"uri": "data:image/png;base64,`+base64.StdEncoding.EncodeToString(data)+`"}`)
		viewed = append(viewed, fmt.Sprintf(`{"bufferView": %d, "mimeType": "image/png"}`, 2+i))
		views += fmt.Sprintf(`, {"buffer": 0, "byteOffset": %d, "byteLength": %d}`, len(chunk), len(data))
		chunk = append(append(chunk, data...), make([]byte, -len(data)&3)...)
	}
	s.write("art/files.gltf", fmt.Appendf([]byte("\uFEFF"), squareModel, 0, 48, "", `"uri": "square.bin", `, 80, strings.Join(files, ", ")))
	uri := `"uri": "data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString(squareVertices()) + `", `
	s.write("art/inline.gltf", fmt.Appendf(nil, squareModel, 0, 48, "", uri, 80, strings.Join(inline, ", ")))
	text := fmt.Appendf(nil, squareModel, len(chunk), len(chunk)+48, views, "", len(chunk)+80, strings.Join(viewed, ", "))
	text, chunk = append(text, bytes.Repeat([]byte{' '}, -len(text)&3)...), append(chunk, squareVertices()...)
	word := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	s.write("art/binary.glb", slices.Concat([]byte("glTF"), word(2), word(28+len(text)+len(chunk)), word(len(text)), []byte("JSON"), text, word(len(chunk)), []byte("BIN\x00"), chunk))
}

// views returns the text of a GLB, and the bytes of each of its views and of its images.
func (s *shell) views(path string) (text string, views, images [][]byte) {
	file := s.read(path)
	end := 20 + binary.LittleEndian.Uint32(file[12:])
	var model struct {
		BufferViews []struct{ ByteOffset, ByteLength int }
		Images      []struct{ BufferView int }
	}
	s.must(json.Unmarshal(file[20:end], &model))
	for _, v := range model.BufferViews {
		views = append(views, file[end+8:][v.ByteOffset:][:v.ByteLength])
	}
	for _, image := range model.Images {
		images = append(images, views[image.BufferView])
	}
	return string(file[20:end]), views, images
}

func TestModelsKeepAllButTheirImages(t *testing.T) {
	s := start(t)
	s.models()
	for _, name := range []string{"files.gltf", "inline.gltf", "binary.glb"} {
		s.run(0, "convert art/"+name+" -o small.glb --target web --force", "3 of 4 images", "image 3", "extension that is not known")
		text, views, images := s.views("small.glb")
		if !bytes.Equal(slices.Concat(views[0], views[1]), squareVertices()) || !bytes.Equal(images[3], s.read("art/d.png")) {
			t.Errorf("%s: the vertices changed, or the image of an unknown extension", name)
		}
		for _, want := range []string{`12345678901234567890123,"text":"<&>"`, `"extensionsRequired":["KHR_texture_basisu"]`, `{"source":3}`} {
			if !strings.Contains(text, want) {
				t.Errorf("%s: no %s in %s", name, want, text)
			}
		}
		if bytes.Count(s.read("small.glb"), []byte("IHDR")) != 1 {
			t.Errorf("%s: old images remain", name)
		}
		// The colour model, primaries and transfer function, by the extension's numbers.
		for i, want := range []struct {
			tags   string
			levels int
		}{{"\xA3\x01\x02", 7}, {"\xA6\x00\x01", 7}, {"\xA6\x00\x01", 1}} {
			got, err := texkiln.Decode(bytes.NewReader(images[i]))
			s.must(err)
			tags := images[i][binary.LittleEndian.Uint32(images[i][48:])+12:][:3]
			if got.Shape != texture.Flat || got.Width != 64 || got.Levels != want.levels || string(tags) != want.tags {
				t.Errorf("%s: image %d is %v with tags %x", name, i, got.Desc, tags)
			}
		}
	}
	s.run(0, "convert art/binary.glb -o flipped.glb --flip-green")
	_, _, plain := s.views("small.glb")
	_, _, flipped := s.views("flipped.glb")
	for i := range plain {
		if same, isNormals := bytes.Equal(plain[i], flipped[i]), i == 1; same == isNormals {
			t.Errorf("--flip-green leaves image %d alone: %v", i, same)
		}
	}
	s.run(1, "convert art/binary.glb -o x.glb -f bc7", "only etc1s and uastc")
	s.run(2, "convert art/binary.glb -o x.dds", ".glb or .gltf")
}

func TestModelsReadNothingOutsideTheirFolder(t *testing.T) {
	s := start(t)
	s.models()
	s.write("secret.png", s.read("art/d.png"))
	here, _ := os.Getwd()
	uris := []string{"../secret.png", "%2E%2E/secret.png", `..\\secret.png`, here + "/secret.png", "file://" + here + "/secret.png", "http://127.0.0.1:9/a.png", "//127.0.0.1/a.png", "none.png"}
	if os.Symlink("../secret.png", "art/link.png") == nil {
		uris = append(uris, "link.png")
	}
	for _, uri := range uris {
		s.write("art/bad.gltf", bytes.Replace(s.read("art/files.gltf"), []byte("d.png"), []byte(strings.ReplaceAll(uri, here, strings.ReplaceAll(here, `\`, "/"))), 1))
		s.run(1, "convert art/bad.gltf -o out/bad.glb", "bad.gltf", ".png")
	}
	s.write("art/short.glb", s.read("art/binary.glb")[:900])
	s.run(1, "convert art/short.glb -o out/bad.glb", "cut short")
	if _, err := os.Stat("out/bad.glb"); err == nil {
		t.Error("a model was written")
	}
}

func TestModelsInAProject(t *testing.T) {
	s := start(t)
	s.models()
	s.write("texkiln.toml", []byte("input = \"art\"\n[[rule]]\nmatch = \"*.png\"\nskip = true\n[[rule]]\nmatch = \"*.{gltf,glb}\"\ntarget = \"web\"\n"))
	s.run(0, "build --report report.html", "3 files converted")
	if row := s.reportRows("report.html")[0]; row.CompressedBytes == 0 || row.CompressedBytes > row.OutputBytes {
		t.Errorf("a model of %d bytes compresses to %d", row.OutputBytes, row.CompressedBytes)
	}
	s.holds("build", "binary.glb", "files.glb", "inline.glb")
	s.run(0, "build --check")
	s.flat("art/c.png", 8, 8, grey(200))
	s.run(0, "build", "1 file converted", "files.glb")
}

const validator = `
const validator = require("gltf-validator"), fs = require("fs")
for (const path of process.argv.slice(1))
	validator.validateBytes(new Uint8Array(fs.readFileSync(path))).then(report => {
		for (const m of report.issues.messages) if (m.severity == 0) console.log(path, m.code, m.pointer, m.message)
		console.log(report.issues.numErrors + " errors")
	})
`

func TestOurModelsAreValidAndLookTheSame(t *testing.T) {
	s := start(t)
	s.models()
	browsertest.Package(t, "gltf-validator")
	outputs := []string{"out/binary.glb", "out/files.glb", "out/inline.glb", "out/text.gltf"}
	s.run(0, "convert art --exclude *.png --target web -o out/", "3 files converted")
	s.run(0, "convert art/binary.glb -o out/text.gltf")
	out, err := exec.CommandContext(t.Context(), "node", append([]string{"-e", validator}, outputs...)...).CombinedOutput()
	if err != nil || string(out) != strings.Repeat("0 errors\n", len(outputs)) {
		t.Errorf("gltf-validator (error: %v):\n%s", err, out)
	}
	var scenes []scene
	for _, output := range outputs {
		scenes = append(scenes, scene{"model", []string{"art/binary.glb"}, output})
	}
	s.drawAlike(scenes, 4)
}
