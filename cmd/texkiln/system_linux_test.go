package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

// process returns the command as a program of its own.
func (s *shell) process(line string) *exec.Cmd {
	self, err := os.Executable()
	s.must(err)
	cmd := exec.CommandContext(s.Context(), self, strings.Fields(line)...)
	cmd.Env = append(os.Environ(), "TEXKILN_TEST_AS_COMMAND=1")
	return cmd
}

func TestUnderTheNameTexconv(t *testing.T) {
	s := start(t)
	s.pictures("in/a.png")
	cmd := s.process("-f DXT1 in/a.png")
	cmd.Args[0] = "/bin/Texconv.exe"
	s.must(cmd.Run())
	s.open("a.dds", "16x8 BC1, 5 levels")
}

func TestSignalsDuringAWrite(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		s := start(t)
		s.pictures("a.png")
		s.write("out/a.png", []byte("the old file"))
		cmd := s.process("convert a.png --width 6000 -o out/a.png --force")
		s.must(cmd.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if entries, _ := os.ReadDir("out"); len(entries) > 1 {
				break
			}
		}
		s.must(cmd.Process.Signal(signal))
		if cmd.Wait() == nil {
			// The run was quicker than we, or was started with the signal ignored.
			s.open("out/a.png", "6000x3000 RGBA8")
			continue
		}
		if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal || string(s.read("out/a.png")) != "the old file" {
			t.Errorf("%v: the process ended with %v, or the old file is gone", signal, cmd.ProcessState)
		}
		if signal != syscall.SIGKILL {
			s.holds("out", "a.png")
		}
	}
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	s := start(t)
	s.pictures("in/a.png")
	reader, writer, err := os.Pipe()
	s.must(err)
	defer writer.Close()
	reader.Close()
	var messages bytes.Buffer
	cmd := s.process("convert in/a.png -o out/")
	cmd.Stdout, cmd.Stderr = writer, &messages
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || messages.Len() > 0 {
		t.Errorf("%v: %s", err, &messages)
	}
	s.holds("out", "a.dds")
}

func TestFullDisk(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.run(1, "convert a.png -o /dev/full", "/dev/full: no space left")
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	s.must(err)
	defer full.Close()
	for _, line := range []string{"convert a.png -o -", "info a.png"} {
		if code := run(t.Context(), strings.Fields(line), &console{out: full, err: io.Discard}); code != 1 {
			t.Errorf("%s: exit code %d", line, code)
		}
	}

	s.write("a.dds", []byte("the old file"))
	if messages, err := s.limited("convert a.png --width 256 --force"); err == nil || !strings.Contains(messages, "a.dds: file too large") || string(s.read("a.dds")) != "the old file" {
		t.Errorf("%v: %s", err, messages)
	}
	s.holds(".", "a.png", "a.dds")
}

func TestReadOnlyFolder(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	// Not even root makes files there.
	s.run(1, "convert a.png -o /proc/a.dds", "/proc/a.dds: ")
	if os.Geteuid() != 0 {
		s.must(os.Mkdir("locked", 0o555))
		s.run(1, "convert a.png -o locked/", "locked/a.dds: permission denied")
	}
	s.holds(".", "a.png")
}

func TestLinksAndPipesInAFolder(t *testing.T) {
	s := start(t)
	s.pictures("art/z/a.png", "shared/b.png", "outside.png")
	for link, target := range map[string]string{"art/z/loop": "..", "art/up": "..", "art/alias": "z", "art/lib": "../shared", "art/self": "self"} {
		s.must(os.Symlink(target, link))
	}
	s.must(syscall.Mkfifo("art/pipe.png", 0o666))
	s.run(0, "convert art -o out/")
	s.holds("out", "z/a.dds", "lib/b.dds")
}

func TestControlCharactersInNames(t *testing.T) {
	s := start(t)
	s.pictures("in/\x1b]0;good\a\u009b\n.png")
	s.write("in/\x1b[2Jbad\x9b.png", nil)
	for _, line := range []string{"convert in -o a/", "convert in -o b/ --json", "info in", "info in --json", "texconv -o c in/*", "d3dx \x1b.png", "info --\x1b", "\x1b"} {
		var messages bytes.Buffer
		run(t.Context(), strings.Split(line, " "), &console{out: &messages, err: &messages})
		if text := messages.String(); strings.ContainsAny(text, "\x1b\a\u009b") || !utf8.ValidString(text) || !strings.Contains(text, "1b") {
			t.Errorf("%q printed %q", line, text)
		}
	}
}

func TestOnATerminal(t *testing.T) {
	s := start(t)
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer screen.Close()
	s.must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	s.must(err)
	terminal, err := os.OpenFile(filepath.Join("/dev/pts", fmt.Sprint(number)), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)

	s.pictures("in/a.png", "in/b.png")
	if code := run(t.Context(), strings.Fields("convert in/a.png -o -"), &console{out: terminal, err: io.Discard}); code != 2 {
		t.Errorf("a file on a terminal: exit code %d", code)
	}
	run(t.Context(), strings.Fields("convert in --threads 1"), &console{out: meddler(func() { time.Sleep(barDelay) }), err: terminal})
	terminal.Close()
	if shown, _ := io.ReadAll(screen); !bytes.Contains(shown, []byte("% |")) {
		t.Errorf("no bar in %q", shown)
	}
}
