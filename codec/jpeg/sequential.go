package jpeg

// sequentialBlock decodes a block that is all zero so far (T.81, F.2.2).
// Most of the time that a JPEG takes is spent in its loop.
func (r *bitReader) sequentialBlock(b *block, p *scanPart) {
	c := r.fill(&r.window)
	e := p.dc.table.lookup(c.bits)
	if e.step() == badStep {
		r.fail()
	}
	p.prediction += e.value(c.bits)
	b[0] = p.prediction
	c = c.drop(e.length())

	const last = blockSize - 1
	ac, k := p.ac.table, uint(0)
	for {
		for {
			// Looking up before filling keeps the fill out of the chain of
			// dependencies from one code to the next, which sets the speed.
			e = ac.short[c.bits>>(64-lookupBits)]
			c = c.fill(&r.window)
			if k += e.step(); k >= last {
				break
			}
			b[k] = e.value(c.bits)
			c = c.drop(e.length())

			e = ac.short[c.bits>>(64-lookupBits)]
			if k += e.step(); k >= last {
				break
			}
			b[k] = e.value(c.bits)
			c = c.drop(e.length())
		}
		if e.step() == endStep {
			r.cursor = c.drop(e.length())
			return
		}
		if e.step() == longStep {
			c = c.fill(&r.window)
			e = ac.search(c.bits)
			k += e.step() - longStep
		}
		if k <= last {
			b[k] = e.value(c.bits)
		} else if e.step() != endStep && (e.step() != zeroRunStep || e.value(c.bits) != 0) {
			r.fail()
		}
		if c = c.drop(e.length()); k >= last {
			r.cursor = c
			return
		}
	}
}
