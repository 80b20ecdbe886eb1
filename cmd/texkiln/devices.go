package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/dx11"
	"github.com/texkiln/texkiln/gpu/dx9"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type backEnd uint8

const (
	onMemory backEnd = iota
	onVulkan
	onDX11
	onDX9
)

var backEnds = option.Names{onMemory: "memory", onVulkan: "vulkan", onDX11: "dx11", onDX9: "dx9"}

// A deviceChoice holds the flags that pick a device.
type deviceChoice struct {
	backEnd       backEnd
	adapter, caps string
}

func (d *deviceChoice) flags(cmd *cobra.Command) {
	choiceFlag(cmd, &d.backEnd, "device", "`DEVICE`: %s (default memory, which needs no driver)", backEnds)
	cmd.Flags().StringVar(&d.adapter, "adapter", "", "Vulkan adapter: its number or a part of its `NAME` (default a discrete GPU)")
	cmd.Flags().StringVar(&d.caps, "caps", "", "make the memory device imitate a `PRESET` that 'texkiln devices' lists")
}

// validate is the first step of a command.
func (d deviceChoice) validate() error {
	if d.backEnd == onVulkan {
		needVulkan()
	}
	switch {
	case d.adapter != "" && d.backEnd != onVulkan:
		return usagef("--adapter needs --device vulkan")
	case d.caps != "" && d.backEnd != onMemory:
		return usagef("--caps is for the memory device; a real one has its own")
	case d.caps != "":
		if _, err := memory.Lookup(d.caps); err != nil {
			return usagef("--caps: %w", err)
		}
	}
	return nil
}

func (d deviceChoice) open() (gpu.Device, error) {
	switch {
	case d.backEnd == onVulkan:
		return vulkan.Open(vulkan.Options{Adapter: d.adapter})
	case d.backEnd == onDX11:
		return dx11.Open(dx11.Options{})
	case d.backEnd == onDX9:
		return dx9.Open(dx9.Options{})
	case d.caps == "":
		return memory.New(memory.Options{}), nil
	}
	opts, err := memory.Lookup(d.caps)
	return memory.New(opts), err
}

type deviceRecord struct {
	Device       string   `json:"device"`
	Adapter      string   `json:"adapter,omitempty"`
	Available    bool     `json:"available"`
	Name         string   `json:"name,omitempty"`
	Kind         string   `json:"kind,omitempty"`
	MaxWidth     int      `json:"max_width,omitempty"`
	MaxHeight    int      `json:"max_height,omitempty"`
	FeatureLevel string   `json:"feature_level,omitempty"`
	Formats      []string `json:"formats,omitempty"`
	Reason       string   `json:"reason,omitempty"`
}

func devicesCommand(con *console) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the devices that d3dx and buffer can use, and why others are missing",
		Example: "  texkiln devices\n  texkiln devices --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			needVulkan()
			for _, r := range listDevices() {
				switch name := r.Device + " " + r.Adapter; {
				case asJSON:
					printJSON(con, r)
				case r.Available:
					con.resultf("%-9s %s: textures to %dx%d in %s, feature level %s",
						name, r.Name+r.kindText(), r.MaxWidth, r.MaxHeight, count(len(r.Formats), "format"), r.FeatureLevel)
				default:
					con.resultf("%-9s not available: %s", name, r.Reason)
				}
			}
			if !asJSON {
				con.resultf("")
				con.resultf("With --caps, the memory device imitates:")
				for _, preset := range memory.Presets() {
					con.resultf("  %-12s %s", preset.Name, preset.Summary)
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each device, with its formats")
	return cmd
}

func (r deviceRecord) kindText() string {
	if r.Kind == "" {
		return ""
	}
	return " (" + r.Kind + ")"
}

func listDevices() []deviceRecord {
	records := []deviceRecord{probe(deviceChoice{backEnd: onMemory})}
	adapters, err := vulkan.Adapters()
	if err != nil {
		records = append(records, deviceRecord{Device: backEnds[onVulkan], Reason: err.Error()})
	}
	for _, adapter := range adapters {
		record := probe(deviceChoice{backEnd: onVulkan, adapter: fmt.Sprint(adapter.Index)})
		record.Kind = adapter.Kind
		records = append(records, record)
	}
	return append(records, probe(deviceChoice{backEnd: onDX11}), probe(deviceChoice{backEnd: onDX9}))
}

func probe(choice deviceChoice) deviceRecord {
	record := deviceRecord{Device: backEnds[choice.backEnd], Adapter: choice.adapter}
	dev, err := choice.open()
	if err != nil {
		record.Reason = err.Error()
		return record
	}
	defer dev.Close()
	caps := dev.Caps()
	record.Available, record.Name, record.MaxWidth, record.MaxHeight = true, caps.Name, caps.MaxWidth, caps.MaxHeight
	record.FeatureLevel = d3d11.FeatureLevel(caps.FeatureLevel).String()
	for _, format := range pixel.Formats() {
		if dev.Supports(format, texture.Flat, 0) {
			record.Formats = append(record.Formats, format.String())
		}
	}
	return record
}
