// Package texconv translates the command line of Microsoft's texconv into
// texkiln's options. It refuses, by name, a flag that they cannot express.
package texconv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/offload"
)

// A Command is a texconv command line.
type Command struct {
	// Base holds the options that are the same for every source.
	Base  texkiln.Options
	Write codec.WriteOptions
	// Processor is the GPU that the caller is to give to Base.
	Processor offload.Choice
	// Extension is that of the outputs, and Type the one that says what they hold.
	Extension, Type string

	Overwrite, NoLogo, Timing, Help, Version bool

	inputs, lists          []string
	recurse, keepTree      bool
	folder, prefix, suffix string
	lowerCase              bool

	format        target
	width, height int
	maxEdge       int
	levels        int
	heightEdge    texkiln.Edge
	key           uint32 // as 0xRRGGBB
	rotation      rotation
	paperWhite    float64 // in nits
	dithersBlocks bool
	// given holds the flags that were named, by their first names.
	given map[string]bool
}

// repeatable are the flags without a value that texconv takes more than once.
var repeatable = []string{"-srgb", "-srgbi", "-srgbo"}

// Parse reads the arguments after the program's name.
func Parse(args []string) (*Command, error) {
	c := &Command{Extension: ".dds", Type: ".dds", maxEdge: 16384, paperWhite: 200, given: map[string]bool{}}
	c.Base.ChannelWeights = perceptual
	c.Write.DDS.Dialect, c.Write.TGABareZeroAlpha = dds.Texconv, true
	if len(args) > 0 && strings.EqualFold(args[0], "help") {
		c.Help = true
		return c, nil
	}
	table := c.flags()
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--" {
			c.inputs = append(c.inputs, args[1:]...)
			break
		}
		f, value, attached := lookUp(table, arg)
		switch {
		case f == nil && strings.HasPrefix(arg, "-"):
			return nil, fmt.Errorf("unknown option %s", arg)
		case f == nil:
			c.inputs = append(c.inputs, arg) // also a path from the root, which names no option
			continue
		case f.refusal != "":
			return nil, fmt.Errorf("%s is not supported: %s", arg, f.refusal)
		case f.takes == nothing && attached:
			return nil, fmt.Errorf("%s: this option takes no value", arg)
		case f.takes != aValue && c.given[f.name()] && !slices.Contains(repeatable, f.name()):
			return nil, fmt.Errorf("%s is given twice", arg)
		case f.takes == aValue && !attached && len(args) == 1:
			return nil, fmt.Errorf("%s needs a value", arg)
		case f.takes == aValue && !attached:
			args, value = args[1:], args[1]
			arg += " " + value
		}
		if c.given[f.name()] = true; f.set != nil {
			if err := f.set(value); err != nil {
				return nil, fmt.Errorf("%s: %w", arg, err)
			}
		}
	}
	c.Help = c.Help || len(c.inputs)+len(c.lists) == 0 && !c.Version
	return c, c.settle()
}

// lookUp finds the flag that an argument names, and any value after ":" or "=".
func lookUp(table []flag, arg string) (f *flag, value string, attached bool) {
	name := arg
	if at := strings.IndexAny(arg, ":="); at >= 0 {
		name, value, attached = arg[:at], arg[at+1:], true
	}
	if rest, ok := strings.CutPrefix(name, "/"); ok {
		name = "-" + rest
	}
	name = strings.ToLower(name)
	for i := range table {
		if strings.Contains(table[i].names, name) && slices.Contains(strings.Fields(table[i].names), name) {
			return &table[i], value, attached
		}
	}
	return nil, "", false
}

// settle checks the flags against one another, and applies those that depend on others.
func (c *Command) settle() error {
	for _, pair := range [...][2]string{{"-dx9", "-dx10"}, {"-wrap", "-mirror"}, {"-alpha", "-pmalpha"}, {"-tu", "-tf"}} {
		if c.given[pair[0]] && c.given[pair[1]] {
			return fmt.Errorf("%s and %s exclude each other", pair[0], pair[1])
		}
	}
	if c.given["-nogpu"] {
		c.Processor, c.Base.AlphaWeight = offload.Choice{}, 0 // only texconv's GPU encoder weighs alpha
	}
	o := &c.Base
	if o.HeightMap != nil {
		if (c.given["-wrap"] || c.given["-mirror"]) && o.Edge != c.heightEdge {
			return errors.New("-nmap with one edge rule and -wrap or -mirror with the other is not supported")
		}
		o.Edge = c.heightEdge
	}
	o.Format, o.For = c.format.format, c.Type
	legacy := c.given["-dx9"]
	switch c.format.alias {
	case "BC3N", "DXT5NM":
		o.DXT5nm = true
	case "RXGB":
		o.Swizzle, c.Write.DDS.RXGB = swapRedAndAlpha(o.Swizzle), legacy
	case "Y210":
		c.Write.DDS.Y210 = true
	case "RGB24":
		if legacy {
			o.Format = rgb24
		}
	}
	return o.Validate()
}

func swapRedAndAlpha(swizzle string) string {
	if swizzle == "" {
		swizzle = "rgba"
	}
	return swizzle[3:] + swizzle[1:3] + swizzle[:1]
}
