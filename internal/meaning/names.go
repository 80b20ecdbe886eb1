package meaning

import (
	"slices"
	"strings"
	"unicode"

	"github.com/texkiln/texkiln/internal/target"
)

// A claim is what the last word of a name says, and what the texels must be like for it to hold.
type claim uint8

const (
	nothing    claim = iota
	colour           // whatever the texels
	normals          // if they could be normals
	anyData          // whatever the texels, since no picture is named so
	greyData         // if they are grey and opaque, since the word also names things: gas_mask, rusty_metal
	maskData         // the same, or if they are a silhouette, or are packed
	packedData       // if they look like masks side by side, unlike robot_arm
)

// habits lists the words of Substance, Unreal, Unity, Godot, Blender, glTF's exporters, the
// libraries of scanned materials, and Bethesda's, id's and Valve's engines.
var habits = [...]struct {
	claim claim
	words string
}{
	{colour, "albedo basecolor basecolour diffuse diff dif color colour col emissive emission emit glow"},
	{normals, "n nm nrm nrml nor norm nml normal normals normalbump local ddn ddna nh nx msn tsn"},
	{anyData, "roughness gloss glossy glossiness smoothness metalness occlusion ambientocclusion ao displacement heightfield " +
		"orm orme rma rmo mra mrao mro aorm rmao rmaos occlusionroughnessmetallic metallicroughness roughnessmetallic " +
		"roughnessmetal metalrough roughmetal metallicsmoothness specgloss pbrdata maskmap colormask colourmask " +
		"colorizationmask colourisationmask dirtmask anisotropy splatmap flowmap heightmap"},
	{packedData, "arm rm mr ms orh"},
	{maskData, "s spec specular mask masks metallic thickness transmission clearcoat iridescence splat"},
	{greyData, "bump rough rgh metal met mtl occ height hgt h disp depth parallax p m em r o specularity " +
		"cavity curvature opacity alpha transparency reflectivity reflection refl"},
}

// fillers may follow the word that counts. They are sizes, numbers, variants and extensions.
const fillers = "map maps tex texture img image lod v k x px bit final png jpg jpeg tga tif tiff bmp psd exr dds"

var greens = [...]string{target.GreenDown: "dx directx", target.GreenUp: "gl ogl opengl"}

// A name is what a file's name says.
type name struct {
	claim claim
	word  string
	green target.Green
}

func readName(path string) (n name) {
	base := path[strings.LastIndexAny(path, `/\`)+1:]
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		base = base[:dot]
	}
	words := split(base)
	for i := len(words) - 1; i >= 0; i-- {
		word := words[i].text
		if i > 0 && (word == "gl" && words[i-1].text == "open" || word == "x" && words[i-1].text == "direct") {
			i--
			word = words[i].text + word
		}
		if green := slices.IndexFunc(greens[:], func(list string) bool { return has(list, word) }); green > 0 {
			n.green = target.Green(green)
			continue
		}
		// Two words may be one, as in Base_Color, and a long word may end a longer one, as in brickroughness.
		if i > 0 && n.find(func(known string) bool { return len(known) > 6 && known == words[i-1].text+word }) {
			break
		}
		if has(fillers, word) {
			continue
		}
		// A lone letter counts only after another word, and apart from it: wood_m, but not WoodM.
		if len(word) > 1 || i > 0 && words[i].apart {
			n.findWord(word)
		}
		break
	}
	return n
}

func (n *name) findWord(word string) {
	stems := []string{word, strings.TrimSuffix(word, "map")}
	for green, list := range greens {
		for suffix := range strings.FieldsSeq(list) {
			if stem, found := strings.CutSuffix(word, suffix); found && strings.HasPrefix(stem, "n") {
				stems, n.green = append(stems, stem), target.Green(green)
			}
		}
	}
	if !n.find(func(known string) bool { return slices.Contains(stems, known) }) {
		n.find(func(known string) bool { return len(known) > 5 && strings.HasSuffix(stems[1], known) })
	}
}

// find takes the first known word that matches.
func (n *name) find(matches func(known string) bool) bool {
	for _, habit := range habits {
		for known := range strings.SplitSeq(habit.words, " ") {
			if matches(known) {
				n.claim, n.word = habit.claim, known
				return true
			}
		}
	}
	return false
}

func has(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// A part is a run of letters, in lower case.
type part struct {
	text  string
	apart bool // a separator stands before it
}

// split cuts a name at whatever is not a letter, and where its case shows a new word: RockAO, AOMap.
func split(base string) (parts []part) {
	letters, start := []rune(base), 0
	at := func(i int, is func(rune) bool) bool { return i >= 0 && i < len(letters) && is(letters[i]) }
	for i := range len(letters) + 1 {
		hump := at(i, unicode.IsUpper) && (at(i-1, unicode.IsLower) || at(i-1, unicode.IsUpper) && at(i+1, unicode.IsLower))
		if at(i, unicode.IsLetter) && !hump {
			continue
		}
		if i > start {
			apart := !at(start-1, unicode.IsLetter) && !at(start-1, unicode.IsDigit)
			parts = append(parts, part{strings.ToLower(string(letters[start:i])), apart})
		}
		if start = i; !hump {
			start++
		}
	}
	return parts
}
