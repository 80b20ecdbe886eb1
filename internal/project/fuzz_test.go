package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/bake"
)

func FuzzProject(f *testing.F) {
	f.Add("input = \"art\"\ntarget = \"desktop\"\n\n[[rule]]\nmatch = [\"ui/**\", \"{a,b}.png\"]\nformat = \"rgba8\"\nmip-levels = 1\n")
	f.Add("\xEF\xBB\xBFversion = 1\r\nexclude = '*.psd'\r\n[target.phone]\r\nrdo = 1.5\r\n[[rule]]\r\nmatch = 'sky/*'\r\nassemble = 'cube'\r\nonly = 'phone'\r\n")
	f.Add("rule = [{match = '*', skip = true}]\nzstd = true\n")
	path := filepath.Join(f.TempDir(), Name)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		p, err := Load(path)
		faults, _ := errors.AsType[Faults](err)
		for _, fault := range faults {
			// A file in UTF-16 has the same bytes for the ends of its lines.
			if line := lineOf(fault); line < 1 || line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Errorf("%v names a line that is not there", fault)
			}
		}
		if err != nil {
			return
		}
		for _, target := range p.Targets {
			if treatment, err := p.treat(target, p.Rules, false, bake.Assembly{}); err == nil && treatment.Options.Validate() != nil {
				t.Errorf("it gave options that are not valid: %v", treatment.Flags)
			}
		}
	})
}
