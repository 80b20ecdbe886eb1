package d3dx_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/pixel"
)

func testParser[T ~uint32](t *testing.T, parse func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q gave %#x, %v; want %#x", text, uint32(got), err, uint32(want))
		}
	}
	for _, text := range append(bad, "", "-1", "4294967296", "nonsense") {
		if got, err := parse(text); err == nil || !strings.Contains(err.Error(), `"`) {
			t.Errorf("%q gave %#x, %v; want an error that quotes the text", text, uint32(got), err)
		}
	}
}

func TestParse(t *testing.T) {
	testParser(t, d3dx.ParseSize, map[string]uint32{
		"0": 0, "010": 10, "0x100": 256, "default": 0xFFFFFFFF, "nonpow2": 0xFFFFFFFE, "D3DX_DEFAULT_NONPOW2": 0xFFFFFFFE, "from-file": 0xFFFFFFFD,
	}, "1.5")
	testParser(t, d3dx.ParsePool, map[string]d3dx.Pool{"default": 0, "Managed": 1, "system-mem": 2, "D3DPOOL_SCRATCH": 3, "7": 7})
	testParser(t, d3dx.ParseUsage, map[string]d3dx.Usage{
		"none": 0, "0": 0, "render-target": 1, "dynamic,autogenmipmap": 0x600, "D3DUSAGE_DYNAMIC | 0x8": 0x208,
	}, "dynamic,")
	testParser(t, d3dx.ParseFormat, map[string]d3dx.Format{
		"unknown": 0, "default": 0xFFFFFFFF, "D3DFMT_FROM_FILE": 0xFFFFFFFD, "21": 21, "a8r8g8b8": 21, "bgra8": 21, "565": 23,
		"dxt1": 0x31545844, "0x35545844": 0x35545844, "999": 999, "bc7": d3dx.FormatOf(pixel.BC7),
	})
	testParser(t, d3dx.ParseFilter, map[string]d3dx.Filter{
		"default": 0xFFFFFFFF, "triangle,dither": 0x80004, "D3DX_FILTER_BOX | D3DX_FILTER_MIRROR_U": 0x10005, "none,srgb-in": 0x200001,
		"linear,mirror,srgb,dither-diffusion": 0x770003, "6": 6, "0x80000": 0x80000, "0": d3dx.ExactFilter(0),
		"point,skip=2": 0x08000002, "skip=31": 0x7C000005, "default,skip=1": 0x04000005,
	}, "point,triangle", "dither", "default,dither", "skip=32", "skip=-1")
}

func TestEveryPixelFormatHasAFormat(t *testing.T) {
	for _, want := range slices.DeleteFunc(pixel.Formats(), pixel.Format.IsBasis) {
		f := d3dx.FormatOf(want)
		if parsed, err := d3dx.ParseFormat(f.String()); f.Pixel() != want || parsed != f || err != nil {
			t.Errorf("%v is %v, which is %v and parses as %v, %v", want, f, f.Pixel(), parsed, err)
		}
	}
}

func TestNames(t *testing.T) {
	got := fmt.Sprint(d3dx.FormatUnknown, d3dx.Format(d3dx.Default), d3dx.FormatFromFile, d3dx.Format(101), d3dx.Format(0x5A544E49),
		d3dx.ResourceType(5), d3dx.ResourceType(0), d3dx.ImageFileFormat(8), d3dx.ImageFileFormat(9))
	if want := "UNKNOWN DEFAULT FROM_FILE 101 0x5A544E49 CUBETEXTURE ResourceType(0) PFM ImageFileFormat(9)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
