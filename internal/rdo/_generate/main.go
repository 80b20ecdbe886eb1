// Command _generate writes the kernels of package rdo.
package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func main() {
	f := lanes.NewFile("rdo")
	declareRecords(f)
	f.Constant("forbidden", "is a cost that no saving makes up for.", forbidden)
	f.Constant("trialCount", "is how many kinds of trial there are.", len(trials))
	for i, t := range trials {
		f.Constant(t.name, "is the trial that "+t.doc, i)
	}
	var surveys, descriptions, tries []lanes.Case
	for i, s := range shapes {
		key := "shape" + s.name
		f.Constant(key, "selects the kernels of one kind of ramp.", i)
		add := func(cases *[]lanes.Case, key, name, doc string, body func(*lanes.Kernel)) {
			f.PaddedKernel(name+s.name, doc, body)
			*cases = append(*cases, lanes.Case{Key: key, Kernel: name + s.name})
		}
		add(&surveys, key, "survey", "is a case of survey.", s.survey)
		add(&descriptions, key, "describe", "is a case of describe.", s.describe)
		for _, t := range trials {
			add(&tries, fmt.Sprintf("%s*trialCount + %s", key, t.name), t.name, t.doc, func(k *lanes.Kernel) { newSearch(k, s).run(t) })
		}
	}
	f.Switch("survey", "fills the records of blocks, from their texels and what they decode to so far.", "int", surveys)
	f.Switch("describe", "completes entries that have only their ramps.", "int", descriptions)
	f.Switch("try", "runs a trial for one block, and gives the best of each column of entries.", "int", tries)
	f.Write()
}
