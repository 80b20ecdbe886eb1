package hdr

//go:generate go run ./_generate

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// Match reports whether a file that starts with head is a Radiance picture.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte("#?")) }

type header struct {
	width, height      int
	bottomUp, mirrored bool
	xyz                bool
	exposure           float32
}

// readHeader reads lines of text up to an empty one, and then the line with the size.
func readHeader(in *raster.Window, quirks *quirk.List) (header, error) {
	h := header{exposure: 1}
	line, err := readLine(in)
	if err == nil && !Match([]byte(line)) {
		return h, texture.Invalidf("this is not a Radiance picture")
	}
	if line != "#?RADIANCE" {
		quirks.Add(quirk.OtherSignature, line)
	}
	for err == nil && line != "" {
		if err = h.set(line, quirks); err == nil {
			line, err = readLine(in)
		}
	}
	if err == nil {
		line, err = readLine(in)
	}
	if err != nil {
		return h, err
	}
	return h, h.setSize(line)
}

func readLine(in *raster.Window) (string, error) {
	const longest = 64 << 10
	for {
		if line, rest, found := bytes.Cut(in.Data, []byte("\n")); found {
			in.Data = rest
			return string(bytes.TrimSpace(line)), nil
		}
		if len(in.Data) > longest {
			return "", texture.Invalidf("a line of the header is longer than %d bytes", longest)
		}
		if !in.Fill(len(in.Data) + 1) {
			return "", cmp.Or(in.Err(), texture.Invalidf("the file is cut short: it ends inside the header"))
		}
	}
}

func (h *header) set(line string, quirks *quirk.List) error {
	name, value, _ := strings.Cut(line, "=")
	switch value = strings.TrimSpace(value); name {
	case "FORMAT":
		if h.xyz = value == "32-bit_rle_xyze"; !h.xyz && value != "32-bit_rle_rgbe" {
			return texture.Unsupportedf("the Radiance format %+.32q is not supported", value)
		}
	case "EXPOSURE":
		factor, err := strconv.ParseFloat(value, 64)
		if product := h.exposure * float32(factor); err == nil && product >= 1e-12 && product <= 1e12 {
			h.exposure = product
		} else {
			quirks.Add(quirk.UnusableExposure)
		}
	}
	return nil
}

// setSize reads a line such as "-Y 768 +X 512", whose signs give the direction of each axis.
func (h *header) setSize(line string) error {
	invalid := texture.Invalidf("the line %+.32q is not a size such as \"-Y 768 +X 512\"", line)
	words := strings.Fields(line)
	if len(words) != 4 {
		return invalid
	}
	height, errY := strconv.ParseUint(words[1], 10, 63)
	width, errX := strconv.ParseUint(words[3], 10, 63)
	isAxis := func(word, axis string) bool { return word == "+"+axis || word == "-"+axis }
	switch {
	case isAxis(words[0], "X") && isAxis(words[2], "Y"):
		return texture.Unsupportedf("a Radiance picture stored in columns is not supported")
	case errY != nil || errX != nil || !isAxis(words[0], "Y") || !isAxis(words[2], "X"):
		return invalid
	}
	h.width, h.height = raster.Count(int64(width)), raster.Count(int64(height))
	h.bottomUp, h.mirrored = words[0] == "+Y", words[2] == "-X"
	return nil
}
