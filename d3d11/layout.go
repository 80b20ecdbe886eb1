package d3d11

import (
	"fmt"
	"reflect"
	"slices"
)

// A Packing is a shading language's rules for the members of a constant buffer.
type Packing uint8

// The packings.
const (
	HLSL   Packing = iota // a cbuffer
	Std140                // a GLSL uniform block
)

// A Layout places the fields of the struct T where a shader expects them.
//
// float32, int32, uint32 and bool are scalars, and an array of two to four of one
// of them is a vector. Structs and other arrays are what they are in the shader.
// A matrix is an array of vectors: its columns, or its rows if the shader says
// row_major. A tag on the field settles the rest:
//
//	Weights [4]float32  `shader:"array"`  // float[4], not float4
//	World   [16]float32 `shader:"matrix"` // float4x4; 4 and 9 scalars work too
//	Light   Vec3        `shader:"vector"` // a struct of scalars, as float3
//	Name    string      `shader:"-"`      // left out
type Layout[T any] struct{ plan plan }

// A Member is the place of one of T's own fields.
type Member struct {
	Name   string
	Offset int
}

// A move copies bytes from the Go value to the buffer. A bool is one byte in Go,
// and the low byte of four in a shader, so it needs nothing more.
type move struct{ from, to, size int }

type plan struct {
	packing Packing
	end     int
	moves   []move
	members []Member
}

// NewLayout works out the layout of T.
func NewLayout[T any](packing Packing) (*Layout[T], error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return nil, invalid("a constant buffer is packed from a struct, not %v", t)
	}
	if packing > Std140 {
		return nil, invalid("packing %d is neither HLSL nor Std140", packing)
	}
	l := &Layout[T]{plan{packing: packing}}
	var err error
	if l.plan.members, err = l.plan.fields(t, 0); err != nil {
		return nil, invalid("cannot pack %v: %w", t, err)
	}
	l.plan.startRegister()
	return l, nil
}

// Size returns the packed size in bytes, a multiple of 16.
func (l *Layout[T]) Size() int { return l.plan.end }

// Members returns the place of each field, to compare with a shader's reflection.
func (l *Layout[T]) Members() []Member { return slices.Clone(l.plan.members) }

// Pack writes v to the first Size bytes of dst, with zeros between the members.
// It never reads dst and does not allocate, so it suits a mapped buffer.
func (l *Layout[T]) Pack(dst []byte, v *T) error {
	switch {
	case v == nil:
		return invalid("the value to pack is nil")
	case len(dst) < l.plan.end:
		return invalid("packing needs %d bytes but has %d", l.plan.end, len(dst))
	}
	src, written := memoryAt(v), 0
	for _, m := range l.plan.moves {
		clear(dst[written:m.to])
		written = m.to + copy(dst[m.to:], src[m.from:][:m.size])
	}
	clear(dst[written:l.plan.end])
	return nil
}

// Pack returns v packed as a [Layout] packs it.
func Pack[T any](packing Packing, v T) ([]byte, error) {
	l, err := NewLayout[T](packing)
	if err != nil {
		return nil, err
	}
	data := make([]byte, l.Size())
	return data, l.Pack(data, &v)
}

func (p *plan) fields(t reflect.Type, from int) ([]Member, error) {
	var members []Member
	for field := range t.Fields() {
		tag := field.Tag.Get("shader")
		if tag == "-" || field.Type.Size() == 0 {
			continue
		}
		offset, err := p.place(field.Type, from+int(field.Offset), tag)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		members = append(members, Member{field.Name, offset})
	}
	return members, nil
}

// place adds a value that is at an offset in Go, and returns its offset in the buffer.
func (p *plan) place(t reflect.Type, from int, tag string) (int, error) {
	kind, size := t.Kind(), int(t.Size())
	switch {
	case isScalar(t) && tag == "":
		return p.vector(from, 1, size), nil
	case kind == reflect.Struct && tag == "":
		return p.aggregate(1, func(int) error { _, err := p.fields(t, from); return err })
	case kind == reflect.Struct && tag == "vector" && isVector(t):
		return p.vector(from, t.NumField(), size/t.NumField()), nil
	case kind != reflect.Array && tag == "":
		return 0, fmt.Errorf("a shader has no %v; use float32, int32, uint32 or bool", t)
	case kind != reflect.Array:
		return 0, fmt.Errorf("the tag %q does not suit %v", tag, t)
	}
	n, element := t.Len(), t.Elem()
	step := int(element.Size())
	if isScalar(element) && tag != "array" {
		return p.scalars(t, from, tag)
	}
	if isScalar(element) || tag == "matrix" && n <= 4 && element.Kind() == reflect.Array && element.Len() <= 4 {
		tag = ""
	}
	return p.aggregate(n, func(i int) error { _, err := p.place(element, from+i*step, tag); return err })
}

// scalars places an array of scalars that stands for a vector or a matrix.
func (p *plan) scalars(t reflect.Type, from int, tag string) (int, error) {
	n, step := t.Len(), int(t.Elem().Size())
	if (tag == "" || tag == "vector") && n >= 2 && n <= 4 {
		return p.vector(from, n, step), nil
	}
	for edge := 2; edge <= 4 && tag == "matrix"; edge++ {
		if edge*edge == n {
			return p.aggregate(edge, func(i int) error { p.vector(from+i*edge*step, edge, step); return nil })
		}
	}
	if tag != "" {
		return 0, fmt.Errorf("the tag %q does not suit %v", tag, t)
	}
	return 0, fmt.Errorf(`%v is not a vector; tag it shader:"array", or shader:"matrix" if it is one`, t)
}

// aggregate places n elements, each at the start of a register. Only std140 pads the last.
func (p *plan) aggregate(n int, element func(i int) error) (int, error) {
	start := p.startRegister()
	for i := range n {
		p.startRegister()
		if err := element(i); err != nil {
			return 0, err
		}
	}
	if p.packing == Std140 {
		p.startRegister()
	}
	return start, nil
}

// vector places n scalars that are size bytes each in Go.
func (p *plan) vector(from, n, size int) int {
	switch {
	case p.packing == Std140 && n == 2:
		p.end = (p.end + 7) &^ 7
	case p.packing == Std140 && n > 2, p.end%ConstantSize+4*n > ConstantSize:
		p.startRegister()
	}
	start := p.end
	for i := range n {
		m := move{from + i*size, start + 4*i, size}
		if last := len(p.moves) - 1; last >= 0 && p.moves[last].from+p.moves[last].size == m.from && p.moves[last].to+p.moves[last].size == m.to {
			p.moves[last].size += size
		} else {
			p.moves = append(p.moves, m)
		}
	}
	p.end += 4 * n
	return start
}

func (p *plan) startRegister() int {
	p.end = (p.end + ConstantSize - 1) &^ (ConstantSize - 1)
	return p.end
}

func isScalar(t reflect.Type) bool {
	return slices.Contains([]reflect.Kind{reflect.Float32, reflect.Int32, reflect.Uint32, reflect.Bool}, t.Kind())
}

// isVector reports whether a struct is two to four scalars of one kind.
func isVector(t reflect.Type) bool {
	for field := range t.Fields() {
		if !isScalar(field.Type) || field.Type.Kind() != t.Field(0).Type.Kind() {
			return false
		}
	}
	return t.NumField() >= 2 && t.NumField() <= 4
}
