package astcspec

// A Budget is a number of endpoint values that the encoder may spend on a block.
// It is no part of the specification, but kernels and tables must list budgets alike.
type Budget struct {
	Class  int  // of the endpoint modes: a partition has Class+1 pairs of values
	Raised int  // how many partitions have the next class instead
	Mixed  bool // whether the header has room for each partition's own mode
}

// Values returns the number of endpoint values.
func (b Budget) Values(partitions int) int { return 2 * ((b.Class+1)*partitions + b.Raised) }

// MostBudgets bounds the length of what Budgets returns.
const MostBudgets = 9

// Budgets lists the budgets of blocks that are grey, grey with alpha, RGB or RGBA: 1 to 4 channels.
func Budgets(channels, partitions int) (all []Budget) {
	lowest, highest := channels/4, channels-1
	if channels == 2 && partitions == 1 {
		lowest = 1
	}
	for class := lowest; class <= highest; class++ {
		all = append(all, Budget{Class: class})
		for raised := range partitions {
			// In RGBA, an opaque partition can use another mode of the same class.
			if class < highest && partitions > 1 && (raised > 0 || channels == 4) {
				all = append(all, Budget{class, raised, true})
			}
		}
	}
	return all
}
