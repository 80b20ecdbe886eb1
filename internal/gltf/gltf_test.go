package gltf

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Views may overlap in any way, and an extension's may lie in another buffer than its view's.
func TestFreeingKeepsEveryOtherView(t *testing.T) {
	random, saved := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		s := &store{}
		for range 2 {
			b := &buffer{stored: true, data: make([]byte, 200)}
			for i := range b.data {
				b.data[i] = byte(random.Uint32())
			}
			s.buffers = append(s.buffers, b)
		}
		newSpan := func() object {
			return object{"buffer": marshal(random.IntN(2)), "byteOffset": marshal(random.IntN(160)), "byteLength": marshal(1 + random.IntN(40))}
		}
		freed := map[int]bool{}
		for i := range 1 + random.IntN(8) {
			if s.views = append(s.views, newSpan()); random.IntN(4) == 0 {
				set(s.views[i], "extensions", object{"EXT_meshopt_compression": marshal(newSpan())})
			}
			if random.IntN(2) == 0 {
				freed[i] = true
			}
		}
		contents := func() (all []byte) {
			s.eachSpan(freed, func(_ object, at span) {
				all = append(append(all, byte(at.start%4)), s.buffers[at.buffer].data[at.start:at.end]...)
			})
			return all
		}
		before := contents()
		if s.free(freed); !bytes.Equal(contents(), before) {
			t.Fatalf("freeing %v changed the bytes or the alignment of another view: %s", freed, marshal(s.views))
		}
		saved += 400 - len(s.buffers[0].data) - len(s.buffers[1].data)
	}
	if saved < 2000*10 {
		t.Errorf("only %d bytes were freed", saved)
	}
}

func TestKindsOfSlots(t *testing.T) {
	for material, want := range map[string]recipe.Kind{
		`{"emissiveTexture": {"index": 0}}`: recipe.Color,
		`{"normalTexture": {"index": 0.0}}`: recipe.NormalMap,
		`{"occlusionTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}`:              recipe.Data,
		`{"extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}, "sheenRoughnessTexture": {"index": 0}}}}`: recipe.Color,
		`{"emissiveTexture": {"index": 0}, "occlusionTexture": {"index": 0}}`:                                                 recipe.Auto,
		`{"emissiveTexture": {"index": 0}, "extensions": {"VRMC_materials_mtoon": {"normalTexture": {"index": 0}}}}`:          recipe.Auto,
		`{"emissiveTexture": {"index": 0}, "extensions": {"ACME_layers": {"layers": [{"mask": {"index": 0}}]}}}`:              recipe.Auto,
		`{"emissiveTexture": {"index": 7}}`: recipe.Auto,
	} {
		materials := objects(object{"m": []byte("[" + material + "]")}, "m")
		if got, why := textureUses(materials, 1)[0].kind(); got != want || (why == "") != (want != recipe.Auto) {
			t.Errorf("%s: got %v (%q), want %v", material, got, why, want)
		}
	}
}

func TestALieIsRefusedBeforeTheBytesAreRead(t *testing.T) {
	const size, lie = 8 << 20, 1 << 30
	model := func(buffers string) string { return `{"asset":{"version":"2.0"},"buffers":[` + buffers + `]}` }
	glb := func(buffer string, moreInAll, moreInChunk int) string {
		text := model(buffer)
		word := func(n int) string { return string(le.AppendUint32(nil, uint32(n))) }
		return magic + word(2) + word(28+len(text)+size+moreInAll) + word(len(text)) + jsonChunk + text +
			word(size+moreInChunk) + binaryChunk + strings.Repeat("\x00", size)
	}
	const named = `{"uri":"a.bin","byteLength":4}`
	folder := t.TempDir()
	for name, c := range map[string]struct {
		file, want string
		reads      uint64
	}{
		"length":           {glb(`{"byteLength":4}`, lie, 0), "cut short", 0},
		"chunk":            {glb(`{"byteLength":4}`, 0, lie), "a chunk needs", 0},
		"buffer":           {glb(`{"byteLength":1e9}`, 0, 0), "needs 1000000000 bytes", 0},
		"file":             {model(`{"uri":"a.bin","byteLength":1e9}`), "needs 1000000000 bytes", 0},
		"one file for all": {model(strings.Repeat(named+",", 300) + named), "past the limit", size},
	} {
		path := filepath.Join(folder, "a.glb")
		if err := errors.Join(os.WriteFile(path, []byte(c.file), 0o666), os.WriteFile(filepath.Join(folder, "a.bin"), make([]byte, size), 0o666)); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := Open(path)
		if err == nil {
			_, err = m.loadBuffers()
		}
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.want) || taken > c.reads+size/2 {
			t.Errorf("%s took %d bytes, and gave the error %v", name, taken, err)
		}
	}
}

func FuzzModel(f *testing.F) {
	text := `{"asset":{"version":"2.0"},"buffers":[{"byteLength":16}],"bufferViews":[{"buffer":0,"byteLength":14}],"images":[{"bufferView":0}],` +
		`"textures":[{"source":0,"sampler":0}],"samplers":[{}],"materials":[{"emissiveTexture":{"index":0}}]}`
	var file bytes.Buffer
	seed := &Model{}
	if err := seed.parse([]byte(text)); err != nil {
		f.Fatal(err)
	}
	if err := seed.write(&file, []*buffer{{object{}, []byte("P6 1 1 255\nabc  "), true}}, true); err != nil {
		f.Fatal(err)
	}
	f.Add(file.Bytes())
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		m := &Model{folder: folder}
		if m.load(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), false) != nil {
			return
		}
		_, write, err := m.Convert(t.Context(), Settings{Binary: true, Options: texkiln.Options{Limits: texture.Limits{MaxEdge: 64}}})
		if err == nil && write(io.Discard) != nil {
			t.Error("a model that was converted could not be written")
		}
	})
}
