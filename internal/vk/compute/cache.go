package compute

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/vk"
)

// A cacheFile keeps a VkPipelineCache between programs. There is one for each model of GPU. It has a line that
// gives its version and the driver's, the SHA-256 of the driver's data, and that data. Some drivers crash
// on data that is damaged or not theirs, so a file that fails any check is ignored, and replaced.
type cacheFile struct {
	path string // or empty
	line []byte
	size int // of the data that was last read or written
}

// mostCacheBytes keeps a file from growing for ever with the kernels of old releases.
const mostCacheBytes = 128 << 20

func (f *cacheFile) read() []byte {
	if info, err := os.Stat(f.path); err != nil || !info.Mode().IsRegular() || info.Size() > mostCacheBytes {
		return nil
	}
	content, err := os.ReadFile(f.path)
	content, ours := bytes.CutPrefix(content, f.line)
	if err != nil || !ours || len(content) < sha256.Size || sha256.Sum256(content[sha256.Size:]) != [sha256.Size]byte(content) {
		return nil
	}
	return bytes.Clone(content[sha256.Size:]) // aligned, for the driver
}

func (m *Machine) openCache(dir string) error {
	var data []byte
	if p := &m.properties; dir != "" {
		f := &m.pipelines.file
		f.path = filepath.Join(dir, fmt.Sprintf("%04x-%04x.pipelines", p.VendorID, p.DeviceID))
		f.line = fmt.Appendf(nil, "texkiln pipelines 1 %x %x\n", p.DriverVersion, p.PipelineCacheUUID)
		data = f.read()
		f.size = len(data)
	}
	info := vk.PipelineCacheCreateInfo{InitialDataSize: uintptr(len(data)), InitialData: unsafe.Pointer(unsafe.SliceData(data))}
	return create(m, m.CreatePipelineCache, "vkCreatePipelineCache", info.Typed(), &m.pipelines.cache)
}

// saveCache writes the file if the driver has added to its cache. Without it things are only slower, so it reports nothing.
func (m *Machine) saveCache() {
	f, size := &m.pipelines.file, uintptr(0)
	if f.path == "" || m.GetPipelineCacheData(m.Handle, m.pipelines.cache, &size, nil) != vk.Success || size == 0 || int(size) == f.size {
		return
	}
	data := make([]byte, size)
	if m.GetPipelineCacheData(m.Handle, m.pipelines.cache, &size, unsafe.Pointer(&data[0])) != vk.Success || os.MkdirAll(filepath.Dir(f.path), 0o700) != nil {
		return
	}
	f.size = int(size)
	sum := sha256.Sum256(data[:size])
	_ = atomicfile.Write(context.Background(), f.path, true, func(w io.Writer) error {
		_, err := w.Write(slices.Concat(f.line, sum[:], data[:size]))
		return err
	})
}
