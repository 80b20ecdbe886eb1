package spirv

import "slices"

// With returns f with each operation that has a form replaced by it. Inside a form, operations stay as they are.
func (f *Function) With(forms map[Op]*Function) *Function {
	// A branch names what comes after it, so the results' new places are found first.
	places, length := make([]uint32, len(f.Code)), 0
	for i, in := range f.Code {
		if form := forms[in.Op]; form != nil {
			length += len(form.Code) - len(in.Operands) - 1
		}
		places[i], length = uint32(length), length+1
	}
	g := &Function{Name: f.Name, Tables: f.Tables, Arrays: f.Arrays, Code: make([]Instruction, 0, length)}
	for _, in := range f.Code {
		in = in.withResults(func(i uint32) Operand { return Operand{Result, places[i]} })
		form := forms[in.Op]
		if form == nil {
			g.Code = append(g.Code, in)
			continue
		}
		start, params := uint32(len(g.Code)), uint32(len(in.Operands))
		for _, part := range form.Code[params:] {
			g.Code = append(g.Code, part.withResults(func(i uint32) Operand {
				if i < params {
					return in.Operands[i]
				}
				return Operand{Result, start + i - params}
			}))
		}
	}
	return g
}

// withResults returns an instruction with something else in place of each result that it uses.
func (in Instruction) withResults(replace func(index uint32) Operand) Instruction {
	in.Operands = slices.Clone(in.Operands)
	for i, o := range in.Operands {
		if o.Kind == Result {
			in.Operands[i] = replace(o.Word)
		}
	}
	return in
}
