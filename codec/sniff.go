package codec

import (
	"slices"
	"strings"

	"github.com/texkiln/texkiln/texture"
)

// headSize is how much of a file decides its kind.
const headSize = 32

// foreign lists files that people take for something that we read. Only pictures
// and textures have extensions here, and not every one has a signature.
var foreign = []struct {
	name       string
	signatures []string
	extensions string
}{
	{"a GIMP file", []string{"gimp xcf"}, "xcf"},
	{"a Krita file", nil, "kra"},
	{"an OpenRaster file", nil, "ora"},
	{"a Paint.NET file", []string{"PDN3"}, "pdn"},
	{"an Aseprite file", nil, "aseprite"},
	{"a JPEG XR file", []string{"II\xBC"}, "jxr wdp hdp"},
	{"a JPEG XL file", []string{"\xFF\x0A", "\x00\x00\x00\x0CJXL "}, "jxl"},
	{"a JPEG 2000 file", []string{"\x00\x00\x00\x0CjP  ", "\xFF\x4F\xFF\x51"}, "jp2 j2k j2c jpf jpx"},
	{"an AVIF file", []string{"????ftypavi"}, "avif"},
	{"a HEIF file", []string{"????ftyphei", "????ftypmif1"}, "heic heif"},
	{"a QOI file", []string{"qoif"}, "qoi"},
	{"a PAM file", []string{"P7\n"}, "pam"},
	{"a PCX file", []string{"\x0A\x05\x01"}, "pcx"},
	{"an SGI picture", []string{"\x01\xDA"}, "sgi rgb rgba"},
	{"an IFF picture", []string{"FORM????ILBM", "FORM????PBM ", "FOR4????CIMG"}, "iff lbm ilbm"},
	{"a DPX file", []string{"SDPX", "XPDS"}, "dpx"},
	{"a PKM file", []string{"PKM "}, "pkm"},
	{"a big-endian PowerVR texture", []string{"\x03RVP"}, ""},
	{"a PowerVR texture of version 1 or 2", []string{"4\x00\x00\x00"}, ""},
	{"a Valve texture", []string{"VTF\x00"}, "vtf"},
	{"a Blizzard texture", []string{"BLP1", "BLP2"}, "blp"},
	{"a Crunch texture", nil, "crn"},
	{"a ZIP archive", []string{"PK\x03\x04"}, ""},
	{"a gzip archive", []string{"\x1F\x8B"}, ""},
	{"a PDF document", []string{"%PDF"}, ""},
	{"an SVG drawing", []string{"<svg"}, ""},
	{"an XML document", []string{"<?xml"}, ""},
	{"a web page", []string{"<!DOCTYPE", "<!doctype", "<html"}, ""},
	{"a Git LFS pointer whose content was never fetched", []string{"version https://git-lfs"}, ""},
}

// ForeignKind names the kind of picture or texture that an extension such as ".xcf"
// stands for, if it is one that texkiln does not read. The name fits into a
// sentence: "a GIMP file". Letter case and the dot do not matter.
func ForeignKind(extension string) (name string, ok bool) {
	extension = bare(extension)
	for _, f := range foreign {
		if slices.Contains(strings.Fields(f.extensions), extension) {
			return f.name, true
		}
	}
	return "", false
}

// bare returns an extension as the tables spell it.
func bare(extension string) string { return strings.ToLower(strings.TrimPrefix(extension, ".")) }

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
		if slices.ContainsFunc(f.signatures, func(s string) bool { return hasPrefix(head, s) }) {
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
