package lanes

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// kind says how a kernel's Go function treats its lane count.
type kind int

const (
	anyCount kind = iota
	paddedCount
	noCount
)

// list joins what item returns for each parameter, leaving out empty items.
func list(params []*param, item func(i int, p *param) string) string {
	var items []string
	for i, p := range params {
		if s := item(i, p); s != "" {
			items = append(items, s)
		}
	}
	return strings.Join(items, ", ")
}

// signature returns the parameters of the function that packages call, and their names.
func (k *Kernel) signature() (declared, names string) {
	var params []*param
	for _, p := range k.params {
		if !p.hidden {
			params = append(params, p)
		}
	}
	if k.position != nil {
		params = append(params, &param{name: "n", goType: "int"})
	}
	return list(params, func(_ int, p *param) string { return p.name + " " + p.goType }),
		list(params, func(_ int, p *param) string { return p.name })
}

// rawArgument is what the wrapper passes down for p, other than in the tail.
func (p *param) rawArgument() string {
	switch {
	case p.laneBytes != 0:
		return p.name + "Bytes"
	case p.isSlice() && p.element.name != Byte.name:
		return "lane.Bytes(" + p.name + ")"
	case p.pitchOf != nil && p.pitchOf.element.size != 1:
		return fmt.Sprintf("%s*%d", p.name, p.pitchOf.element.size)
	}
	return p.name
}

// pitch is the expression for a stream's pitch in bytes.
func (p *param) pitch() string {
	if p.rows == 0 {
		return "0"
	}
	return (&param{name: p.name + "Pitch", pitchOf: p}).rawArgument()
}

// call returns a call of the dispatching function. A kernel's first two
// parameters are its first lane and its lane count.
func (k *Kernel) call(name, first, count string, argument func(p *param) string) string {
	return name + "Run(" + list(k.params, func(i int, p *param) string {
		if p.hidden {
			return []string{first, count}[i]
		}
		return argument(p)
	}) + ")\n"
}

// wrapperBody returns the statements of the function that packages call.
func (k *Kernel) wrapperBody(name string, kind kind) string {
	if kind == noCount {
		return k.call(name, "", "", (*param).rawArgument)
	}
	var b strings.Builder
	b.WriteString("if n <= 0 {\nreturn\n}\n")
	for _, p := range k.params {
		checked := "n"
		if kind == paddedCount || p.element.padded {
			checked = "lane.Padded(n)"
		}
		if p.laneBytes != 0 {
			fmt.Fprintf(&b, "%sBytes := lane.Stream(%[1]s, %s, %d, %d, %s)\n", p.name, checked, p.laneBytes, max(p.rows, 1), p.pitch())
		}
	}
	if kind == paddedCount {
		return b.String() + k.call(name, "0", "n", (*param).rawArgument)
	}
	fmt.Fprintf(&b, "nWhole := lane.Whole(n)\nif nWhole > 0 {\n%s}\nif nWhole < n {\n%s}\n",
		k.call(name, "0", "nWhole", (*param).rawArgument), k.tail(name))
	return b.String()
}

// rest is the expression for what follows a stream's whole vectors.
func (p *param) rest() string { return fmt.Sprintf("%sBytes[nWhole*%d:]", p.name, p.laneBytes) }

// tail returns the statements that run a partial vector through padded copies of its streams.
func (k *Kernel) tail(name string) string {
	var before, after strings.Builder
	for _, p := range k.params {
		if p.laneBytes == 0 || p.element.padded {
			continue
		}
		rows, rowBytes := max(p.rows, 1), cpu.MaxLanes*p.laneBytes
		fmt.Fprintf(&before, "var %sTail [%d]byte\n", p.name, rows*rowBytes)
		padded := fmt.Sprintf("%sTail[:], %d", p.name, rowBytes)
		actual := p.rest() + ", " + p.pitch()
		size := fmt.Sprintf("(n-nWhole)*%d, %d", p.laneBytes, rows)
		if p.reads {
			fmt.Fprintf(&before, "lane.CopyRows(%s, %s, %s)\n", padded, actual, size)
		}
		if p.writes {
			fmt.Fprintf(&after, "lane.CopyRows(%s, %s, %s)\n", actual, padded, size)
		}
	}
	return before.String() + k.call(name, "nWhole", "1", func(p *param) string {
		switch {
		case p.laneBytes != 0 && p.element.padded:
			return p.rest()
		case p.laneBytes != 0:
			return p.name + "Tail[:]"
		case p.pitchOf != nil && !p.pitchOf.element.padded:
			return fmt.Sprint(cpu.MaxLanes * p.pitchOf.laneBytes)
		}
		return p.rawArgument()
	}) + after.String()
}
