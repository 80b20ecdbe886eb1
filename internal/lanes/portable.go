package lanes

import (
	"fmt"
	"strings"
)

// A goPrinter prints a kernel as plain Go.
type goPrinter struct {
	out   strings.Builder
	names map[*value]string // a variable, or the expression of a value that has none
	count int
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
	p.names[v] = fmt.Sprint("v", p.count)
	p.count++
	fmt.Fprintf(&p.out, "%s := %s\n", p.names[v], expression)
}

func (p *goPrinter) expand(text string, args []*value) string {
	for i, a := range args {
		slot, name := fmt.Sprintf("{%d}", i), p.names[a]
		if strings.ContainsAny(name, " &") && !isCall(a.text) && !isArgument(text, slot) {
			name = "(" + name + ")"
		}
		text = strings.ReplaceAll(text, slot, name)
	}
	return text
}

// isCall reports whether a template is one call or conversion.
func isCall(text string) bool {
	name, _, _ := strings.Cut(text, "(")
	return strings.HasSuffix(text, ")") && !strings.ContainsAny(name, " {")
}

// isArgument reports whether slot is a whole argument of a call in text.
func isArgument(text, slot string) bool {
	before, after, _ := strings.Cut(text, slot)
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", ")) && strings.IndexAny(after, ",)") == 0
}

func (p *goPrinter) condition(t *test, c comparison) string {
	return p.expand(strings.Replace(t.text, "%s", comparisons[c].portable, 1), t.args)
}

// longestNested is the length up to which an expression is written inside its user.
const longestNested = 80

// nestable returns the values of b that can be computed inside their only user.
// Constants keep a variable, or Go would refuse those that overflow.
func nestable(b *block) map[*value]bool {
	nested := map[*value]bool{}
	for _, v := range b.code {
		for i, a := range v.args {
			nested[a] = a.useCount == 1 && len(a.args) > 0 && !a.load && strings.Count(v.text, fmt.Sprintf("{%d}", i)) == 1
		}
	}
	return nested
}

func (p *goPrinter) code(b *block) {
	nested := nestable(b)
	for _, v := range b.code {
		switch {
		case v.body != nil:
			p.block(v.body)
		case v.effect:
			p.out.WriteString(p.expand(v.text, v.args) + "\n")
		default:
			if p.names[v] = p.expand(v.text, v.args); !nested[v] || len(p.names[v]) > longestNested {
				p.declare(v, p.names[v])
			}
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
