package meaning_test

import (
	"math"
	"testing"

	"github.com/texkiln/texkiln/internal/meaning"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

type picture func(i int) [4]byte

func vector(i int) (x, y, z float64) {
	x, y = 0.6*math.Sin(float64(i)*1.3), 0.6*math.Cos(float64(i)*0.7)
	return x, y, math.Sqrt(1 - x*x - y*y)
}

func code(v float64) byte { return byte(127.5*v + 128) }

var (
	normals picture = func(i int) [4]byte { x, y, z := vector(i); return [4]byte{code(x), code(y), code(z), 255} }
	long    picture = func(i int) [4]byte { x, y, _ := vector(i); return [4]byte{code(1.5 * x), code(1.5 * y), 255, 255} }
	pairs   picture = func(i int) [4]byte { x, y, _ := vector(i); return [4]byte{code(x), code(y), 0, 255} }
	moved   picture = func(i int) [4]byte { x, y, _ := vector(i); return [4]byte{255, code(y), 0, code(x)} }
	anyWay  picture = func(i int) [4]byte {
		x, y, z := vector(i)
		return [4]byte{code(x), code(y), code(z * float64(i%2*2-1)), 255}
	}
	grey   picture = func(i int) [4]byte { return [4]byte{byte(i%200 + 20), byte(i%200 + 20), byte(i%200 + 21), 255} }
	sprite picture = func(i int) [4]byte { return [4]byte{90, 90, 90, byte(i % 2 * 255)} }
	packed picture = func(i int) [4]byte { return [4]byte{240, byte(i % 200), byte(i % 2 * 255), 255} }
	rust   picture = func(i int) [4]byte { return [4]byte{byte(140 + i%50), byte(80 + i%30), byte(50 + i%20), 255} }
	sky    picture = func(i int) [4]byte { return [4]byte{byte(90 + i%40), byte(135 + i%40), byte(215 + i%40), 255} }
)

func judge(notes texture.Notes, format pixel.Format, p picture) meaning.Verdict {
	q := meaning.Begin(meaning.Verdict{}, format, &notes)
	for i := 0; i < 3000 && q.Wants(); i++ {
		q.Add(p(i))
	}
	return q.Verdict()
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		texels picture
		want   recipe.Kind
		names  []string
	}{
		{long, recipe.NormalMap, []string{
			"a_n.png", "T_Rock_N.TGA", "a-nm.jpg", `dir\a_nrm.png`, "Bricks076_2K-PNG_NormalGL.png", "a_nor_gl_4k.exr", "a_normal_map.png",
			"anormalmap.png", "a_Normal.1001.png", "a_local.tga", "a_normal.png.dds", "a_Normal_OpenGL.png", "a_n_512x512.png", "a_normaldx.png",
		}},
		{long, recipe.Auto, []string{"sun.png", "n.png", "WoodN.png", "normal_wall.png", "a_n/rock.png"}},
		{rust, recipe.Data, []string{"a_orm.png", "a_Roughness.png", "aroughness.png", "RockAO.png", "a_occlusionRoughnessMetallic.png", "a_gloss_2.png", "a_MaskMap.png"}},
		{grey, recipe.Data, []string{"a_height.png", "a_rough_1k.jpg", "a_mask.png", "a_disp.png", "a_Metallic.png", "a_h.tga", "a_s.tga", "a_bump.png"}},
		{packed, recipe.Data, []string{"a_arm_2k.jpg", "a_mask.png", "a_MR.png"}},
		{rust, recipe.Auto, []string{"gas_mask.png", "rough_stone.png", "rusty_metal.png", "robot_arm.png", "button_normal.png", "platform.png", "cacao.png"}},
		{grey, recipe.Auto, []string{"button_normal.png", "rough_stone.png", "robot_arm.png", "rock_a.png"}},
		{sprite, recipe.Auto, []string{"gas_mask.png", "key_m.png"}},
		{sky, recipe.Auto, []string{"sky_n.png", "button_normal.png", "sky.png"}},
		{normals, recipe.NormalMap, []string{"", "rock.png", "a_bump.png", "a_mask.png"}},
		{normals, recipe.Color, []string{"a_albedo.png", "a_Base_Color.png", "emissive.png"}},
	} {
		for _, name := range c.names {
			if got := judge(texture.Notes{Name: name}, pixel.RGBA8, c.texels); got.Kind != c.want || (got.Reason == "") != (c.want == recipe.Auto) {
				t.Errorf("%s is %v because %q, want %v", name, got.Kind, got.Reason, c.want)
			}
		}
	}
}

func TestMarksComeBeforeNames(t *testing.T) {
	linear := texture.Notes{Name: "a_albedo.ktx2", Origin: texture.TextureFile, Curve: recipe.CurveNone}
	for name, c := range map[string]struct {
		got  meaning.Verdict
		want recipe.Kind
	}{
		"an sRGB format":         {judge(texture.Notes{Name: "a_n.dds"}, pixel.BC7SRGB, normals), recipe.Color},
		"a flag":                 {judge(texture.Notes{Kind: recipe.NormalMap}, pixel.BC1, rust), recipe.NormalMap},
		"integers":               {judge(texture.Notes{Name: "a_n.dds"}, pixel.RGBA8UI, normals), recipe.Data},
		"two channels":           {judge(texture.Notes{}, pixel.BC5, rust), recipe.Data},
		"two channels of a unit": {judge(texture.Notes{}, pixel.BC5, pairs), recipe.NormalMap},
		"a linear tag":           {judge(linear, pixel.BC7, rust), recipe.Data},
		"and normals":            {judge(linear, pixel.BC7, normals), recipe.NormalMap},
		"floats are linear":      {judge(linear, pixel.RGBA16F, rust), recipe.Color},
	} {
		if c.got.Kind != c.want {
			t.Errorf("%s: got %+v, want %v", name, c.got, c.want)
		}
	}
}

func TestLayoutsAndGreen(t *testing.T) {
	for want, p := range map[meaning.Layout]picture{
		meaning.Unit: normals, meaning.Loose: long, meaning.TwoChannels: pairs, meaning.DXT5nm: moved, meaning.ObjectSpace: anyWay,
	} {
		if got := judge(texture.Notes{Name: "a_n.dds"}, pixel.BC3, p); got.Kind != recipe.NormalMap || got.Layout != want {
			t.Errorf("got %+v, want layout %d", got, want)
		}
	}
	for name, want := range map[string]target.Green{
		"a_NormalGL.png": target.GreenUp, "a_nor_dx_1k.png": target.GreenDown, "a_normalgl.png": target.GreenUp, "a_n.png": target.AnyGreen,
	} {
		if got := judge(texture.Notes{Name: name}, pixel.RGB8, normals); got.Green != want {
			t.Errorf("%s: got %+v, want green %d", name, got, want)
		}
	}
}
