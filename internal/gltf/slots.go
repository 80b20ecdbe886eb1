package gltf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/recipe"
)

// A use is a set of the things that materials read from an image.
type use uint8

const (
	color       use = 1 << iota
	normals         // a normal map
	data            // other values in red, green or blue
	coverage        // alpha as opacity
	dataInAlpha     // alpha as anything else
	unknown         // whatever an extension that we do not know reads
)

// slots says what each texture of a material is, by the specification and Khronos's extensions.
var slots = [...]struct {
	use   use
	names string
}{
	{color | coverage, "baseColor diffuse"},
	{color, "emissive specularColor sheenColor diffuseTransmissionColor"},
	{color | dataInAlpha, "specularGlossiness"},
	{normals, "normal clearcoatNormal"},
	{data, "metallicRoughness occlusion clearcoat clearcoatRoughness transmission thickness iridescence iridescenceThickness anisotropy"},
	{dataInAlpha, "specular sheenRoughness diffuseTransmission"},
}

func slotUse(key string) use {
	for _, slot := range slots {
		if name, ok := strings.CutSuffix(key, "Texture"); ok && slices.Contains(strings.Fields(slot.names), name) {
			return slot.use
		}
	}
	return unknown
}

// textureUses returns what the materials read from each of so many textures.
func textureUses(materials []object, textures int) []use {
	uses := make([]use, textures)
	for _, material := range materials {
		ignored := coverage
		if mode := field[string](material, "alphaMode"); mode == "MASK" || mode == "BLEND" {
			ignored = 0
		}
		note := func(holder object) {
			for key := range holder {
				if at, ok := index(field[object](holder, key), "index", textures); ok {
					uses[at] |= slotUse(key) &^ ignored
				}
			}
		}
		note(material)
		note(field[object](material, "pbrMetallicRoughness"))
		extensions := field[object](material, "extensions")
		for name, text := range extensions {
			if strings.HasPrefix(name, "KHR_materials_") {
				note(field[object](extensions, name))
				continue
			}
			for _, match := range anyIndex.FindAllSubmatch(text, -1) {
				if at, err := strconv.Atoi(string(match[1])); err == nil && at < textures {
					uses[at] |= unknown
				}
			}
		}
	}
	return uses
}

// anyIndex finds what may name a texture, at any depth of an extension that is not known.
var anyIndex = regexp.MustCompile(`"index"\s*:\s*(\d+)`)

// kind returns what an image of these uses is, or else why it cannot be converted.
func (u use) kind() (kind recipe.Kind, whyNot string) {
	switch {
	case u == 0:
		return recipe.Auto, "no material uses it"
	case u&unknown != 0:
		return recipe.Auto, "an extension that is not known uses it"
	case u&color != 0 && u&(normals|data) != 0:
		return recipe.Auto, "it is used both as colour and as data, and a KTX2 can be tagged as only one"
	case u&color != 0:
		return recipe.Color, ""
	case u&^dataInAlpha == normals:
		return recipe.NormalMap, ""
	}
	return recipe.Data, ""
}
