package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/texkiln/texkiln/texture"
)

// A buffer is one of the model's. One that is not stored only stands for data that an extension decompresses.
type buffer struct {
	object
	data   []byte
	stored bool
}

// A store holds the buffers and the views of them.
type store struct {
	buffers []*buffer
	views   []object
}

func (m *Model) loadBuffers() (*store, error) {
	s := &store{views: objects(m.root, "bufferViews")}
	for i, o := range objects(m.root, "buffers") {
		b := &buffer{object: o}
		size, _ := number(o, "byteLength")
		if uri, has := get[string](o, "uri"); has {
			var err error
			if b.data, err = m.fetch(uri, size); err != nil {
				return nil, fmt.Errorf("buffer %d: %w", i, err)
			}
			b.stored = true
		} else if i == 0 && m.binary != nil {
			b.data, b.stored = m.binary, true
		}
		if b.stored && (size < 0 || size > len(b.data)) {
			return nil, fmt.Errorf("buffer %d: %w", i, tooShort(size, int64(len(b.data))))
		} else if b.stored {
			b.data = b.data[:size:size]
		}
		s.buffers = append(s.buffers, b)
	}
	return s, nil
}

// A span is the bytes of a buffer that a view, or one of its extensions, names.
type span struct{ buffer, start, end int }

func (s *store) spanOf(o object) (at span, ok bool) {
	start, _ := number(o, "byteOffset")
	size, _ := number(o, "byteLength")
	if at.buffer, ok = index(o, "buffer", len(s.buffers)); !ok || start < 0 || size < 0 || size > len(s.buffers[at.buffer].data)-start {
		return at, false
	}
	return span{at.buffer, start, start + size}, true
}

func (s *store) bytesOf(view int) ([]byte, error) {
	at, ok := s.spanOf(s.views[view])
	if !ok {
		return nil, texture.Invalidf("view %d lies outside its buffer", view)
	}
	return s.buffers[at.buffer].data[at.start:at.end], nil
}

// eachSpan calls visit with what names a span in each view that is not freed: the view itself,
// and its extensions, such as EXT_meshopt_compression. visit may change the object.
func (s *store) eachSpan(freed map[int]bool, visit func(object, span)) {
	for i, view := range s.views {
		if freed[i] {
			continue
		}
		extensions := field[object](view, "extensions")
		for name := range extensions {
			o := field[object](extensions, name)
			if at, ok := s.spanOf(o); ok {
				visit(o, at)
				set(extensions, name, o)
				set(view, "extensions", extensions)
			}
		}
		if at, ok := s.spanOf(view); ok {
			visit(view, at)
		}
	}
}

// free cuts the bytes of some views out of their buffers, as far as no other view needs
// them, and moves the others up. Each cut is whole words, so that they stay aligned.
func (s *store) free(freed map[int]bool) {
	byStart := func(a, b span) int { return cmp.Or(cmp.Compare(a.buffer, b.buffer), cmp.Compare(a.start, b.start)) }
	var dead, live []span
	for view := range freed {
		if at, ok := s.spanOf(s.views[view]); ok {
			dead = append(dead, at)
		}
	}
	s.eachSpan(freed, func(_ object, at span) { live = append(live, at) })
	slices.SortFunc(dead, func(a, b span) int { return cmp.Or(byStart(a, b), cmp.Compare(a.end, b.end)) })
	slices.SortFunc(live, byStart)

	// cuts holds, in order, each one's span and the bytes that are gone from its buffer by its end.
	type cut struct {
		span
		gone int
	}
	var cuts []cut
	var reach span // how far the views before the next cut go
	for _, at := range dead {
		for ; len(live) > 0 && byStart(live[0], span{at.buffer, at.end, 0}) < 0; live = live[1:] {
			if live[0].buffer != reach.buffer || live[0].end > reach.end {
				reach = live[0]
			}
		}
		if reach.buffer == at.buffer && reach.end > at.start {
			continue
		}
		next := cut{span: span{at.buffer, at.start, at.start + (at.end-at.start)&^3}}
		if next.gone = next.end - next.start; len(cuts) > 0 && cuts[len(cuts)-1].buffer == at.buffer {
			next.gone += cuts[len(cuts)-1].gone
		}
		cuts, reach = append(cuts, next), at
	}
	s.eachSpan(freed, func(o object, at span) {
		after, _ := slices.BinarySearchFunc(cuts, at, func(c cut, at span) int { return cmp.Or(byStart(c.span, at), 1) })
		if after > 0 && cuts[after-1].buffer == at.buffer {
			set(o, "byteOffset", at.start-cuts[after-1].gone)
		}
	})
	for len(cuts) > 0 {
		which := cuts[0].buffer
		b, kept, from := s.buffers[which], []byte{}, 0
		for ; len(cuts) > 0 && cuts[0].buffer == which; cuts = cuts[1:] {
			kept, from = append(kept, b.data[from:cuts[0].start]...), cuts[0].end
		}
		if b.data = append(kept, b.data[from:]...); len(b.data) == 0 {
			b.data = make([]byte, 4) // a buffer may not be empty
		}
	}
}

// put appends bytes to the first buffer that is stored, and points a view at them. A view of -1 is a new one.
func (s *store) put(view int, data []byte) int {
	home := slices.IndexFunc(s.buffers, func(b *buffer) bool { return b.stored })
	if home < 0 {
		home, s.buffers = len(s.buffers), append(s.buffers, &buffer{object: object{}, stored: true})
	}
	if view < 0 {
		view, s.views = len(s.views), append(s.views, object{})
	}
	b := s.buffers[home]
	b.data = append(b.data, make([]byte, -len(b.data)&7)...) // the levels of a KTX2 are read in place
	set(s.views[view], "buffer", home)
	set(s.views[view], "byteOffset", len(b.data))
	set(s.views[view], "byteLength", len(data))
	b.data = append(b.data, data...)
	return view
}
