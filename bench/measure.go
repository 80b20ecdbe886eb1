//go:build linux && cgo

package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// race returns the seconds that each contender takes. They take turns, in
// batches long enough to include their garbage collection, and the best batch
// counts. A nil contender gets zero.
func race(contenders ...func()) []float64 {
	const rounds = 10
	best, spent := make([]float64, len(contenders)), make([]time.Duration, len(contenders))
	runtime.GC()
	for round := range rounds {
		for i, run := range contenders {
			if run == nil || spent[i] > *patience && (round >= 3 || spent[i] > 5**patience) {
				continue
			}
			start, calls := time.Now(), 0
			for ; calls == 0 || time.Since(start) < *patience/rounds; calls++ {
				run()
			}
			took := time.Since(start)
			if spent[i] += took; round == 0 || took.Seconds()/float64(calls) < best[i] {
				best[i] = took.Seconds() / float64(calls)
			}
		}
	}
	return best
}

func machine() string {
	model := regexp.MustCompile(`(?m)^(model name|cpu family)\s*: (.*)$`).FindAllStringSubmatch(string(must(os.ReadFile("/proc/cpuinfo"))), 2)
	var facts []string
	for _, m := range model {
		facts = append(facts, m[1]+" "+m[2])
	}
	version, _, _ := strings.Cut(string(command("--version").output()), "\n")
	return fmt.Sprintf("%s, %d cores; %s", strings.Join(facts, ", "), runtime.NumCPU(), version)
}
