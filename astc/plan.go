package astc

// A shape is a number of planes and partitions.
type shape int

const (
	onePlane shape = iota
	twoPlanes
	halves
	thirds
	shapeCount
)

func (s shape) planes() int { return [...]int{1, 2, 1, 1}[s] }

func (s shape) partitions() int { return [...]int{1, 1, 2, 3}[s] }

// A stage predicts the error of every option of a shape, and tries the best.
type stage struct {
	shape shape
	// The stage is for blocks whose squared error, for each texel and channel, is above
	// this. Errors grow with the footprint, and from 6x6 up so does the threshold.
	above float32
	upTo  int // unless it is 0, the stage is for footprints of at most so many texels

	patterns, buckets int // how many partition patterns it sifts, and how many of those it looks at closely
	choices           int // for how many of the best patterns, or channels for a second plane, it predicts
	tries             int // how many options it may try for each choice

	// An option is passed over if its predicted error is above the error so far
	// times hope, or above the stage's best prediction times slack.
	hope, slack float32
	// atOnce considers only the grid that has a weight for each texel. As all blocks
	// then want the same grid, each tries its one best option without waiting.
	atOnce bool

	stretches int // how many pairs of insets a trial compares for its first weights
	drafts    int // how often it fits endpoints and weights to each other before it quantizes endpoints
	finals    int // and how often after that
	// No other form of endpoints is tried once their error is under this share of what rounding usually costs.
	enough float32
}

// insets says by how many steps the lowest and the highest level of weights lie inside
// the extreme texels. Least squares finds only the nearest minimum, so it needs several starts.
var insets = [...]float32{
	.25, .25, 0, 0, .5, 0, 0, .5, .5, .5, -.25, .25, .25, -.25, .75, .25,
	.25, .75, -.25, -.25, .25, 0, 0, .25, .75, .75, 1, .5, .5, 1, .5, .25,
	.25, .5, .75, -.2, -.2, .75, 1.2, 0, 0, 1.2, -.4, 0, 0, -.4, -.4, .5,
	.5, -.4, 1.2, 1.2, 1.5, .3, .3, 1.5, -.5, -.5, .1, .1, 2, .5, .5, 2,
}

// A plan lists the stages that each quality adds to the one below it: fast, normal and best.
type plan [3][]stage

// smallPlan is for 4x4 and 5x4.
var smallPlan = plan{{
	{shape: onePlane, choices: 1, tries: 1, atOnce: true, finals: 1, enough: 1},
	{shape: twoPlanes, above: 6, choices: 1, tries: 1, hope: .8, slack: 1, finals: 1, enough: 1},
	{shape: halves, above: 24, patterns: 64, buckets: 2, choices: 1, tries: 1, atOnce: true, finals: 1, enough: 1},
}, {
	{shape: onePlane, choices: 1, tries: 2, hope: 1.1, slack: 1.3, stretches: 6, finals: 1},
	{shape: twoPlanes, above: .25, choices: 1, tries: 2, hope: 1.1, slack: 1.3, stretches: 4, finals: 1},
	{shape: halves, above: .25, patterns: 256, buckets: 8, choices: 1, tries: 2, hope: 1.1, slack: 1.3, stretches: 2, finals: 1},
	{shape: halves, above: 6, patterns: 1024, buckets: 16, choices: 2, tries: 2, hope: 1, slack: 1.2, stretches: 2, finals: 1},
	{shape: thirds, above: 8, patterns: 192, buckets: 6, choices: 1, tries: 1, hope: 1, slack: 1, finals: 1, enough: .5},
}, {
	{shape: onePlane, choices: 1, tries: 4, hope: 1.5, slack: 2, stretches: 16, finals: 2},
	{shape: twoPlanes, choices: 2, tries: 4, hope: 1.5, slack: 1.6, stretches: 8, finals: 2},
	{shape: halves, patterns: 1024, buckets: 48, choices: 6, tries: 3, hope: 1.4, slack: 1.5, stretches: 4, finals: 2},
	{shape: thirds, above: .5, patterns: 1024, buckets: 32, choices: 3, tries: 2, hope: 1.3, slack: 1.3, stretches: 2, finals: 2},
}}

var largePlan = plan{{
	{shape: onePlane, choices: 1, tries: 1, hope: 1, slack: 1, stretches: 2, finals: 1, enough: 1},
	{shape: twoPlanes, above: 3, choices: 1, tries: 1, hope: .9, slack: 1, stretches: 1, finals: 1, enough: 1},
	{shape: halves, above: 12, upTo: 100, patterns: 64, buckets: 2, choices: 1, tries: 1, hope: .8, slack: 1, finals: 1, enough: 1},
}, {
	{shape: onePlane, choices: 1, tries: 3, hope: 1.3, slack: 1.3, stretches: 4, finals: 2},
	{shape: twoPlanes, above: .25, choices: 1, tries: 2, hope: 1.1, slack: 1.3, stretches: 4, finals: 2},
	{shape: halves, above: .5, patterns: 1024, buckets: 8, choices: 1, tries: 3, hope: 1.2, slack: 1.2, drafts: 1, finals: 1},
	// Sharp edges, as in text, are where the predictions are poorest.
	{shape: onePlane, above: 30, choices: 1, tries: 8, hope: 1.05, slack: 2, stretches: 4, finals: 2},
	{shape: halves, above: 60, patterns: 1024, buckets: 16, choices: 3, tries: 2, hope: 1, slack: 1.3, drafts: 1, finals: 1},
	{shape: thirds, above: 4, patterns: 256, buckets: 4, choices: 1, tries: 1, hope: 1, slack: 1, drafts: 1, finals: 1},
}, {
	{shape: onePlane, choices: 1, tries: 8, hope: 2, slack: 2, stretches: 16, drafts: 1, finals: 2},
	{shape: twoPlanes, choices: 2, tries: 4, hope: 1.4, slack: 1.4, stretches: 8, drafts: 1, finals: 2},
	{shape: halves, patterns: 1024, buckets: 32, choices: 4, tries: 4, hope: 1.3, slack: 1.3, stretches: 4, drafts: 1, finals: 2},
	{shape: thirds, above: .5, patterns: 1024, buckets: 24, choices: 2, tries: 3, hope: 1.3, slack: 1.3, stretches: 2, drafts: 1, finals: 2},
}}

func (f *footprint) plan() *plan {
	if f.small() {
		return &smallPlan
	}
	return &largePlan
}
