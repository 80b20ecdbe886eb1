package codec

import "github.com/texkiln/texkiln/texture"

// headSize is how much of a file decides its kind.
const headSize = 32

// foreign lists files that people take for something that we read.
var foreign = []struct{ prefix, name string }{
	{"\xABKTX 11", "a KTX 1 file"},
	{"\x76\x2F\x31\x01", "an OpenEXR file"},
	{"8BPS", "a Photoshop file"},
	{"gimp xcf", "a GIMP file"},
	{"II+\x00", "a BigTIFF file"},
	{"MM\x00+", "a BigTIFF file"},
	{"II\xBC", "a JPEG XR file"},
	{"\xFF\x0A", "a JPEG XL file"},
	{"\x00\x00\x00\x0CJXL ", "a JPEG XL file"},
	{"\x00\x00\x00\x0CjP  ", "a JPEG 2000 file"},
	{"????ftypavi", "an AVIF file"},
	{"????ftyphei", "a HEIF file"},
	{"????ftypmif1", "a HEIF file"},
	{"qoif", "a QOI file"},
	{"P7\n", "a PAM file"},
	{"\x13\xAB\xA1\x5C", "an ASTC file"},
	{"PVR\x03", "a PowerVR texture"},
	{"VTF\x00", "a Valve texture"},
	{"sB\x13\x00", "a Basis Universal file"},
	{"PK\x03\x04", "a ZIP archive"},
	{"\x1F\x8B", "a gzip archive"},
	{"%PDF", "a PDF document"},
	{"<svg", "an SVG drawing"},
	{"<?xml", "an XML document"},
	{"<!DOCTYPE", "a web page"},
	{"<!doctype", "a web page"},
	{"<html", "a web page"},
	{"version https://git-lfs", "a Git LFS pointer whose content was never fetched"},
}

// sniff returns the kind of the file that starts with head.
func sniff(head []byte) (Type, error) {
	if len(head) == 0 {
		return 0, texture.Invalidf("the file is empty")
	}
	// A TGA has no signature, so it is what remains.
	for t := range typeCount {
		if match := table[t].match; t != TGA && match != nil && match(head) {
			return t, nil
		}
	}
	for _, f := range foreign {
		if hasPrefix(head, f.prefix) {
			return 0, texture.Unsupportedf("this is %s, which texkiln does not read", f.name)
		}
	}
	if table[TGA].match(head) {
		return TGA, nil
	}
	if len(head) < headSize {
		return 0, texture.Invalidf("the file ends after %d bytes, too soon to be a picture", len(head))
	}
	return 0, texture.Invalidf("the file starts with %+q, which is no kind of picture that texkiln knows", head[:8])
}

// hasPrefix reports whether head starts with a pattern in which ? is any byte.
func hasPrefix(head []byte, pattern string) bool {
	for i := range len(pattern) {
		if i >= len(head) || pattern[i] != '?' && pattern[i] != head[i] {
			return false
		}
	}
	return true
}
