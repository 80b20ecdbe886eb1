package ibl

import (
	"context"
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/texture"
)

type vector [3]float32

func (v vector) length() float32 {
	return float32(math.Sqrt(float64(v[0])*float64(v[0]) + float64(v[1])*float64(v[1]) + float64(v[2])*float64(v[2])))
}

func (v vector) over(n float32) vector { return vector{v[0] / n, v[1] / n, v[2] / n} }

func directionOf(t cube.Texel, edge int) vector {
	d := t.Direction(edge)
	return vector{float32(d[0]), float32(d[1]), float32(d[2])}
}

// A patch is a part of the sphere, taken as one light.
type patch struct {
	// direction is that of the middle of its light and not of its area, so a sun stays where it is
	// in a patch of any size. Until the tree is complete, it is a sum that is weighted by light.
	direction vector
	light     vector // summed over its area
	area      float32
}

func (p *patch) brightness() float32 { return p.light[0] + p.light[1] + p.light[2] }

func (p *patch) add(q *patch) {
	for i := range 3 {
		p.direction[i] += q.direction[i]
		p.light[i] += q.light[i]
	}
	p.area += q.area
}

// A tree has the patches of cubes whose edges are 1, 2, 4 and so on, face by face and row by row.
// Every texel of the source is in one patch of each, so no light is missed or counted twice.
type tree struct {
	cubes [][]patch
	// bright is the most light that one patch may stand for. A sun's own width shows where it sets.
	bright float32
}

func (t *tree) leaves() []patch { return t.cubes[len(t.cubes)-1] }

// newTree sums a cube or a panorama into patches that are small enough for a lobe.
func newTree(ctx context.Context, source *texture.Texture, narrowest lobe) (*tree, error) {
	const coarsest, finest = 128, 512
	edge := min(max(int(2/(fineness*narrowest.width)), coarsest), finest)
	t := &tree{cubes: make([][]patch, bits.Len(uint(edge-1))+1)}
	if err := alloc.Check(8 * 7 * 4 << (2 * (len(t.cubes) - 1))); err != nil {
		return nil, err
	}
	for depth := range t.cubes {
		t.cubes[depth] = make([]patch, 6<<(2*depth))
	}
	// A texel that is large beside the lobe is taken in parts, or it would show as a dot.
	step, add := narrowest.width/4, t.addPanorama
	if source.Shape == texture.Cube {
		add = t.addCube
	}
	if err := add(ctx, source, step); err != nil {
		return nil, err
	}
	for depth := len(t.cubes) - 1; depth >= 0; depth-- {
		for i := range t.cubes[depth] {
			p := &t.cubes[depth][i]
			if depth > 0 {
				row, column := i>>depth, i&(1<<depth-1)
				t.cubes[depth-1][row/2<<(depth-1)+column/2].add(p)
			}
			if p.area > 0 {
				p.direction = p.direction.over(p.direction.length())
			}
		}
	}
	for _, face := range t.cubes[0] {
		t.bright += face.brightness() / 512
	}
	return t, nil
}

// add puts the light of a texel, which has a unit direction, into its leaf.
func (t *tree) add(d vector, texel []float32, area float32) {
	// This is the inverse of cube.Axes.
	abs := func(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
	face, out, right, down := 4, d[2], d[0], -d[1]
	if x, y, z := abs(d[0]), abs(d[1]), abs(d[2]); x >= y && x >= z {
		face, out, right = 0, d[0], -d[2]
	} else if y >= z {
		face, out, down = 2, d[1], d[2]
	}
	if out < 0 {
		if face++; face == 3 {
			down = -down
		} else {
			right = -right
		}
	}
	depth := len(t.cubes) - 1
	half, last := float32(int(1)<<depth)/2, 1<<depth-1
	scale := half / abs(out)
	p := &t.cubes[depth][(face<<depth+min(int(down*scale+half), last))<<depth+min(int(right*scale+half), last)]

	const glimmer = 1e-20 // gives a direction to a patch that is black
	red, green, blue := texel[0]*area, texel[1]*area, texel[2]*area
	weight := red + green + blue + glimmer
	p.direction = vector{p.direction[0] + weight*d[0], p.direction[1] + weight*d[1], p.direction[2] + weight*d[2]}
	p.light, p.area = vector{p.light[0] + red, p.light[1] + green, p.light[2] + blue}, p.area+area
}

// parts returns into how many parts of at most a step a texel of some angle is cut.
func parts(angle, step float64) int { return int(math.Ceil(angle / step)) }

// addPanorama takes one that lies as assemble.Fold has it.
func (t *tree) addPanorama(ctx context.Context, source *texture.Texture, step float64) error {
	across, down := parts(2*math.Pi/float64(source.Width), step), parts(math.Pi/float64(source.Height), step)
	type column struct {
		x, z float32
		at   int
	}
	columns, rows := make([]column, across*source.Width), down*source.Height
	for i := range columns {
		sin, cos := math.Sincos(2 * math.Pi * ((float64(i)+0.5)/float64(len(columns)) - 0.5))
		columns[i] = column{float32(sin), float32(cos), i / across * 4}
	}
	for y := 0; y < rows && ctx.Err() == nil; y++ {
		sin, cos := math.Sincos(math.Pi * (float64(y) + 0.5) / float64(rows))
		area := float32(4 * math.Pi / float64(len(columns)) * sin * math.Sin(math.Pi/2/float64(rows)))
		texels := alloc.Floats(source.Surface(0, 0).Row(y/down, 0))
		for _, c := range columns {
			t.add(vector{float32(sin) * c.x, float32(cos), float32(sin) * c.z}, texels[c.at:], area)
		}
	}
	return ctx.Err()
}

func (t *tree) addCube(ctx context.Context, source *texture.Texture, step float64) error {
	cut := parts(2/float64(source.Width), step)
	edge := cut * source.Width
	for row := 0; row < 6*edge && ctx.Err() == nil; row++ {
		face, y := row/edge, row%edge
		texels := alloc.Floats(source.Surface(face, 0).Row(y/cut, 0))
		for x := range edge {
			d := directionOf(cube.Texel{Face: face, X: x, Y: y}, edge)
			length := d.length()
			t.add(d.over(length), texels[x/cut*4:], 4*float32(edge)/(length*length*length))
		}
	}
	return ctx.Err()
}
