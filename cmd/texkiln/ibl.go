package main

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/ibl"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A lighting holds the flags of "texkiln ibl".
type lighting struct {
	con         *console
	options     texkiln.Options
	environment ibl.Options

	specular, irradiance, harmonics, brdf output
	irradianceSize, brdfSize              int
}

func iblCommand(con *console) *cobra.Command {
	l := lighting{con: con}
	cmd := &cobra.Command{
		Use:   "ibl FILE -o CUBE",
		Short: "Make the textures of image-based lighting from a panorama or a cube",
		Long: `Make what an engine lights with, in the conventions of the glTF sample viewer.

The cube of -o is prefiltered with GGX. Its roughness runs evenly from 0 in the first level to 1 in the
last. By default it is RGBA16F, and the last level is 16 texels wide.`,
		Example: `  texkiln ibl sky.exr -o specular.ktx2
  texkiln ibl sky.hdr -f bc6h -o specular.dds --irradiance diffuse.dds --brdf brdf.dds --left-handed
  texkiln ibl sky.hdr --sh sky.json`,
		Args: takes(1, 1, "one panorama or cube"),
		RunE: func(cmd *cobra.Command, args []string) error { return l.run(cmd.Context(), args[0]) },
	}
	edge := option.Between(1, texture.DefaultMaxEdge)
	l.specular.flags(cmd, "`FILE` for the prefiltered cube, or -")
	l.specular.typeFlag(cmd, "ktx2")
	parsedFlag(cmd, &l.environment.Size, "size", "edge of the prefiltered cube, in `TEXELS` (default 256)", edge)
	parsedFlag(cmd, &l.environment.Levels, "mip-levels,m", "number of its `LEVELS` (default down to 16 texels)", option.Between(1, 16))
	cmd.Flags().StringVar(&l.irradiance.path, "irradiance", "", "`FILE` for a cube of the diffuse light")
	parsedFlag(cmd, &l.irradianceSize, "irradiance-size", "its edge, in `TEXELS` (default 32)", edge)
	cmd.Flags().StringVar(&l.harmonics.path, "sh", "", "`FILE` for the diffuse light as nine spherical harmonics, in JSON, or -")
	cmd.Flags().StringVar(&l.brdf.path, "brdf", "", "`FILE` for the table of the BRDF")
	parsedFlag(cmd, &l.brdfSize, "brdf-size", "its edge, in `TEXELS` (default 256)", edge)
	choiceFlag(cmd, &l.environment.Layout, "layout", "`LAYOUT` of a cube in one picture: %s (default by its proportions)", bake.Layouts)
	cmd.Flags().BoolVar(&l.environment.LeftHanded, "left-handed", false, "put a panorama's middle at +Z, as Direct3D and assemble do, and not at +X")
	recipeFlags(cmd, &l.options, "format", "quality", "exposure", "input-curve", "layer")
	cmd.Flags().Lookup("format").Usage = "pixel `FORMAT` of the cubes, such as bc6h or rg11b10f (default rgba16f)"
	declaredFlags(cmd, inPlace(&l.specular.options), "zstd")
	resourceFlags(cmd, &l.options.Threads, &l.options.Limits)
	return cmd
}

// prepare checks every output before any work.
func (l *lighting) prepare(input string) error {
	var paths []string
	for _, o := range []*output{&l.specular, &l.irradiance, &l.harmonics, &l.brdf} {
		if o.path == "" {
			continue
		}
		if slices.Contains(paths, filepath.Clean(o.path)) {
			return usagef("%s is named for two outputs", o.path)
		}
		paths, o.force, o.options = append(paths, filepath.Clean(o.path)), l.specular.force, l.specular.options
		if o != &l.harmonics {
			if err := o.settleType(".ktx2"); err != nil {
				return err
			}
			if kind, _ := codec.TypeOf(o.extension); o != &l.brdf && !kind.HoldsTextures() {
				return usagef("%s: a cube needs a file that holds one: dds, ktx2 or ktx", o.path)
			}
		}
		if err := o.prepare(l.con, input); err != nil {
			return err
		}
	}
	if paths == nil {
		return usagef("name the output with -o, such as -o specular.ktx2")
	}
	return nil
}

func (l *lighting) run(ctx context.Context, input string) error {
	if err := cmp.Or(l.options.Validate(), l.prepare(input)); err != nil {
		return err
	}
	o, e := &l.options, &l.environment
	e.InputCurve, e.Exposure, e.Threads, e.Limits = o.InputCurve, o.Exposure, o.Threads, o.Limits
	e.Report = l.warner(input)
	var light *ibl.Environment
	err := bake.Opener(l.con.files().Open).With(ctx, input, bake.ReadOptions(*o), func(src texture.Source) (err error) {
		light, err = ibl.New(ctx, src, *e)
		return err
	})
	if err != nil {
		return err
	}
	cubes := texkiln.Options{Kind: texkiln.Color, Format: o.Format, FormatTag: o.FormatTag, AutoFormat: o.AutoFormat, Quality: o.Quality}
	if !cubes.AutoFormat {
		cubes.Format = cmp.Or(cubes.Format, pixel.RGBA16F)
	}
	table := texkiln.Options{Kind: texkiln.Data, Format: pixel.RG16F}
	if kind, _ := codec.TypeOf(l.brdf.extension); !kind.HoldsTextures() {
		table.Format = codec.Nearest(kind, pixel.RGBA16)
	}
	for _, result := range []struct {
		output
		what  string
		build func() (*texture.Texture, error)
		as    texkiln.Options
	}{
		{l.specular, "prefiltered with GGX", func() (*texture.Texture, error) { return light.Specular(ctx) }, cubes},
		{l.irradiance, "the diffuse light", func() (*texture.Texture, error) { return light.Irradiance(ctx, l.irradianceSize) }, cubes},
		{l.brdf, "the table of the BRDF", func() (*texture.Texture, error) { return ibl.BRDF(ctx, l.brdfSize, *e) }, table},
	} {
		if result.path == "" {
			continue
		}
		t, err := result.build()
		if as := result.as; err == nil {
			as.MipLevels, as.For, as.Threads, as.Limits, as.Report = t.Levels, result.extension, o.Threads, o.Limits, l.warner(result.path)
			t, err = texkiln.Convert(ctx, t, as)
		}
		if err != nil {
			return inFile(result.path, err)
		}
		stored, err := result.save(ctx, l.con, t, o.Threads)
		if err != nil {
			return err
		}
		l.con.resultf("%s -> %s: %v; %s", input, result.path, stored, result.what)
	}
	return l.saveHarmonics(ctx, input, light)
}

func (l *lighting) warner(path string) func(texkiln.Report) {
	return func(r texkiln.Report) {
		for _, warning := range r.Warnings {
			l.con.warn(path, warning.Text)
		}
	}
}

func (l *lighting) saveHarmonics(ctx context.Context, input string, light *ibl.Environment) error {
	if l.harmonics.path == "" {
		return nil
	}
	record := struct {
		Version      int           `json:"version"`
		Coefficients [9][3]float32 `json:"coefficients"`
	}{Version: 1}
	for i, h := range light.Harmonics() {
		record.Coefficients[i] = [3]float32{float32(h[0]), float32(h[1]), float32(h[2])}
	}
	text, err := json.Marshal(record)
	if err == nil {
		err = l.harmonics.writeBytes(ctx, l.con, append(text, '\n'))
	}
	if err == nil {
		l.con.resultf("%s -> %s: nine spherical harmonics of the diffuse light", input, l.harmonics.path)
	}
	return err
}
