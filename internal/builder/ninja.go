package builder

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/offload"
)

// Ninja returns a file for Ninja that makes the same outputs, in the working folder, with the
// texkiln at a path. Each command names all that it reads, and reads no project file.
func (b *Build) Ninja(program string) ([]byte, error) {
	return b.ninja(program, runtime.GOOS == "windows")
}

func (b *Build) ninja(program string, windows bool) ([]byte, error) {
	// A path cannot spell a bar, but a variable can.
	text := []byte("# Written by 'texkiln build --emit ninja'. Write it anew when the project, or the list of its files, changes.\n\n" +
		"bar = |\n\nrule texkiln\n  command = $run\n  description = texkiln $out\n")
	inPath := strings.NewReplacer("$", "$$", " ", "$ ", ":", "$:", "|", "${bar}")
	for _, job := range b.Jobs {
		if job.Err != nil {
			return nil, bake.InFile(job.Input, job.Err)
		}
		words, tool := b.command(program, job, windows)
		if strings.ContainsAny(strings.Join(words, ""), "\r\n") {
			return nil, fmt.Errorf("%s: Ninja cannot spell a line break in a name", job.Input)
		}
		text = fmt.Appendf(text, "\nbuild %s: texkiln", inPath.Replace(job.Output))
		for _, path := range job.Paths() {
			text = fmt.Appendf(text, " %s", inPath.Replace(path))
		}
		if tool {
			text = fmt.Appendf(text, " | %s", inPath.Replace(program))
		}
		for i, word := range words {
			words[i] = quote(word, windows)
		}
		text = fmt.Appendf(text, "\n  run = %s\n", strings.ReplaceAll(strings.Join(words, " "), "$", "$$"))
	}
	return text, nil
}

// command returns the words of a job's, and whether it runs texkiln.
func (b *Build) command(program string, job batch.Job, windows bool) (words []string, tool bool) {
	t, inputs, output := b.Treatments[job.Output], job.Paths(), notAFlag(job.Output)
	for i := range inputs {
		inputs[i] = notAFlag(inputs[i])
	}
	switch {
	case t.Copy && windows:
		// Not cmd's copy, since cmd finds variables and operators in names. The star says that this is a file.
		return []string{"xcopy", "/y", "/q", "/r", inputs[0], output + "*"}, false
	case t.Copy:
		return []string{"cp", "-f", inputs[0], output}, false
	case t.Assembly.What == bake.Alone:
		words = []string{program, "convert", inputs[0], "--quiet"}
	case t.Assembly.What == bake.Channels:
		words = []string{program, "assemble", "channels"}
		for _, pick := range t.Assembly.Picks {
			if !bake.IsConstant(pick) {
				pick, inputs = inputs[0]+":"+pick, inputs[1:]
			}
			words = append(words, pick)
		}
	default:
		words = append([]string{program, "assemble", bake.Wholes[t.Assembly.What], "--keep-order"}, inputs...)
		if t.Assembly.Layout != assemble.ByAspect {
			words = append(words, "--layout="+bake.Layouts[t.Assembly.Layout])
		}
	}
	if on := b.processorFor(t); on.Device == offload.Vulkan {
		words = append(words, "--device=vulkan", "--adapter="+on.Adapter)
	}
	return append(append(words, "--force", "-o", output), t.Flags...), true
}

func notAFlag(path string) string {
	if strings.HasPrefix(path, "-") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// quote makes one word of any text: for sh, or for Windows, where Ninja starts a program with no shell.
func quote(word string, windows bool) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/"
	switch {
	case word != "" && strings.Trim(word, plain) == "":
		return word
	case windows:
		return `"` + word + `"` // no name there has a quote, and no file's ends in a backslash
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
