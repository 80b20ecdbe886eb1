// Package spec holds the tables of ETC2 that both the kernels and the code around them need.
package spec

// The modifiers of the eight tables, and the distances of the T and H modes.
var (
	SmallModifiers = []int{2, 5, 9, 13, 18, 24, 33, 47}
	LargeModifiers = []int{8, 17, 29, 42, 60, 80, 106, 183}
	Distances      = []int{3, 6, 11, 16, 23, 32, 41, 64}
)
