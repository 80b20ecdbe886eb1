// Package kit holds what the generators of block codecs share: colours, lines
// through them, and strings of bits, with one block in each lane.
package kit

// Build returns f(0) to f(n-1).
func Build[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// Each returns f of every element.
func Each[S, T any](xs []S, f func(S) T) []T {
	return Build(len(xs), func(i int) T { return f(xs[i]) })
}

// Fold combines values pairwise, which keeps the chain of dependencies short.
func Fold[T any](xs []T, f func(T, T) T) T {
	if len(xs) == 1 {
		return xs[0]
	}
	return f(Fold(xs[:len(xs)/2], f), Fold(xs[len(xs)/2:], f))
}
