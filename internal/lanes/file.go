package lanes

import (
	"cmp"
	"fmt"
	"go/format"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

// File is a set of kernels that are generated together.
type File struct {
	name, pkg     string
	shared        []*declaration // Go for every architecture
	tables        [][]uint32
	architectures []*architecture
	kernels       map[string]*Kernel // as traced for portable Go
	wrappers      map[string]*declaration
	shaders       *Shaders // where the kernels that are now added go too, or nil
}

// A declaration is some Go. That of a kernel's function has another text for when it is a shader too.
type declaration struct{ text, recorded string }

func (f *File) declare(format string, args ...any) *declaration {
	f.shared = append(f.shared, &declaration{text: fmt.Sprintf(format, args...)})
	return f.shared[len(f.shared)-1]
}

// An architecture holds the output for one GOARCH.
type architecture struct {
	suffix, constraint string
	machines           []*machine
	source, assembly   strings.Builder
	pool               pool
}

// NewFile starts the files name_gen*.go and name_gen*.s of the package that
// go generate is running in.
func NewFile(name string) *File {
	return &File{name: name, pkg: os.Getenv("GOPACKAGE"), kernels: map[string]*Kernel{}, wrappers: map[string]*declaration{}, architectures: []*architecture{
		{suffix: "_amd64", constraint: "!purego", machines: []*machine{avx512(), avx2()}},
		{suffix: "_386", constraint: "!purego", machines: []*machine{avx2On386()}},
		{suffix: "_arm64", constraint: "!purego", machines: []*machine{neon()}},
		{suffix: "_other", constraint: "purego || !(amd64 || 386 || arm64)"},
	}}
}

// Kernel adds a function that runs body over n lanes, for any n. Its
// parameters are those that body declares, then n. doc follows the name in its comment.
func (f *File) Kernel(name, doc string, body func(k *Kernel)) { f.add(name, doc, anyCount, body) }

// PaddedKernel is Kernel without the handling of a partial vector. Its streams
// must hold n rounded up to cpu.MaxLanes, and the padding may be overwritten.
func (f *File) PaddedKernel(name, doc string, body func(k *Kernel)) {
	f.add(name, doc, paddedCount, body)
}

// Func adds a function that runs body once. It has no streams and no n.
func (f *File) Func(name, doc string, body func(k *Kernel)) { f.add(name, doc, noCount, body) }

func (f *File) newKernel(t *target) *Kernel {
	root := &block{}
	return &Kernel{target: t, file: f, root: root, current: root, known: map[string]*value{}}
}

func (f *File) trace(t *target, kind kind, body func(k *Kernel)) *Kernel {
	k := f.newKernel(t)
	if kind == noCount {
		body(k)
	} else {
		hidden := func(name string) Scalar {
			return Scalar{k.declare(&param{name: name, goType: "int", hidden: true}, scalarClass, intParam)}
		}
		k.firstLane = hidden("firstLane")
		k.loop(hidden("n"), k.Lanes(), true, func(i Scalar) {
			k.position = i.v
			body(k)
		})
	}
	k.prune()
	return k
}

func (f *File) add(name, doc string, kind kind, body func(k *Kernel)) {
	k := f.trace(portable, kind, body)
	f.kernels[name] = k
	declared, _ := k.signature()
	raw := list(k.params, func(_ int, p *param) string { return p.name + " " + p.rawType() })
	const wrapper = "\n%sfunc %s(%s) {\n%s}\n"
	f.wrappers[name] = f.declare(wrapper, comment(name, doc), name, declared, k.wrapperBody(name, kind))
	if f.shaders != nil {
		f.shaders.Only(name, body)
		statements := k.recording(name, "script.NoCase", "return") + k.wrapperBody(name, kind)
		f.wrappers[name].recorded = fmt.Sprintf(wrapper, comment(name, doc), name, scriptParam+declared, statements)
	}
	f.declare("\nfunc %sPortable(%s) {\n%s}\n", name, raw, k.portableBody())

	numbered := list(k.params, func(i int, p *param) string { return fmt.Sprintf("a%d %s", i, p.rawType()) })
	arguments := list(k.params, func(i int, _ *param) string { return fmt.Sprint("a", i) })
	for _, t := range f.architectures {
		dispatch := fmt.Sprintf("%sPortable(%s)\n", name, arguments)
		cases := ""
		for _, m := range t.machines {
			variant := name + m.name
			traced := f.trace(&m.target, kind, body)
			if other, _ := traced.signature(); other != declared {
				panic("lanes: the parameters of " + name + " differ between paths")
			}
			t.assembly.WriteString(m.print(variant, traced, &t.pool))
			fmt.Fprintf(&t.source, "\n//go:noescape\nfunc %s(%s)\n", variant, numbered)
			cases += fmt.Sprintf("case cpu.%s:\n%s(%s)\n", m.name, variant, arguments)
		}
		if cases != "" {
			dispatch = "switch cpu.Active() {\n" + cases + "default:\n" + dispatch + "}\n"
		}
		fmt.Fprintf(&t.source, "\nfunc %sRun(%s) {\n%s}\n", name, numbered, dispatch)
	}
}

func comment(name, doc string) string {
	return "// " + name + " " + strings.ReplaceAll(doc, "\n", "\n// ") + "\n"
}

// Case pairs a Go expression with the name of a kernel in the same File.
type Case struct{ Key, Kernel string }

// Switch adds a function that takes a key and then the parameters that the
// cases' kernels share. It runs the key's kernel, and reports whether there is one.
// Among shaders, a key is an int, and its kernel is named by name and then that number.
func (f *File) Switch(name, doc, keyType string, cases []Case) {
	var declared, body string
	for _, c := range cases {
		k := f.kernels[c.Kernel]
		if k == nil {
			panic("lanes: no kernel is named " + c.Kernel)
		}
		params, names := k.signature()
		if declared != "" && params != declared {
			panic("lanes: the parameters of " + c.Kernel + " differ from the other cases'")
		}
		declared = params
		body += fmt.Sprintf("case %s:\n%s(%s)\n", c.Key, c.Kernel, names)
		if f.shaders != nil && c.Kernel != name+c.Key {
			panic("lanes: the shader " + c.Kernel + " is not named " + name + c.Key)
		}
		f.wrappers[c.Kernel].recorded = "" // the switch records for all of them
	}
	var first, recording string
	if f.shaders != nil {
		first, recording = scriptParam, f.kernels[cases[0].Kernel].recording(name, "which", "return true")
	}
	f.declare("\n%sfunc %s(%swhich %s, %s) bool {\n%sswitch which {\n%sdefault:\nreturn false\n}\nreturn true\n}\n",
		comment(name, doc), name, first, keyType, declared, recording, body)
}

// table returns the name of a Go array that holds words.
func (f *File) table(words []uint32) string {
	i := slices.IndexFunc(f.tables, func(t []uint32) bool { return slices.Equal(t, words) })
	if i < 0 {
		i, f.tables = len(f.tables), append(f.tables, words)
	}
	return fmt.Sprintf("%sTable%d", f.name, i)
}

// Constant declares a number that the kernels and the code around them must agree on.
func (f *File) Constant(name, doc string, value int) {
	f.declare("\n// %s %s\nconst %[1]s = %[3]d\n", name, doc, value)
}

// Write writes the files into the current directory, and exits if it cannot.
func (f *File) Write() {
	if f.pkg == "" {
		log.Fatal("lanes: run this program through go generate")
	}
	for name, content := range f.contents() {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

const header = "// Code generated by internal/lanes. DO NOT EDIT.\n\n"

// contents returns each file by its name.
func (f *File) contents() map[string]string {
	var shared strings.Builder
	for _, d := range f.shared {
		shared.WriteString(cmp.Or(d.recorded, d.text))
	}
	for _, words := range f.tables {
		fmt.Fprintf(&shared, "\nvar %s = [...]uint32{", f.table(words))
		for i, w := range words {
			if i%12 == 0 {
				shared.WriteString("\n")
			}
			fmt.Fprintf(&shared, "%#x, ", w)
		}
		shared.WriteString("\n}\n")
	}
	base := f.name + "_gen"
	files := map[string]string{base + ".go": f.goFile("", shared.String())}
	for _, t := range f.architectures {
		constraint := "//go:build " + t.constraint + "\n\n"
		files[base+t.suffix+".go"] = f.goFile(constraint, t.source.String())
		if t.machines != nil {
			files[base+t.suffix+".s"] = header + constraint + "#include \"textflag.h\"\n" + t.assembly.String() + t.pool.String()
		}
	}
	return files
}

func (f *File) goFile(constraint, body string) string {
	const internal = "github.com/texkiln/texkiln/internal/"
	source := header + constraint + "package " + f.pkg + "\n"
	if strings.Contains(body, "cpu.Active()") {
		source += "\nimport \"" + internal + "cpu\"\n"
	}
	if laneCall.MatchString(body) {
		source += "\nimport \"" + internal + "lanes/lane\"\n"
	}
	if strings.Contains(body, scriptParam) {
		source += "\nimport \"" + internal + "lanes/script\"\n"
	}
	formatted, err := format.Source([]byte(source + body))
	if err != nil {
		panic(fmt.Sprint("lanes: a name or a portable form is not valid Go: ", err))
	}
	return string(formatted)
}

var laneCall = regexp.MustCompile(`\blane\.[A-Z]\w*\(`)
