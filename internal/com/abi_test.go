package com

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestABI turns every abi.go of the module into C assertions, and has the
// mingw-w64 compilers check them. 64-bit Arm lays structures out as amd64 does.
func TestABI(t *testing.T) {
	var files []string
	err := filepath.WalkDir("../..", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == "abi.go" && !strings.Contains(path, "vulkan") {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) < 3 {
		t.Fatal(files, err)
	}
	for arch, cc := range map[string]string{"amd64": "x86_64-w64-mingw32-gcc", "386": "i686-w64-mingw32-gcc"} {
		t.Run(arch, func(t *testing.T) {
			if _, err := exec.LookPath(cc); err != nil {
				t.Skip(err)
			}
			t.Parallel()
			c := "#define WIN32_LEAN_AND_MEAN\n#include <stddef.h>\n#include <initguid.h>\n#include <d3d9.h>\n#include <d3d11_4.h>\n"
			guids := compile(t, cc, c, "-E", "-P")
			for _, file := range files {
				c += assertions(t, file, types.SizesFor("gc", arch), guids)
			}
			compile(t, cc, c, "-fsyntax-only")
		})
	}
}

func compile(t *testing.T, cc, source string, flags ...string) string {
	cmd := exec.Command(cc, append(flags, "-xc", "-")...)
	cmd.Stdin = strings.NewReader(source)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

type onlyUnsafe struct{}

func (onlyUnsafe) Import(string) (*types.Package, error) { return types.Unsafe, nil }

func assertions(t *testing.T, path string, sizes types.Sizes, guids string) string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: onlyUnsafe{}}).Check(path, fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	cNames := map[int]string{}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			cNames[fset.Position(comment.Pos()).Line] = strings.TrimPrefix(comment.Text, "// ")
		}
	}
	var c strings.Builder
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		assert := func(format string, args ...any) {
			fmt.Fprintf(&c, "_Static_assert(%s, %q);\n", fmt.Sprintf(format, args...), path+": "+name)
		}
		names := strings.Fields(cNames[fset.Position(object.Pos()).Line])
		if len(names) == 0 {
			t.Errorf("%s: %s has no C name", path, name)
		}
		for _, cName := range names {
			value, _ := object.(*types.Const)
			iface, method, isSlot := strings.Cut(cName, "::")
			switch {
			case value == nil:
				assertLayout(assert, cName, object.Type().Underlying().(*types.Struct), sizes)
			case isSlot:
				assert("offsetof(%sVtbl, %s) == %v * sizeof(void *)", iface, method, value.Val())
			case value.Val().Kind() == constant.String:
				if got, want := IID(constant.StringVal(value.Val())).bytes(), findGUID(t, guids, cName); got != want {
					t.Errorf("%s: %s is %x, want %x", path, name, got, want)
				}
			default:
				assert("(unsigned)(%s) == %vu", cName, value.Val())
			}
		}
	}
	return c.String()
}

// assertLayout takes a Go field to have the name of the C field.
func assertLayout(assert func(string, ...any), cName string, s *types.Struct, sizes types.Sizes) {
	var fields []*types.Var
	for field := range s.Fields() {
		fields = append(fields, field)
	}
	assert("sizeof(%s) == %d", cName, sizes.Sizeof(s))
	for i, offset := range sizes.Offsetsof(fields) {
		if name := fields[i].Name(); name != "_" {
			assert("offsetof(%s, %s) == %d", cName, name, offset)
			assert("sizeof(((%s *)0)->%s) == %d", cName, name, sizes.Sizeof(fields[i].Type()))
		}
	}
}

func findGUID(t *testing.T, source, name string) [4]uint32 {
	match := regexp.MustCompile(`(?s)^[^;]*`).FindString(source[max(strings.Index(source, " "+name+" ="), 0):])
	var n []uint32
	for _, digits := range regexp.MustCompile(`0x[[:xdigit:]]+`).FindAllString(match, -1) {
		v, _ := strconv.ParseUint(digits, 0, 32)
		n = append(n, uint32(v))
	}
	if len(n) != 11 {
		t.Fatalf("the headers do not define %s", name)
	}
	return [4]uint32{n[0], n[1] | n[2]<<16, n[3] | n[4]<<8 | n[5]<<16 | n[6]<<24, n[7] | n[8]<<8 | n[9]<<16 | n[10]<<24}
}
