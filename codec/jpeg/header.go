package jpeg

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/texture"
)

// maxScans is more than one scan for each coefficient of each component.
// Encoders write about ten.
const maxScans = 256

// A header holds what a file's segments have said so far.
type header struct {
	frame
	scans []*scan

	quant           [4]*block
	huffman         [2][4]*huffmanCode // by class and number
	restartInterval int

	jfif, adobe    bool
	adobeTransform byte
	orientation    int
	srgb           bool
	profile        []string // the pieces of an ICC profile, by their numbers

	quirks quirk.List
}

// exifMark starts an APP1 segment that holds Exif data.
const exifMark = "Exif\x00\x00"

// segmentParsers has the segments that matter. The rest are skipped.
var segmentParsers = [256]func(*header, marker, []byte) error{
	sof0: (*header).parse, sof1: (*header).parse, sof2: (*header).parse,
	dht: (*header).parseHuffman, dqt: (*header).parseQuant, dri: (*header).parseRestartInterval,
	dnl: (*header).parseHeight, sos: (*header).parseScan,
	app0: (*header).parseApplication, app1: (*header).parseApplication, app2: (*header).parseApplication, app14: (*header).parseApplication,
}

// readSegments reads from the marker m, which has been taken, to the start of a
// scan's data or the end of the picture. It returns sos, eoi or endOfFile.
func (h *header) readSegments(in *input, m marker) (marker, error) {
	for m != eoi && m != endOfFile {
		if name := unsupported[m]; name != "" {
			return 0, texture.Unsupportedf("%s JPEG is not supported", name)
		}
		if !m.standalone() {
			if whole, err := h.readSegment(in, m); err != nil || !whole {
				return endOfFile, err
			}
		}
		if m == sos {
			h.scans[len(h.scans)-1].start = in.position()
			break
		}
		var skipped bool
		if m, skipped = in.nextMarker(); skipped {
			h.quirks.Add(quirk.BytesBetweenSegments)
		}
	}
	return m, in.err
}

func (h *header) readSegment(in *input, m marker) (whole bool, err error) {
	field, ok := in.take(2)
	if !ok {
		return false, in.err
	}
	length := max(int(binary.BigEndian.Uint16(field))-2, 0)
	if segmentParsers[m] == nil {
		in.skip(length)
		return true, nil
	}
	data, ok := in.take(length)
	if !ok {
		return false, in.err
	}
	return true, segmentParsers[m](h, m, data)
}

// readOtherScans finds every scan after the first, at whose data in stands, and
// reports whether a marker ends the last.
func (h *header) readOtherScans(in *input) (ended bool, err error) {
	for {
		m := in.endOfScan()
		h.scans[len(h.scans)-1].end = in.position()
		if h.height > 0 && !h.progressive && h.exact() {
			return m != endOfFile, in.err
		}
		ended = m != endOfFile
		if m, err = h.readSegments(in, m); err != nil {
			return false, err
		}
		if m == sos {
			continue
		}
		if m == endOfFile && !h.exact() {
			return false, texture.Invalidf("the file is cut short: it ends in or after scan %d, and more must follow", len(h.scans))
		}
		for _, c := range h.components {
			if c.known[0] == 0 {
				return false, texture.Invalidf("the file is cut short: no scan holds component %d", c.id)
			}
		}
		if !h.exact() {
			h.quirks.Add(quirk.PartialProgression)
		}
		return ended, nil
	}
}

// exact reports whether the scans so far hold every bit of every coefficient.
func (h *header) exact() bool {
	return !slices.ContainsFunc(h.components, func(c component) bool { return slices.Min(c.known[:]) < coefficientBits })
}

func (h *header) parseQuant(_ marker, data []byte) error {
	for len(data) > 0 {
		size, id := 1+int(data[0]>>4), data[0]&15
		if size > 2 || id > 3 || len(data) < 1+size*blockSize {
			return texture.Invalidf("a quantization table has the wrong number, precision or length")
		}
		table := new(block)
		for i := range table {
			if table[i] = int16(data[1+i*size]); size == 2 {
				table[i] = int16(binary.BigEndian.Uint16(data[1+i*size:]))
			}
		}
		h.quant[id], data = table, data[1+size*blockSize:]
	}
	return nil
}

func (h *header) parseHuffman(_ marker, data []byte) error {
	for len(data) > 0 {
		class, id := data[0]>>4, data[0]&15
		size := maxCodeBits
		for _, count := range data[1:min(len(data), 1+maxCodeBits)] {
			size += int(count)
		}
		if class > acClass || id > 3 || size > maxCodeBits+256 || len(data) < 1+size {
			return texture.Invalidf("a Huffman table has the wrong class, number or length")
		}
		h.huffman[class][id], data = &huffmanCode{spec: string(data[1 : 1+size]), class: class}, data[1+size:]
	}
	return nil
}

func (h *header) parseRestartInterval(_ marker, data []byte) error {
	if len(data) != 2 {
		return texture.Invalidf("the restart interval has %d bytes, not 2", len(data))
	}
	h.restartInterval = int(binary.BigEndian.Uint16(data))
	return nil
}

// parseHeight reads DNL, which follows the first scan if the frame's height is zero.
func (h *header) parseHeight(_ marker, data []byte) error {
	if h.height == 0 && len(data) == 2 {
		h.height = int(binary.BigEndian.Uint16(data))
	}
	return nil
}

func (h *header) parseApplication(m marker, data []byte) (err error) {
	switch {
	case len(h.scans) > 0: // the picture has been described already
	case m == app0 && bytes.HasPrefix(data, []byte("JFIF\x00")):
		h.jfif = true
	case m == app14 && bytes.HasPrefix(data, []byte("Adobe")) && len(data) >= 12:
		h.adobe, h.adobeTransform = true, data[11]
	case m == app2 && bytes.HasPrefix(data, []byte("ICC_PROFILE\x00")) && len(data) >= 14: // ICC.1, annex B.4
		if number := int(data[12]); number*len(data) <= colorspace.MaxProfile {
			h.profile = append(h.profile, make([]string, max(number+1-len(h.profile), 0))...)
			h.profile[number] = string(data[14:])
		}
	case m == app1 && bytes.HasPrefix(data, []byte(exifMark)) && h.orientation == 0:
		exif := io.NewSectionReader(bytes.NewReader(data), 6, int64(len(data)-6))
		if h.orientation, err = ifd.Orientation(exif); err == nil {
			h.srgb, err = ifd.SRGB(exif)
		}
	}
	return err
}

// parseScan reads SOS, and gives the scan the tables that are in force.
func (h *header) parseScan(_ marker, data []byte) error {
	switch {
	case h.components == nil:
		return texture.Invalidf("a scan comes before the frame header")
	case len(h.scans) == maxScans:
		return texture.Unsupportedf("the file is past the limit of %d scans", maxScans)
	case len(data) < 6 || len(data) != 4+2*int(data[0]):
		return texture.Invalidf("the header of scan %d has the wrong length", len(h.scans)+1)
	}
	s := &scan{number: len(h.scans) + 1, last: blockSize - 1, restartInterval: h.restartInterval, end: math.MaxInt64}
	if tail := data[len(data)-3:]; h.progressive { // sequential files often have junk here
		s.progressive, s.first, s.last, s.refines, s.shift = true, uint(tail[0]), uint(tail[1]), tail[2]>>4 != 0, uint(tail[2]&15)
		if s.first > s.last || s.last >= blockSize || s.first == 0 && s.last != 0 || s.first > 0 && data[0] != 1 ||
			s.shift > 13 || s.refines && uint(tail[2]>>4) != s.shift+1 {
			return texture.Invalidf("scan %d cannot hold bits %d to %d of coefficients %d to %d of %d components",
				s.number, tail[2]>>4, s.shift, s.first, s.last, data[0])
		}
	}
	for field := range slices.Chunk(data[1:len(data)-3], 2) {
		if err := h.addToScan(s, field[0], field[1]>>4, field[1]&15); err != nil {
			return err
		}
	}
	h.scans = append(h.scans, s)
	return nil
}

func (h *header) addToScan(s *scan, id, dcTable, acTable byte) (err error) {
	var part scanPart
	// Some encoders give every component the same number.
	for i := range h.components {
		c := &h.components[i]
		if c.id == id && !slices.ContainsFunc(s.parts, func(p scanPart) bool { return p.component == c }) {
			part.component = c
			break
		}
	}
	if part.component == nil {
		return texture.Invalidf("scan %d names component %d, which the frame lacks", s.number, id)
	}
	if part.quant == nil {
		if part.quant = h.quant[part.quantID]; part.quant == nil {
			return texture.Invalidf("quantization table %d is missing", part.quantID)
		}
	}
	now, before := coefficientBits-uint8(s.shift), uint8(0)
	if s.refines {
		before = now - 1
	}
	for k := s.first; k <= s.last; k++ {
		if part.known[k] != before {
			return texture.Invalidf("scan %d repeats or skips bits of coefficient %d of component %d", s.number, k, id)
		}
		part.known[k] = now
	}
	if s.first == 0 && !s.refines {
		if part.dc, err = h.findHuffman(dcClass, dcTable); err != nil {
			return err
		}
	}
	if s.last > 0 {
		if part.ac, err = h.findHuffman(acClass, acTable); err != nil {
			return err
		}
	}
	s.parts = append(s.parts, part)
	return nil
}

func (h *header) findHuffman(class, id byte) (*huffmanCode, error) {
	if id > 3 || id > 1 && h.huffman[class][id] == nil {
		return nil, texture.Invalidf("Huffman table %d is missing", id)
	}
	if h.huffman[class][id] == nil {
		h.quirks.Add(quirk.NoHuffmanTables)
		h.huffman[class][id] = &huffmanCode{spec: standardCodes[class][id], class: class}
	}
	return h.huffman[class][id], nil
}
