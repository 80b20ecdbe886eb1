package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/offload"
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

// deviceFlags declares the flags that say where blocks are compressed.
func deviceFlags(cmd *cobra.Command, choice *offload.Choice) { declaredFlags(cmd, inPlace(choice)) }

// useDevice gives options the compressor that flags chose, and returns the function that closes it.
func useDevice(o *texkiln.Options, choice offload.Choice) (end func(), err error) {
	if choice.Adapter != "" && choice.Device != offload.Vulkan {
		return nil, usagef("--adapter needs --device vulkan")
	}
	if choice.Device == offload.Vulkan {
		needVulkan()
	}
	var gpus offload.Pool
	o.Compressor = gpus.Compressor(choice)
	return gpus.Close, nil
}

// writeFlags declares a flag for each of the options of a file.
func writeFlags(cmd *cobra.Command, o *codec.WriteOptions) {
	declaredFlags(cmd, inPlace(o))
}

// reconcile settles the flags that bear on both the texels and the file.
func reconcile(file *codec.WriteOptions, o *texkiln.Options) error {
	if err := bake.Reconcile(file, o); err != nil {
		return usageError{err}
	}
	return nil
}
