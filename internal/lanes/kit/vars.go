package kit

import "github.com/texkiln/texkiln/internal/lanes"

// Vars are variables that are read and set together.
type Vars[T lanes.Value] []lanes.Var[T]

// NewVars declares one for each value.
func NewVars[T lanes.Value](initial []T) Vars[T] { return Each(initial, lanes.NewVar[T]) }

// NewSums declares n that start at zero.
func NewSums[T lanes.Value](n int, zero T) Vars[T] {
	return NewVars(Build(n, func(int) T { return zero }))
}

// Get returns their values.
func (v Vars[T]) Get() []T { return Each(v, lanes.Var[T].Get) }

// Set changes the first of them, as many as there are values.
func (v Vars[T]) Set(values []T) {
	for i, value := range values {
		v[i].Set(value)
	}
}
