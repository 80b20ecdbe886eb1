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
	above float32 // the stage is for blocks whose squared error, for each texel and channel, is above this

	patterns, buckets int // how many partition patterns it sifts, and how many of them it looks at closely
	choices           int // for how many of the best patterns, or channels for a second plane, it predicts
	tries             int // how many options it may try for each choice
	// An option is passed over if its predicted error is above the error so far
	// times hope, or above the stage's best prediction times slack.
	hope, slack float32

	// atOnce considers only the grid that has a weight for each texel. As all blocks
	// then want the same grid, each tries its one best option where it lies.
	atOnce bool

	effort
}

// An effort says how hard one option is tried.
type effort struct {
	stretches int     // how many pairs of insets stretch tries
	drafts    int     // how often endpoints and weights are fitted to each other before endpoints are quantized
	finals    int     // and how often after that
	enough    float32 // no other form of endpoints is tried once their error is under this share of what rounding should cost
}

var insets = []float32{
	.25, .25, 0, 0, .5, 0, 0, .5, .5, .5, -.25, .25, .25, -.25, .75, .25, .25, .75, -.25, -.25, .25, 0, 0, .25, .75, .75, 1, .5, .5, 1, .5, .25,
	.25, .5, .75, -.2, -.2, .75, 1.2, 0, 0, 1.2, -.4, 0, 0, -.4, -.4, .5, .5, -.4, 1.2, 1.2, 1.5, .3, .3, 1.5, -.5, -.5, .1, .1, 2, .5, .5, 2,
}

var T = [16]float32{0, .9, .9, .4, 1, .04, 1, 1, 0, 0, 1}

var plans = [3][]stage{
	{
		{shape: onePlane, choices: 1, tries: 1, hope: 1, slack: 1, effort: effort{1, 0, 1, 0}},
		{shape: twoPlanes, above: 4, choices: 1, tries: 1, hope: 1, slack: 1, effort: effort{1, 0, 1, 0}},
		{shape: halves, above: 8, patterns: 64, buckets: 2, choices: 1, tries: 1, hope: 1, slack: 1, effort: effort{1, 0, 1, 0}},
	}, {
		{shape: onePlane, choices: 1, tries: 2, hope: 1.2, slack: 2, effort: effort{4, 0, 2, 0}},
		{shape: twoPlanes, above: .5, choices: 1, tries: 2, hope: 1.2, slack: 2, effort: effort{2, 0, 2, 0}},
		{shape: halves, above: 1, patterns: 1024, buckets: 8, choices: 1, tries: 2, hope: 1.2, slack: 2, effort: effort{1, 1, 1, 0}},
	}, {
		{shape: onePlane, choices: 1, tries: 4, hope: 1.5, slack: 2, effort: effort{8, 1, 2, 0}},
		{shape: twoPlanes, choices: 2, tries: 4, hope: 1.5, slack: 2, effort: effort{8, 1, 2, 0}},
		{shape: halves, patterns: 1024, buckets: 32, choices: 4, tries: 2, hope: 1.5, slack: 2, effort: effort{2, 1, 2, 0}},
		{shape: thirds, above: 1, patterns: 1024, buckets: 32, choices: 2, tries: 2, hope: 1.5, slack: 2, effort: effort{2, 1, 2, 0}},
	},
}
