package vulkan

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var (
	adapter    = flag.String("adapter", "", "the index or a part of the name of the adapter in BenchmarkFileToGPU")
	asDiscrete = flag.Bool("discrete", false, "imitate a discrete GPU's memory types in BenchmarkFileToGPU")
	oneQueue   = flag.Bool("one-queue", false, "leave the transfer queue out of BenchmarkFileToGPU")
	contenders = flag.String("only", "", "the one loader to run in BenchmarkFileToGPU, for a profile")
)

// writeFiles writes BC3 files with mips, and returns a list of them that adds up to at least so many bytes.
func writeFiles(b *testing.B, edge int, total int64) (desc texture.Desc, paths []string) {
	const distinct = 64 << 20 // more than a processor's cache
	desc = texture.Desc{Format: pixel.BC3, Width: edge, Height: edge, Depth: 1, Items: 1, Levels: texture.FullChain(edge, edge, 1)}
	dir := b.TempDir()
	first := filepath.Join(dir, "0.dds")
	must(b, texkiln.Save(first, &texture.Texture{Desc: desc, Data: noise(1, int(desc.Bytes()))}))
	file, err := os.ReadFile(first)
	if must(b, err); int64(len(file)) != ddsHeader+desc.Bytes() {
		b.Fatalf("the file has %d bytes", len(file))
	}
	files := int(distinct/desc.Bytes() + 1)
	for i := range int(total/desc.Bytes() + 1) {
		if paths = append(paths, filepath.Join(dir, strconv.Itoa(i%files)+".dds")); i < files {
			must(b, os.WriteFile(paths[i], file, 0o666))
		}
	}
	return desc, paths
}

// share has some threads take files from one list, and then call finish.
func share(threads int, paths []string, load func(thread int, path string) error, finish func(thread int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for thread := range threads {
		group.Go(func() error {
			for i := next.Add(1); i <= int64(len(paths)); i = next.Add(1) {
				if err := load(thread, paths[i-1]); err != nil {
					return err
				}
			}
			return finish(thread)
		})
	}
	return group.Wait()
}

// BenchmarkFileToGPU loads files from the page cache until the GPU has them all, and releases them. It
// gives the median GB/s of rounds that take turns. "bare" is a [bareLoader] on each thread that submits
// each file, and "batched" one that submits 4 MiB at a time. The others are texkiln's ways to load.
func BenchmarkFileToGPU(b *testing.B) {
	for _, size := range []struct {
		edge  int
		total int64
	}{{4096, 680 << 20}, {1024, 256 << 20}, {128, 64 << 20}} {
		b.Run(strconv.Itoa(size.edge), func(b *testing.B) {
			desc, paths := writeFiles(b, size.edge, size.total)
			for _, threads := range []int{1, 4, 16} {
				b.Run(fmt.Sprint("threads=", threads), func(b *testing.B) { benchmarkFiles(b, desc, paths, threads) })
			}
		})
	}
}

type contender struct {
	name   string
	round  func() error
	speeds []float64
}

func benchmarkFiles(b *testing.B, desc texture.Desc, paths []string, threads int) {
	d := openWith(b, Options{Adapter: *adapter, NoTransferQueue: *oneQueue})
	if *asDiscrete {
		ahead := d.loading.ahead // which suits what does the copying, whatever the memory
		imitateDiscrete(b, d)
		d.loading.ahead = ahead
	}
	bare := func(perSlot int) func() error {
		loaders := make([]*bareLoader, threads)
		for i := range loaders {
			loaders[i] = newBareLoader(b, d, desc, perSlot)
		}
		return func() error {
			return share(threads, paths, func(i int, path string) error { return loaders[i].load(path) }, func(i int) error { return loaders[i].finish() })
		}
	}
	all := []contender{
		{name: "bare", round: bare(1)},
		{name: "d3dx", round: func() error {
			defer finish(b, d)
			return share(threads, paths, func(_ int, path string) error {
				t, err := d3dx.CreateTextureFromFile(d, path)
				if err == nil {
					t.Release()
				}
				return err
			}, func(int) error { return nil })
		}},
		{name: "LoadTexture", round: func() error {
			defer finish(b, d)
			return share(threads, paths, func(_ int, path string) error {
				t, err := texkiln.LoadTexture(b.Context(), d, path, texkiln.Options{})
				if err == nil {
					t.Release()
				}
				return err
			}, func(int) error { return nil })
		}},
		{name: "LoadTextures", round: func() (err error) {
			files := make([]texkiln.TextureFile, len(paths))
			for i, path := range paths {
				files[i].Path = path
			}
			defer finish(b, d)
			for l := range texkiln.LoadTextures(b.Context(), d, files, texkiln.BatchOptions{Threads: threads}).All() {
				if err = cmp.Or(err, l.Err); l.Err == nil {
					l.Texture.Release()
				}
			}
			return err
		}},
	}
	if perSlot := int(chunkSize / desc.Bytes()); perSlot > 2 {
		all = append(all, contender{name: "batched", round: bare(perSlot)})
	}
	all = slices.DeleteFunc(all, func(c contender) bool { return *contenders != "" && c.name != *contenders })
	for _, c := range all {
		must(b, c.round()) // so that all memory has been touched
	}
	for b.Loop() {
		for i := range all {
			start := time.Now()
			must(b, all[i].round())
			all[i].speeds = append(all[i].speeds, float64(desc.Bytes())*float64(len(paths))/float64(time.Since(start)))
		}
	}
	medians := map[string]float64{}
	for _, c := range all {
		slices.Sort(c.speeds)
		medians[c.name] = c.speeds[len(c.speeds)/2]
		b.ReportMetric(medians[c.name], c.name+"-GB/s")
	}
	if b.ReportMetric(0, "ns/op"); *contenders == "" {
		b.ReportMetric(medians["d3dx"]/medians["bare"], "d3dx/bare")
	}
}
