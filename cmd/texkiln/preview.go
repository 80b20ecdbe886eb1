package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/texture"
)

func previewCommand(con *console) *cobra.Command {
	var (
		opts texkiln.Options
		out  output
	)
	cmd := &cobra.Command{
		Use:   "preview FILE -o SHEET.png",
		Short: "Draw a labelled sheet of a texture's levels, faces and channels",
		Example: `  texkiln preview leaf.dds -o sheet.png
  texkiln preview sky.dds --tone-map filmic --exposure -1 -o sheet.png --force`,
		Args: takes(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, path := cmd.Context(), args[0]
			if err := cmp.Or(opts.Validate(), out.require(".png"), out.prepare(con, path)); err != nil {
				return err
			}
			t, err := con.read(ctx, path, texture.ReadOptions{Limits: opts.Limits, Threads: opts.Threads})
			if err != nil {
				return err
			}
			sheet, err := inspect.Preview(ctx, t, inspect.PreviewOptions{
				Title: printable(filepath.Base(path)), Exposure: opts.Exposure, ToneMap: opts.ToneMap, Threads: opts.Threads,
			})
			if err != nil {
				return inInput(path, err)
			}
			picture, err := texkiln.FromImage(sheet)
			if err == nil {
				_, err = out.save(ctx, con, picture, opts.Threads)
			}
			if err == nil {
				con.resultf("%s -> %s: a sheet of %v", path, out.path, t.Desc)
			}
			return err
		},
	}
	out.flags(cmd, "`FILE` for the sheet, or - for a PNG on standard output")
	recipeFlags(cmd, &opts, toneKeys...)
	resourceFlags(cmd, &opts.Threads, &opts.Limits)
	return cmd
}
