package lanes

import "slices"

type variable struct {
	current *value
	scope   *block
	float   bool
}

// Var is a variable that keeps its value through loops and branches.
type Var[T Value] struct{ *variable }

// NewVar declares a variable. It lasts to the end of the body that declares it.
func NewVar[T Value](initial T) Var[T] {
	v := valueOf(initial)
	_, float := any(initial).(Float32s)
	x := &variable{current: v, scope: v.k.current, float: float}
	v.k.variables = append(v.k.variables, x)
	return Var[T]{x}
}

// Get returns the variable's value.
func (x Var[T]) Get() T { return wrap[T](x.current) }

// Set changes the variable's value.
func (x Var[T]) Set(to T) {
	if x.scope.closed {
		panic("lanes: a Var is set outside the body that declared it")
	}
	x.current.k.check(valueOf(to))
	x.current = valueOf(to)
}

// nest records body as block b, and carries every variable through it.
func (k *Kernel) nest(b *block, body func()) {
	b.parent = k.current
	outside := slices.Clone(k.variables)
	phis := make([]*phi, len(outside))
	for i, x := range outside {
		p := &phi{initial: x.current, inner: k.newValue(b, x.current.class, instruction{})}
		p.inner.phi = p
		phis[i], x.current = p, p.inner
	}
	k.current = b
	body()
	for i, x := range outside {
		p := phis[i]
		if x.current == p.inner {
			p.inner.alias, x.current = p.initial, p.initial
			continue
		}
		p.next = x.current
		if q := p.next.phi; q != nil && q.inner.block == b {
			// A copy lets the variables be updated one after another.
			p.next = k.ordered(p.next.class, instruction{op: copyValue, args: []*value{p.next}})
		}
		p.outer = k.newValue(b.parent, p.inner.class, instruction{})
		p.outer.phi = p
		x.current = p.outer
		b.phis = append(b.phis, p)
	}
	b.closed = true
	k.current, k.variables = b.parent, outside
	b.node = k.ordered(vectorClass, instruction{})
	b.node.body = b
}

// Loop runs body for i = 0 to count-1.
func (k *Kernel) Loop(count Scalar, body func(i Scalar)) {
	n, fixed := count.constant()
	k.loop(count, 1, fixed && n > 0, body)
}

func (k *Kernel) loop(bound Scalar, step int, always bool, body func(i Scalar)) {
	b := &block{loop: true, always: always}
	if !always {
		b.enter = bound.compare(k.Scalar(0), greater).test
	}
	counter := NewVar(k.Scalar(0))
	k.nest(b, func() {
		i := counter.Get()
		body(i)
		counter.Set(i.Plus(step))
		b.repeat = counter.Get().Less(bound).test
	})
	k.variables = k.variables[:len(k.variables)-1]
}

// If runs body if c holds.
func (k *Kernel) If(c Condition, body func()) {
	for _, a := range c.test.args {
		k.check(a)
	}
	k.nest(&block{enter: c.test}, body)
}

// IfAny runs body, on all lanes, if mask is set in any. Which lanes share a
// vector differs by target, so body must not change the other lanes' results.
func (k *Kernel) IfAny(mask Mask32s, body func()) {
	k.If(Condition{&test{instruction: instruction{op: anySet, args: []*value{mask.v}}, jump: notEqual}}, body)
}

// Where runs body unless mask is clear in every lane. The Vars that body sets
// change only in mask's lanes; they must be vectors or Mask32s.
func (k *Kernel) Where(mask Mask32s, body func()) {
	k.IfAny(mask, func() {
		before := make([]*value, len(k.variables))
		for i, x := range k.variables {
			before[i] = x.current
		}
		body()
		for i, old := range before {
			if x := k.variables[i]; x.current != old {
				x.current = x.merge(old, mask)
			}
		}
	})
}

func (v *variable) merge(y *value, mask Mask32s) *value {
	x := v.current
	switch {
	case x.class == scalarClass:
		panic("lanes: a Scalar variable cannot be set in some lanes only")
	case x.class == maskClass:
		return Mask32s{x}.And(mask).Or(Mask32s{y}.AndNot(mask)).v
	case v.float:
		return Float32s{x}.Merge(Float32s{y}, mask).v
	}
	return Int32s{x}.Merge(Int32s{y}, mask).v
}

// Array is scratch memory for vectors. An element must be set before it is read.
type Array[T Vector] struct {
	start  Ptr
	length int
}

// NewArray declares an array of n vectors.
func NewArray[T Vector](k *Kernel, n int) Array[T] {
	return Array[T]{k.scratch(n * k.vectorBytes()), n}
}

// Get returns element i.
func (a Array[T]) Get(i int) T { return a.GetAt(a.start.k.Scalar(i)) }

// Set changes element i.
func (a Array[T]) Set(i int, x T) { a.SetAt(a.start.k.Scalar(i), x) }

// GetAt returns element i, which must be in range.
func (a Array[T]) GetAt(i Scalar) T {
	if _, ok := any(T{}).(Float32s); ok {
		return T(a.element(i).LoadFloat())
	}
	return T(a.element(i).Load())
}

// SetAt changes element i, which must be in range.
func (a Array[T]) SetAt(i Scalar, x T) {
	if f, ok := any(x).(Float32s); ok {
		a.element(i).StoreFloat(f)
		return
	}
	a.element(i).Store(Int32s(x))
}

func (a Array[T]) element(i Scalar) Ptr {
	if n, fixed := i.constant(); fixed && (n < 0 || n >= a.length) {
		panic("lanes: array index out of range")
	}
	return a.start.Add(i.Times(a.start.k.vectorBytes()))
}
