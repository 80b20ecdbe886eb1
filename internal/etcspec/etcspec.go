// Package etcspec holds the tables of ETC2, for its own codec and for the formats that become it.
package etcspec

// The modifiers of the eight tables, and the distances of the T and H modes.
var (
	SmallModifiers = []int{2, 5, 9, 13, 18, 24, 33, 47}
	LargeModifiers = []int{8, 17, 29, 42, 60, 80, 106, 183}
	Distances      = []int{3, 6, 11, 16, 23, 32, 41, 64}
)

// EACModifiers holds the modifiers of indices 4 to 7 in each table. That of index
// i below 4 is -1 less that of i+4.
var EACModifiers = [16][4]int{
	{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
	{1, 5, 7, 9}, {1, 4, 7, 9}, {1, 3, 7, 9}, {1, 4, 6, 9}, {2, 3, 6, 9}, {0, 1, 2, 9}, {3, 5, 7, 8}, {2, 4, 6, 8},
}
