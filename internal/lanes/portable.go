package lanes

import (
	"fmt"
	"strings"
)

// A goPrinter prints a kernel as plain Go, a statement for each value.
type goPrinter struct {
	out   strings.Builder
	names map[*value]string
}

// portableBody returns the statements of k's function.
func (k *Kernel) portableBody() string {
	p := &goPrinter{names: map[*value]string{}}
	p.code(k.root)
	arrays := ""
	for i, size := range k.arrays {
		if strings.Contains(p.out.String(), fmt.Sprintf("array%d[", i)) {
			arrays += fmt.Sprintf("var array%d [%d]byte\n", i, size)
		}
	}
	return arrays + p.out.String()
}

func (p *goPrinter) declare(v *value, expression string) {
	p.names[v] = fmt.Sprint("v", len(p.names))
	fmt.Fprintf(&p.out, "%s := %s\n", p.names[v], expression)
}

func (p *goPrinter) expand(text string, args []*value) string {
	return expand(text, func(name byte, _ string) string { return p.names[args[name-'0']] })
}

func (p *goPrinter) condition(t *test, c comparison) string {
	return p.expand(strings.Replace(t.text, "%s", comparisons[c].portable, 1), t.args)
}

func (p *goPrinter) code(b *block) {
	for _, v := range b.code {
		switch {
		case v.body != nil:
			p.block(v.body)
		case v.effect:
			p.out.WriteString(p.expand(v.text, v.args) + "\n")
		default:
			p.declare(v, p.expand(v.text, v.args))
		}
	}
}

func (p *goPrinter) block(b *block) {
	for _, x := range b.phis {
		p.declare(x.inner, p.names[x.initial])
		p.names[x.outer] = p.names[x.inner]
	}
	if b.loop {
		// The counter is the last variable, and the loop's test is on its next value.
		counter := b.phis[len(b.phis)-1]
		first := *b.repeat
		first.args = append([]*value{counter.inner}, first.args[1:]...)
		fmt.Fprintf(&p.out, "for %s {\n", p.condition(&first, first.jump))
	} else {
		fmt.Fprintf(&p.out, "if %s {\n", p.condition(b.enter, b.enter.jump))
	}
	p.code(b)
	for _, x := range b.phis {
		fmt.Fprintf(&p.out, "%s = %s\n", p.names[x.inner], p.names[x.next])
	}
	p.out.WriteString("}\n")
}
