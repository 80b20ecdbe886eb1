package exr

import (
	"bytes"
	"compress/zlib"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/internal/lanes/lane"
)

var build = codectest.Build

func attribute(name string, value ...any) []byte {
	data := build(value...)
	return build(name, 0, "type", 0, uint32(len(data)), data)
}

// channels lists names, which are of halves unless they end in :f or :u, and have a step of 2 if they end in :2.
func channels(names string) []byte {
	var list []byte
	for field := range strings.FieldsSeq(names) {
		name, mark, _ := strings.Cut(field, ":")
		kind, step := map[string]sampleType{"": half, "2": half, "f": float, "u": unsigned}[mark], uint32(1)
		if mark == "2" {
			step = 2
		}
		list = build(list, name, 0, []uint32{uint32(kind), 0, step, step})
	}
	return attribute("channels", list, 0)
}

// header has both windows at the origin, and no compression. Later attributes replace those.
func header(names string, width, height int32, more ...[]byte) []byte {
	box := []int32{0, 0, width - 1, height - 1}
	return build(channels(names), attribute("dataWindow", box), attribute("displayWindow", box), slices.Concat(more...), 0)
}

func file(flags uint32, headers []byte, chunks ...[]byte) []byte {
	data := build(magic, fileVersion|flags, headers)
	offset := len(data) + 8*len(chunks)
	for _, c := range chunks {
		data, offset = le.AppendUint64(data, uint64(offset)), offset+len(c)
	}
	return append(data, slices.Concat(chunks...)...)
}

// chunk has some fields, and then the size of its data.
func chunk(data []byte, fields ...int32) []byte { return build(fields, uint32(len(data)), data) }

func halves(values ...float32) (data []byte) {
	for _, v := range values {
		data = le.AppendUint16(data, uint16(lane.ToHalf(v)))
	}
	return data
}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}
