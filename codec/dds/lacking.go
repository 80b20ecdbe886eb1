package dds

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/texture"
)

// The names of the formats that are not read.
var (
	lackingFourCCs = map[string]string{
		"ATC": "ATC", "ATCA": "ATC with explicit alpha", "ATCE": "ATC with explicit alpha", "ATCI": "ATC with interpolated alpha",
		"PTC2": "PVRTC", "PTC4": "PVRTC", "POW2": "PVRTC", "POW4": "PVRTC", "FXT1": "FXT1", "CTX1": "CTX1", "MET1": "MULTI2_ARGB8",
	}
	lackingD3D = map[uint32]string{
		71: "D32", 73: "D15S1", 79: "D24X4S4", 83: "D24FS8", 84: "D32_LOCKABLE", 85: "S8_LOCKABLE", 118: "A1",
	}
	lackingDXGI = map[uint32]string{
		19: "R32G8X24_TYPELESS", 20: "D32_FLOAT_S8X24_UINT", 21: "R32_FLOAT_X8X24_TYPELESS", 22: "X32_TYPELESS_G8X24_UINT", 47: "X24_TYPELESS_G8_UINT",
		106: "420_OPAQUE", 110: "NV11", 111: "AI44", 112: "IA44", 113: "P8", 114: "A8P8", 130: "P208", 131: "V208", 132: "V408",
	}
)

func lacking(name, otherwise string) error {
	return &texture.FormatError{Format: cmp.Or(name, otherwise)}
}

func lackingFourCC(code uint32) error {
	if code < 256 {
		return lacking(lackingD3D[code], fmt.Sprint("D3DFORMAT ", code))
	}
	text := string(binary.LittleEndian.AppendUint32(nil, code))
	return lacking(lackingFourCCs[strings.TrimSpace(text)], fmt.Sprintf("the FourCC %+q", text))
}
