package recipe_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

func Example() {
	r := recipe.Recipe{Format: pixel.BC7, MaxSize: 1024}
	if err := r.Set("edge", "wrap"); err != nil {
		fmt.Println(err)
	}
	fmt.Print(r)
	// Output:
	// format = "BC7"
	// max-size = "1024"
	// edge = "wrap"
	// format-tag = "format"
}

// eachChange yields a recipe for each field, in which that alone is set.
func eachChange(yield func(string, recipe.Recipe) bool) {
	set := func(v reflect.Value, name string) {
		switch {
		case name == "Swizzle", name == "For", name == "Layer":
			v.SetString("bgr1")
		case name == "ChannelWeights":
			v.SetString("3,6,1")
		case name == "Channel":
			v.SetUint('g')
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		case v.CanInt():
			v.SetInt(3)
		case v.CanUint():
			v.SetUint(1)
		case v.CanFloat():
			v.SetFloat(1.0 / 3)
		default:
			v.Set(reflect.New(v.Type().Elem()))
		}
	}
	for field := range reflect.TypeFor[recipe.Recipe]().Fields() {
		var r recipe.Recipe
		set(reflect.ValueOf(&r).Elem().FieldByIndex(field.Index), field.Name)
		yield(field.Name, r)
	}
	for field := range reflect.TypeFor[recipe.HeightMap]().Fields() {
		r := recipe.Recipe{HeightMap: new(recipe.HeightMap)}
		set(reflect.ValueOf(r.HeightMap).Elem().FieldByIndex(field.Index), field.Name)
		yield(field.Name, r)
	}
}

func TestEveryFieldSurvivesTextAndChangesTheHash(t *testing.T) {
	hashes := map[[32]byte]string{recipe.Recipe{}.Hash(): "nothing"}
	for name, r := range eachChange {
		if got, err := recipe.Parse(r.String()); err != nil || !reflect.DeepEqual(got, r) {
			t.Errorf("%s: %q came back as %q (error %v)", name, r, got, err)
		}
		if other, taken := hashes[r.Hash()]; taken {
			t.Errorf("%s hashes as %s does", name, other)
		}
		hashes[r.Hash()] = name
	}
}

func TestSpellings(t *testing.T) {
	for text, want := range map[string]recipe.Recipe{
		"format = auto":                      {AutoFormat: true},
		"format = auto\nformat = bc3n":       {Format: pixel.BC3, FormatTag: recipe.TagLinear, DXT5nm: true},
		"format = dxt5nm\nformat = bc7":      {Format: pixel.BC7, FormatTag: recipe.TagAuto},
		"format = BC7_UNORM":                 {Format: pixel.BC7, FormatTag: recipe.TagLinear},
		"format = BC7_UNORM_SRGB":            {Format: pixel.BC7SRGB, FormatTag: recipe.TagSRGB},
		"alpha-threshold = 0":                {AlphaThreshold: recipe.NoHoles},
		"kind=Colour\r\n\r\nmip-levels = 1":  {Kind: recipe.Color, MipLevels: 1},
		"color-key = #ff00ff":                {ColorKey: 0xFFFF00FF},
		"swizzle = bgr\nswizzle = \"\"":      {},
		"height-invert = false":              {},
		"height-invert = true":               {HeightMap: &recipe.HeightMap{Invert: true}},
		"height-amplitude = 0":               {HeightMap: &recipe.HeightMap{Amplitude: math.SmallestNonzeroFloat64}},
		"height-channel = a\nheight-map = 1": {HeightMap: &recipe.HeightMap{Channel: 'a'}},
	} {
		if got, err := recipe.Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %q (error %v)", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"widht = 3":             `there is no option "widht"`,
		"width":                 "key = value",
		"width = -1":            `width: "-1" is not a whole number`,
		"edge = round":          "is not clamp, wrap or mirror",
		"exposure = 65":         "outside -64 to 64",
		"scale = NaN":           "scale is NaN",
		"flip-x = maybe":        "not true or false",
		"scale = 2\nwidth = 10": "a scale is given, and also a width",
	} {
		if _, err := recipe.Parse(text); !errors.Is(err, recipe.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave the error %v, want %q", text, err, want)
		}
	}
}

func TestSettingACopyLeavesTheOriginal(t *testing.T) {
	original := recipe.Recipe{HeightMap: &recipe.HeightMap{Amplitude: 2}}
	other := original
	if err := other.Set("height-amplitude", "tall"); err == nil || other != original {
		t.Errorf("a bad value left %q (error %v)", other, err)
	}
	if err := other.Set("height-amplitude", "5"); err != nil || original.HeightMap.Amplitude != 2 || other.HeightMap.Amplitude != 5 {
		t.Errorf("the amplitudes are %v and %v (error %v)", original.HeightMap.Amplitude, other.HeightMap.Amplitude, err)
	}
}
