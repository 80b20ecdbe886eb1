// Package gltf compresses the images of a glTF 2.0 model for KHR_texture_basisu, and
// leaves the rest of it as it was. The result is one file that needs no other.
package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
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
	// files holds those that have been read, by their paths. Their bytes are shared, so nothing may change them.
	files map[string][]byte
	// spent counts the bytes that the model has named, each time that it has.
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
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	m := &Model{folder: filepath.Dir(path)}
	return m, m.load(io.NewSectionReader(file, 0, info.Size()), textAlone)
}

var errNoFile = texture.Invalidf("this is not a file")

// spend counts more bytes towards the limit.
func (m *Model) spend(size int64) error {
	if m.spent += size; m.spent > mostBytes {
		return texture.Unsupportedf("the model and its files are past the limit of %d bytes", mostBytes)
	}
	return nil
}

// read returns the bytes of a file or a chunk, or nil if there is none.
func (m *Model) read(part *io.SectionReader) ([]byte, error) {
	if part == nil {
		return nil, nil
	}
	if err := m.spend(part.Size()); err != nil {
		return nil, err
	}
	data, err := alloc.Dirty(part.Size())
	if err == nil {
		_, err = io.ReadFull(part, data)
	}
	return data, err
}

// load reads a GLB's buffer last, so that a header which lies is refused before that.
func (m *Model) load(file *io.SectionReader, textAlone bool) error {
	c, err := findChunks(file)
	if err != nil {
		return err
	}
	text, err := m.read(c.text)
	if err == nil {
		err = m.parse(text)
	}
	if err != nil || textAlone {
		return err
	}
	if buffers := objects(m.root, "buffers"); c.binary != nil && len(buffers) > 0 && buffers[0]["uri"] == nil {
		if need, _ := number(buffers[0], "byteLength"); int64(need) > c.binary.Size() {
			return fmt.Errorf("buffer 0: %w", tooShort(need, c.binary.Size()))
		}
	}
	if m.binary, err = m.read(c.binary); err == nil {
		m.others, err = m.read(c.others)
	}
	return err
}

func tooShort(need int, has int64) error {
	return texture.Invalidf("it needs %d bytes but has %d", need, has)
}

func (m *Model) parse(text []byte) error {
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

// chunks are the parts of a file. One that is absent is nil.
type chunks struct{ text, binary, others *io.SectionReader }

// findChunks reads only their heads. A file that is no GLB is all text.
func findChunks(file *io.SectionReader) (c chunks, err error) {
	var header [headerSize]byte
	n, err := file.ReadAt(header[:], 0)
	end := int64(le.Uint32(header[8:]))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return c, err
	case !bytes.HasPrefix(header[:], []byte(magic)):
		return chunks{text: file}, nil
	case n < headerSize || end > file.Size():
		return c, texture.Invalidf("the file is cut short")
	case le.Uint32(header[4:]) != 2:
		return c, texture.Unsupportedf("version %d of GLB is not supported", le.Uint32(header[4:]))
	}
	at := int64(headerSize)
	take := func(kind string) (*io.SectionReader, error) {
		var head [chunkHeadSize]byte
		if end-at < chunkHeadSize {
			return nil, nil
		}
		if _, err := file.ReadAt(head[:], at); err != nil || string(head[4:]) != kind {
			return nil, err
		}
		start, size := at+chunkHeadSize, int64(le.Uint32(head[:]))
		if at = start + size; at > end {
			return nil, texture.Invalidf("the file is cut short: a chunk needs %d bytes but %d remain", size, end-start)
		}
		return io.NewSectionReader(file, start, size), nil
	}
	if c.text, err = take(jsonChunk); err == nil {
		c.binary, err = take(binaryChunk)
	}
	if at < end {
		c.others = io.NewSectionReader(file, at, end-at)
	}
	return c, err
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
