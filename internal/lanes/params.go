package lanes

// Element is the element type of a slice parameter.
type Element struct {
	name   string
	size   int
	padded bool
	work   bool
}

// Work returns e for the memory in which kernels hand each other their results, a vector at a
// time. On a GPU it belongs to a lane and not to an item, and a wave's words lie side by side.
func (e Element) Work() Element {
	e.work = true
	return e
}

// Padded returns e for a stream that holds n rounded up to cpu.MaxLanes, which
// is checked. Its last partial vector needs no copy, and its padding may be overwritten.
func (e Element) Padded() Element {
	e.padded = true
	return e
}

// The element types.
var (
	Byte    = Element{name: "byte", size: 1}
	Int16   = Element{name: "int16", size: 2}
	Uint16  = Element{name: "uint16", size: 2}
	Int32   = Element{name: "int32", size: 4}
	Uint32  = Element{name: "uint32", size: 4}
	Float32 = Element{name: "float32", size: 4}
)

// A param is a parameter of a kernel's Go function.
type param struct {
	name, goType string
	offset       int // in the assembly function's arguments

	element       Element // of a slice
	laneBytes     int     // of a stream
	rows          int     // of a stream that has a pitch
	reads, writes bool
	goesOn        bool // a later call reads the rows below
	pitchOf       *param
	hidden        bool // the wrapper supplies it
}

func (p *param) isSlice() bool { return p.element.size != 0 }

// rawType is p's type below the wrapper, where all slices are bytes.
func (p *param) rawType() string {
	if p.isSlice() {
		return "[]byte"
	}
	return p.goType
}

func (k *Kernel) sizeOf(p *param) int {
	return map[string]int{"[]byte": 3 * k.intBytes, "int": k.intBytes, "float32": 4, "uint32": 4}[p.rawType()]
}

func (k *Kernel) argumentBytes() int {
	if len(k.params) == 0 {
		return 0
	}
	last := k.params[len(k.params)-1]
	return last.offset + k.sizeOf(last)
}

// declare adds a parameter, and returns its value as an op loads it, or nil if the target has no such op.
func (k *Kernel) declare(p *param, c class, o op) *value {
	for _, q := range k.params {
		if q.name == p.name {
			panic("lanes: two parameters are named " + p.name)
		}
	}
	align := min(k.sizeOf(p), k.intBytes)
	p.offset = (k.argumentBytes() + align - 1) / align * align
	// Assembly numbers its arguments, as their names might be registers'.
	in := instruction{op: o, name: p.name, n: []int{len(k.params), p.offset}}
	if k.params = append(k.params, p); !k.has(o) {
		return nil
	}
	return k.atRoot(func() *value { return k.pure(c, in) })
}

// IntParam declares an int parameter.
func (k *Kernel) IntParam(name string) Scalar {
	return Scalar{k.declare(&param{name: name, goType: "int"}, scalarClass, intParam)}
}

// FloatParam declares a float32 parameter and returns it in every lane.
func (k *Kernel) FloatParam(name string) Float32s {
	return Float32s{k.declare(&param{name: name, goType: "float32"}, vectorClass, floatParam)}
}

// WordParam declares a uint32 parameter and returns it in every lane.
func (k *Kernel) WordParam(name string) Int32s {
	return Int32s{k.declare(&param{name: name, goType: "uint32"}, vectorClass, wordParam)}
}

func (k *Kernel) slice(p *param) Ptr {
	p.goType = "[]" + p.element.name
	return Ptr{k: k, memory: memory{inParam, p.name}, readOnly: !p.writes, base: k.declare(p, scalarClass, sliceAddress)}
}

// Buffer declares a slice that the kernel reads as it likes. Only the portable
// path checks bounds.
func (k *Kernel) Buffer(name string, e Element) Ptr { return k.slice(&param{name: name, element: e}) }

// OutBuffer is Buffer for a slice that the kernel writes, and may read.
func (k *Kernel) OutBuffer(name string, e Element) Ptr {
	return k.slice(&param{name: name, element: e, writes: true})
}

// Position returns the number of this vector's first lane among the kernel's n.
func (k *Kernel) Position() Scalar { return k.firstLane.Add(k.progress()) }

// progress is the number of lanes that this call has done.
func (k *Kernel) progress() Scalar {
	if k.position == nil {
		panic("lanes: a Func has no streams and no position")
	}
	return Scalar{k.position}
}

func (k *Kernel) stream(p *param) []Ptr {
	if p.laneBytes < 1 {
		panic("lanes: a stream needs at least one byte a lane")
	}
	start, at := k.slice(p), k.progress().Times(p.laneBytes)
	if p.rows == 0 {
		return []Ptr{start.Add(at)}
	}
	pitch := Scalar{k.declare(&param{name: p.name + "Pitch", goType: "int", pitchOf: p}, scalarClass, intParam)}
	rows := make([]Ptr, p.rows)
	for i := range rows {
		rows[i] = start.Add(pitch.Times(i)).Add(at)
		if p.goesOn {
			start.Add(pitch.Times(p.rows + i)).Add(at).Prefetch(p.laneBytes * k.Lanes())
		}
	}
	return rows
}

// In declares a stream that holds laneBytes for each lane, and returns the
// position of this vector's first lane in it.
func (k *Kernel) In(name string, e Element, laneBytes int) Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, reads: true})[0]
}

// Out is In for a stream of which the kernel writes every byte.
func (k *Kernel) Out(name string, e Element, laneBytes int) Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, writes: true})[0]
}

// InOut is In for a stream that the kernel changes.
func (k *Kernel) InOut(name string, e Element, laneBytes int) Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, reads: true, writes: true})[0]
}

// InRows declares several streams in one slice, and after it a parameter for
// the number of elements from the start of one to the next.
func (k *Kernel) InRows(name string, e Element, laneBytes, rows int) []Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, rows: rows, reads: true})
}

// InStrip is InRows for a kernel that will soon be called on the rows below. On x86 it prefetches them.
// A processor follows a stream only to the end of its page, and a row is seldom longer.
func (k *Kernel) InStrip(name string, e Element, laneBytes, rows int) []Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, rows: rows, reads: true, goesOn: true})
}

// OutRows is InRows for streams of which the kernel writes every byte.
func (k *Kernel) OutRows(name string, e Element, laneBytes, rows int) []Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, rows: rows, writes: true})
}

// InOutRows is InRows for streams that the kernel changes.
func (k *Kernel) InOutRows(name string, e Element, laneBytes, rows int) []Ptr {
	return k.stream(&param{name: name, element: e, laneBytes: laneBytes, rows: rows, reads: true, writes: true})
}
