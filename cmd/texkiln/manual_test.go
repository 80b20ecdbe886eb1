package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/texkiln/texkiln/internal/devicetest"
)

var (
	updateManual = flag.Bool("update", false, "rewrite docs/flags.md")
	wholeManual  = flag.Bool("full", false, "also run the manual's blocks that are marked 'sh full', which build programs")
)

// pages returns the text of each page of the manual, by its path from the root.
func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md") // the pattern is sound
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		texts[strings.TrimPrefix(filepath.ToSlash(path), "../../")] = string((&shell{T: t}).read(path))
	}
	return texts
}

var fenced = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```")

// script joins a page's commands. A block in another language whose fence names a file is written to that.
func script(page string) (lines string, full bool) {
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		switch language, mark, text := block[1], block[2], block[3]; {
		case language != "sh" && mark != "":
			lines += fmt.Sprintf("cat >%s <<'END'\n%sEND\n", mark, text)
		case language != "sh", mark == "ci": // TestTheChecksRunTheRestOfTheManual
		default:
			lines, full = lines+text, full || mark == "full"
		}
	}
	return lines, full
}

func TestTheManualsCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the command some fifty times")
	}
	for _, program := range []string{"bash", "ninja"} {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
			devicetest.Unavailable(t, fmt.Errorf("the manual's commands need %s on Unix", program))
		}
	}
	root, err := filepath.Abs("../..")
	self, bin := os.Args[0], t.TempDir()
	s := &shell{T: t}
	s.must(err)
	s.must(os.Symlink(self, filepath.Join(bin, "texkiln")))
	for name, page := range pages(t) {
		lines, full := script(page)
		if lines == "" || full != *wholeManual {
			continue
		}
		t.Run(name, func(t *testing.T) {
			// A reader starts in an archive, or for the pages that build programs in a clone.
			start, home := `cp -r "$1/examples" .`, t.TempDir()
			if full {
				start = `git clone -q "$1" texkiln && cd texkiln && git checkout -qB main`
			}
			bash := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", start+"\n"+lines, name, root)
			bash.Dir = home
			bash.Env = append(os.Environ(), "TEXKILN_TEST_AS_COMMAND=1", "PATH="+home+"/bin:"+bin+":"+os.Getenv("PATH"),
				"GOBIN="+home+"/bin", "GIT_CONFIG_GLOBAL="+home+"/gitconfig")
			if output, err := bash.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// Blocks that are marked 'sh ci' take too long to run twice, or would run this test again.
func TestTheChecksRunTheRestOfTheManual(t *testing.T) {
	s := &shell{T: t}
	checks := string(s.read("../../.ci/run")) + string(s.read("../../.ci/installed"))
	for name, page := range pages(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			for line := range strings.Lines(block[3]) {
				if block[2] == "ci" && !strings.Contains(checks, strings.TrimSpace(line)) {
					t.Errorf("%s: nothing in .ci runs %s", name, line)
				}
			}
		}
	}
}

func TestTheManualsLinksLead(t *testing.T) {
	all := pages(t)
	link, heading, punctuation := regexp.MustCompile(`\]\(([^)# ]*)(#[^)]*)?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	anchors := map[string]bool{}
	for name, page := range all {
		for _, h := range heading.FindAllStringSubmatch(page, -1) {
			anchors[name+"#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")] = true
		}
	}
	all["CHANGELOG.md"] = string((&shell{T: t}).read("../../CHANGELOG.md"))
	for name, page := range all {
		for _, l := range link.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
			to := name
			if l[1] != "" {
				to = filepath.ToSlash(filepath.Join(filepath.Dir(name), l[1]))
			}
			if _, err := os.Stat("../../" + to); err != nil || l[2] != "" && !anchors[to+l[2]] {
				t.Errorf("%s links to %s%s, which is not there", name, l[1], l[2])
			}
		}
	}
}

func TestTheManualListsEveryFlag(t *testing.T) {
	const path = "../../docs/flags.md"
	page := "# Flags\n\nThis page is generated from the command's help. A long flag of `convert` is also a key of [a project](build.md), and most are flags of `assemble` too.\n"
	for _, declare := range []func(*console) *cobra.Command{convertCommand, buildCommand} {
		cmd := declare(&console{})
		page += fmt.Sprintf("\n## %s\n\n| Flag | Means |\n|---|---|\n", cmd.Name())
		cmd.Flags().SortFlags = false
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(f)
			name := "`--" + f.Name + "`"
			if f.Shorthand != "" {
				name += ", `-" + f.Shorthand + "`"
			}
			if row := fmt.Sprintf("| %s | %s |\n", name, usage); !strings.Contains(page, row) {
				page += row
			}
		})
	}
	s := &shell{T: t}
	if *updateManual {
		s.write(path, []byte(page))
	}
	if string(s.read(path)) != page {
		t.Errorf("%s is out of date: run go test ./cmd/texkiln -run EveryFlag -update", path)
	}
}
