// Package gltf compresses the images of a glTF 2.0 model for KHR_texture_basisu, and
// leaves the rest of it as it was. The result is one file that needs no other.
package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// The extensions of a model's two forms.
const (
	Binary = ".glb"
	Text   = ".gltf"
)

// IsModel reports whether a path, or an extension, is that of a model.
func IsModel(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, Binary) || strings.EqualFold(extension, Text)
}

// mostBytes bounds a model with all of its files.
const mostBytes = math.MaxInt32

// The parts of a GLB (section 4.4).
const (
	magic, jsonChunk, binaryChunk = "glTF", "JSON", "BIN\x00"
	headerSize, chunkHeadSize     = 12, 8
)

var le = binary.LittleEndian

// A Model is a file that has been read.
type Model struct {
	folder string
	root   object
	// binary is the GLB's buffer, and others are the chunks that follow it.
	binary, others []byte
	// spent counts the bytes that have been read.
	spent int64
}

// Open reads a model, but none of the files that it names.
func Open(path string) (*Model, error) { return open(path, false) }

func open(path string, textAlone bool) (*Model, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNoFile
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, most := &Model{folder: filepath.Dir(path)}, int64(math.MaxInt64)
	var head [headerSize + chunkHeadSize]byte
	if _, err := file.ReadAt(head[:], 0); err == nil && textAlone && bytes.HasPrefix(head[:], []byte(magic)) {
		most = int64(len(head)) + int64(le.Uint32(head[headerSize:]))
	}
	data, err := m.read(file, most)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) == most {
		data = data[len(head):]
	}
	return m, m.parse(data)
}

var errNoFile = texture.Invalidf("this is not a file")

// read returns a file's bytes, up to so many.
func (m *Model) read(file *os.File, most int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := min(info.Size(), most)
	if m.spent += size; m.spent > mostBytes {
		return nil, texture.Unsupportedf("the model and its files are past the limit of %d bytes", mostBytes)
	}
	data, err := alloc.Dirty(size)
	if err == nil {
		_, err = io.ReadFull(file, data)
	}
	return data, err
}

func (m *Model) parse(data []byte) (err error) {
	text := data
	if bytes.HasPrefix(data, []byte(magic)) {
		if text, err = m.splitChunks(data); err != nil {
			return err
		}
	}
	// Some writers pad with zeros, and some editors add a byte order mark.
	if err := json.Unmarshal(bytes.TrimPrefix(bytes.TrimRight(text, "\x00"), []byte("\uFEFF")), &m.root); err != nil {
		return texture.Invalidf("this is not a glTF model: %v", err)
	}
	if version := field[string](field[object](m.root, "asset"), "version"); !strings.HasPrefix(version, "2.") {
		return texture.Unsupportedf("the model's version is %.16q, and only glTF 2 is supported", version)
	}
	for _, key := range [...]string{"buffers", "bufferViews", "images", "textures", "materials", "samplers"} {
		if _, ok := get[[]object](m.root, key); !ok && m.root[key] != nil {
			return texture.Invalidf("the model's %s are not a list of objects", key)
		}
	}
	return nil
}

// splitChunks returns the JSON of a GLB.
func (m *Model) splitChunks(data []byte) (text []byte, err error) {
	switch {
	case len(data) < headerSize || int64(le.Uint32(data[8:])) > int64(len(data)):
		return nil, texture.Invalidf("the file is cut short")
	case le.Uint32(data[4:]) != 2:
		return nil, texture.Unsupportedf("version %d of GLB is not supported", le.Uint32(data[4:]))
	}
	rest := data[headerSize:max(le.Uint32(data[8:]), headerSize)]
	take := func(kind string) (chunk []byte) {
		if len(rest) < chunkHeadSize || string(rest[4:chunkHeadSize]) != kind {
			return nil
		}
		size := int64(le.Uint32(rest))
		if rest = rest[chunkHeadSize:]; size > int64(len(rest)) {
			err = texture.Invalidf("the file is cut short: a chunk needs %d bytes but %d remain", size, len(rest))
			return nil
		}
		chunk, rest = rest[:size:size], rest[size:]
		return chunk
	}
	text, m.binary = take(jsonChunk), take(binaryChunk)
	m.others = rest
	return text, err
}

// write makes the file. The first buffer of a GLB is its own chunk, and any other is in a URI.
func (m *Model) write(w io.Writer, buffers []*buffer, asBinary bool) error {
	var chunk []byte
	var descriptions []object
	for i, b := range buffers {
		if descriptions = append(descriptions, b.object); !b.stored {
			continue
		}
		set(b.object, "byteLength", len(b.data))
		if delete(b.object, "uri"); asBinary && i == 0 {
			chunk = b.data
		} else {
			set(b.object, "uri", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(b.data))
		}
	}
	if descriptions != nil {
		set(m.root, "buffers", descriptions)
	}
	parts := [][]byte{marshal(m.root)}
	if asBinary {
		parts = append(framed(jsonChunk, parts[0], " "), framed(binaryChunk, chunk, "\x00")...)
		parts = append(parts, m.others)
		size := int64(headerSize)
		for _, part := range parts {
			size += int64(len(part))
		}
		if size > math.MaxUint32 {
			return texture.Unsupportedf("a GLB cannot hold %d bytes", size)
		}
		parts = append([][]byte{le.AppendUint32(le.AppendUint32([]byte(magic), 2), uint32(size))}, parts...)
	}
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// framed returns a chunk's head, data and padding, or nothing if it is empty.
func framed(kind string, data []byte, pad string) [][]byte {
	if len(data) == 0 {
		return nil
	}
	padding := bytes.Repeat([]byte(pad), -len(data)&3)
	return [][]byte{append(le.AppendUint32(nil, uint32(len(data)+len(padding))), kind...), data, padding}
}
