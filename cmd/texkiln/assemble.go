package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/offload"
)

// An assembler holds the flags of "texkiln assemble".
type assembler struct {
	con       *console
	options   texkiln.Options
	device    offload.Choice
	output    output
	assembly  bake.Assembly
	keepOrder bool
}

func assembleCommand(con *console) *cobra.Command {
	a := assembler{con: con}
	cmd := &cobra.Command{
		Use:   "assemble cube|array|volume|mips|channels INPUT... -o FILE",
		Short: "Build a cube, an array, a volume or a chain of mips, or pack channels",
		Long: `Build one texture from several pictures, then convert it as "texkiln convert" would.

  cube      six faces in the order +X -X +Y -Y +Z -Z, or one cross, strip or lat-long picture
  array     pictures or cubes
  volume    slices, front to back
  mips      levels, largest first; those that are missing are made from the last
  channels  red, green, blue and alpha in turn, each FILE (its red or grey), FILE:g, FILE:rgb, 0 or 1

Inputs of different sizes are brought to the largest, or to --width and --height.
Inputs in alphabetical order, as a pattern gives them, are put in the order of their numbers
(2 before 10), or of their faces if they end in px, nx, ... or posx, negx, ...
A cube's faces may also end in right, left, top, bottom, front and back, which is their order.`,
		Example: `  texkiln assemble cube px.png nx.png py.png ny.png pz.png nz.png -f bc7 -o sky.dds
  texkiln assemble cube panorama.hdr --width 512 -f bc6h -o sky.ktx2
  texkiln assemble volume 'smoke/*.png' -o smoke.dds
  texkiln assemble channels ao.png rough.png metal.png -f bc7 -o orm.dds
  texkiln assemble channels color.png:rgb mask.png -o cutout.png`,
		Args: takes(2, 0, "what to build, and then its inputs"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return bake.Wholes.Words(), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.run(cmd.Context(), strings.ToLower(args[0]), args[1:])
		},
	}
	a.output.flags(cmd, "output `FILE`, or -")
	a.output.typeFlag(cmd, "dds")
	choiceFlag(cmd, &a.assembly.Layout, "layout", "`LAYOUT` of a cube in one picture: %s (default by its proportions)", bake.Layouts)
	cmd.Flags().BoolVar(&a.keepOrder, "keep-order", false, "take the inputs as they are named, even in alphabetical order")
	optionFlags(cmd, &a.options)
	deviceFlags(cmd, &a.device)
	writeFlags(cmd, &a.output.options)
	cmd.PreRunE = func(*cobra.Command, []string) error { return reconcile(&a.output.options, &a.options) }
	return cmd
}

func (a *assembler) run(ctx context.Context, what string, args []string) error {
	whole, err := bake.Wholes.Index(what)
	if err != nil {
		return usageError{err}
	}
	if err := cmp.Or(a.options.Validate(), a.output.require(bake.Extension(a.options))); err != nil {
		return err
	}
	a.assembly.What, a.options.For = bake.Whole(whole), a.output.extension
	names, err := a.inputs(ctx, args)
	if err != nil {
		return err
	}
	if err := a.assembly.Check(len(names)); err != nil {
		return usageError{err}
	}
	if err := a.output.prepare(a.con, names...); err != nil {
		return err
	}
	closeDevice, err := useDevice(&a.options, a.device)
	if err != nil {
		return err
	}
	defer closeDevice()
	conversion := bake.Conversion{
		Settings: bake.Settings{Options: a.options, File: a.output.options, Assembly: a.assembly},
		Open:     a.con.files().Open, Inputs: names, Output: a.output.path,
	}
	fill, err := conversion.Begin(ctx)
	if err == nil {
		err = a.output.write(ctx, a.con, fill)
	}
	if err != nil {
		return err
	}
	for _, warning := range conversion.Report.Warnings {
		a.con.warn(a.output.path, advise(warning))
	}
	a.con.resultf("%s", describe(abridge(names), a.output.path, outcome{Outcome: conversion.Outcome}))
	return nil
}

// inputs returns the files that the arguments name, in the order of the whole.
func (a *assembler) inputs(ctx context.Context, args []string) (names []string, err error) {
	if a.assembly.What == bake.Channels {
		if a.assembly.Picks, names, err = bake.ParsePicks(args); err != nil {
			return nil, usageError{err}
		}
		return names, nil
	}
	for _, job := range pictureFinder().Find(ctx, args) {
		if job.Err != nil {
			return nil, inInput(job.Input, job.Err)
		}
		// What a folder holds from an earlier run is no input.
		if job.Output = a.output.path; !job.Found || !job.InPlace() {
			names = append(names, job.Input)
		}
	}
	if len(names) == 0 {
		return nil, inInput(args[0], batch.ErrNoMatch)
	}
	if a.keepOrder {
		return names, nil
	}
	if err := a.assembly.Order(names, len(names) > len(args)); err != nil {
		return nil, usagef("%w; name the files one by one, in the order +X -X +Y -Y +Z -Z", err)
	}
	return names, nil
}

// abridge lists names in a line.
func abridge(names []string) string {
	if len(names) > 6 {
		names = []string{names[0], names[1], "...", names[len(names)-1]}
	}
	return strings.Join(slices.Compact(slices.Clone(names)), " ")
}
