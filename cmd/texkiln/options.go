package main

import (
	"encoding/hex"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// optionFlags declares a flag for each of the options of a conversion.
func optionFlags(cmd *cobra.Command, o *texkiln.Options) {
	recipeFlags(cmd, o)
	_ = cmd.RegisterFlagCompletionFunc("format", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names := []string{"auto", "dxt5nm"}
		for _, format := range pixel.Formats() {
			names = append(names, strings.ToLower(format.String()))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
	resourceFlags(cmd, &o.Threads, &o.Limits)
}

// recipeFlags declares the flags of a recipe, or those with some keys.
func recipeFlags(cmd *cobra.Command, o *texkiln.Options, keys ...string) {
	declaredFlags(cmd, func(change func(*recipe.Recipe) error) error {
		r := o.Recipe()
		defer func() { o.SetRecipe(r) }()
		return change(&r)
	}, keys...)
}

// toneKeys are the options that bring HDR into a picture.
var toneKeys = []string{"exposure", "tone-map"}

func resourceFlags(cmd *cobra.Command, threads *int, limits *texture.Limits) {
	parsedFlag(cmd, threads, "threads", "use at most `N` cores (default all); the result is the same", option.Between(0, 4096))
	declaredFlags(cmd, inPlace(limits))
}

// writeFlags declares a flag for each of the options of a file.
func writeFlags(cmd *cobra.Command, o *codec.WriteOptions) {
	declaredFlags(cmd, inPlace(o))
}

// fingerprint stands for every option that bears on an output's bytes.
func fingerprint(opts texkiln.Options, write codec.WriteOptions) string {
	texels := opts.Recipe().Hash()
	sum := blake3.Sum256(append(texels[:], option.Of[codec.WriteOptions]().Text(&write)...))
	return hex.EncodeToString(sum[:12])
}

// reconcile settles the flags that bear on both the texels and the file.
func reconcile(file *codec.WriteOptions, o *texkiln.Options) error {
	file.DDS.Unmarked = o.Alpha == texkiln.Premultiply
	if o.RXGB = file.DDS.RXGB; !o.RXGB {
		return nil
	}
	if file.DDS.Header == dds.DX10 {
		return usagef("--rxgb needs a legacy header, so it cannot go with --header dx10")
	}
	// A swizzle may spell the move out. RXGB makes it after filtering, which must still see red as red.
	if o.Swizzle != "" && !strings.EqualFold(o.Swizzle[1:], "gbr") {
		return usagef("--rxgb moves red to alpha, so it cannot go with --swizzle %s", o.Swizzle)
	}
	o.Swizzle = ""
	return nil
}
